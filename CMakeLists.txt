# Builds the library inside another CMake project, through add_subdirectory or FetchContent. It
# gives the targets tetro::tetro (shared) and tetro::tetro_static. The Makefile builds all the rest.
cmake_minimum_required(VERSION 3.16...3.25)

file(STRINGS include/tetro.h version REGEX "define TETRO_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(tetro VERSION ${version} LANGUAGES C)
find_package(Threads REQUIRED)

# ---- Settings. Each line "NAME = words" of sources.mk becomes the list mk_NAME. ----

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/lib/sources.mk include/tetro.h)
file(READ src/lib/sources.mk settings)
string(REPLACE "\\\n" " " settings "${settings}")
string(REGEX MATCHALL "\n[A-Za-z0-9_]+ =[^\n]*" settings "${settings}")
foreach(setting IN LISTS settings)
  string(REGEX MATCH "([A-Za-z0-9_]+) =(.*)" setting "${setting}")
  separate_arguments(mk_${CMAKE_MATCH_1} UNIX_COMMAND "${CMAKE_MATCH_2}")
endforeach()

# The compiler with the flags that choose its target, for the commands that this file runs itself.
separate_arguments(parent_flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
set(target_flags ${parent_flags})
list(FILTER target_flags INCLUDE REGEX "^(-m32|-m64|--target=.*)$")
separate_arguments(compiler UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
list(PREPEND compiler "${CMAKE_C_COMPILER}")
list(APPEND compiler ${target_flags})
if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
  list(APPEND compiler "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
endif()
if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES ";")
  message(FATAL_ERROR "tetro builds for one architecture at a time: ${CMAKE_OSX_ARCHITECTURES}")
elseif(APPLE AND CMAKE_OSX_ARCHITECTURES)
  list(APPEND compiler -arch ${CMAKE_OSX_ARCHITECTURES})
endif()

# Ask the compiler, because CMAKE_SYSTEM_PROCESSOR names the host in some cross builds.
execute_process(COMMAND ${compiler} -dM -E -x c /dev/null OUTPUT_VARIABLE macros)
set(isas ${mk_ISAS_anywhere})
if(macros MATCHES "#define __(x86_64|aarch64)__ ")
  list(APPEND isas ${mk_ISAS_${CMAKE_MATCH_1}})
endif()

# ---- SIMDe: the copy in SIMDE_DIR, else an installed one, else a downloaded one ----

function(find_simde result)
  if(NOT SIMDE_DIR)
    set(SIMDE_DIR "$ENV{SIMDE_DIR}")
  endif()
  if(SIMDE_DIR)
    if(NOT IS_ABSOLUTE "${SIMDE_DIR}" OR NOT EXISTS "${SIMDE_DIR}/simde/simde-common.h")
      message(FATAL_ERROR "SIMDE_DIR must be the full path of the folder that holds simde/: "
        "${SIMDE_DIR}")
    endif()
    set(${result} "${SIMDE_DIR}" PARENT_SCOPE)
    return()
  endif()

  set(search_flags ${parent_flags})
  list(FILTER search_flags INCLUDE REGEX "^(-I|-isystem|--sysroot=).")
  execute_process(COMMAND ${compiler} ${search_flags} -E -include simde/hedley.h -x c /dev/null
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed AND NOT CMAKE_SYSROOT)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()

  foreach(prefix IN ITEMS $ENV{HOMEBREW_PREFIX} ${mk_SIMDE_PREFIXES})
    if(EXISTS "${CMAKE_SYSROOT}${prefix}/include/simde/simde-common.h")
      set(${result} "${CMAKE_SYSROOT}${prefix}/include" PARENT_SCOPE)
      return()
    endif()
  endforeach()

  set(folder "${PROJECT_BINARY_DIR}/simde")
  if(NOT EXISTS "${folder}/simde/simde-common.h")
    execute_process(COMMAND sh "${PROJECT_SOURCE_DIR}/src/lib/simd/download-simde.sh" "${folder}"
      RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "tetro needs SIMDe. Pass -DSIMDE_DIR=the folder that holds simde/.")
    endif()
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()
find_simde(simde_folder)

# ---- Objects. Variables and options that are set here do not reach the parent project. ----

set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# Two source files may use one static name, so they cannot be compiled as one.
set(CMAKE_UNITY_BUILD OFF)
# objcopy can hide names only in machine code, which rules out link-time optimisation.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER "${configuration}" configuration)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
endforeach()

foreach(flag IN LISTS mk_LANGUAGE)
  if(flag MATCHES "^-I(.*)")
    include_directories(BEFORE "${CMAKE_MATCH_1}")
  elseif(flag MATCHES "^-D([^=]*)")
    # The parent may have defined the same macro with another value.
    add_compile_options(-U${CMAKE_MATCH_1} ${flag})
  else()
    add_compile_options(${flag})
  endif()
endforeach()

# These flags come after the parent's, so they win. The library is optimised even in a Debug build.
# -ffast-math would let NaN pass for a cell, and the parent's choice of warnings must not stop the
# build. SHELL: keeps CMake from dropping a flag that the parent has already given.
add_compile_options("SHELL:-O2 -fno-fast-math -fno-lto -pthread -w")

set(sources "")
foreach(folder IN LISTS mk_LIBRARY_FOLDERS)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/lib/${folder}/*.c)
  list(APPEND sources ${found})
endforeach()
list(REMOVE_ITEM sources ${mk_ISA_SOURCE})
add_library(tetro_common OBJECT ${sources})
set(object_libraries tetro_common)

foreach(isa IN LISTS isas)
  set(flags ${mk_ISA_OPTIMIZE} -DISA_${isa} ${mk_ISA_FLAGS_${isa}})
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags ${mk_ISA_GCC_FLAGS})
  endif()
  list(JOIN flags " " flags)
  add_library(tetro_${isa} OBJECT ${mk_ISA_SOURCE})
  target_compile_options(tetro_${isa} PRIVATE "SHELL:${flags}")
  target_include_directories(tetro_${isa} SYSTEM PRIVATE ${simde_folder})
  list(APPEND object_libraries tetro_${isa})
endforeach()
list(TRANSFORM object_libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

# ---- Libraries ----

add_library(tetro SHARED ${objects})
set_target_properties(tetro PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)

# The static library is one object whose internal names are local, so that they cannot clash with
# the parent's own. Apple's linker makes them local without being asked.
set(combined "${PROJECT_BINARY_DIR}/libtetro.o")
set(hide_internals "")
if(NOT APPLE)
  set(hide_internals COMMAND "${CMAKE_OBJCOPY}" --localize-hidden --remove-section=.group
    "${combined}")
endif()
add_custom_command(OUTPUT "${combined}"
  COMMAND ${compiler} -r -nostdlib ${objects} -o "${combined}" ${hide_internals}
  DEPENDS ${object_libraries} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(tetro_static STATIC "${combined}")
set_target_properties(tetro_static PROPERTIES OUTPUT_NAME tetro LINKER_LANGUAGE C)

foreach(library IN ITEMS tetro tetro_static)
  target_include_directories(${library} INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${library} PRIVATE Threads::Threads)
  add_library(tetro::${library} ALIAS ${library})
endforeach()
