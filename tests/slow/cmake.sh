# shellcheck shell=bash
# Builds the library inside another CMake project, as a judge that vendors it would.

# Writes the parent project's program. It defines thread_start, a name that the library also uses
# internally, and it refuses to compile if the library's flags have leaked into its own.
write_program() {
    cat >project/main.c <<'END'
#include <tetro.h>

#include <math.h>
#include <stdio.h>

#if defined(__OPTIMIZE__) || defined(__AVX2__) || defined(_FILE_OFFSET_BITS)
#error the flags of the library have reached its parent
#endif

int thread_start(void) { return 0; }

int main(void) {
    const double cells[] = {1, 2, 3, 4, 5, NAN};
    const tetro_grid good = tetro_dense_grid(cells, TETRO_FLOAT64, 1, 5);
    const tetro_grid bad = tetro_dense_grid(cells, TETRO_FLOAT64, 1, 6);
    tetro_solver *solver;
    tetro_result result;
    if (tetro_solver_new(NULL, &solver) != TETRO_OK ||
        tetro_solve_grid(solver, &bad, &result) != TETRO_BAD_DATA ||
        tetro_solve_grid(solver, &good, &result) != TETRO_OK) {
        return 1;
    }
    printf("%d by %s\n", (int)result.sum, tetro_isa_name(tetro_solver_isa(solver)));
    tetro_solver_free(solver);
    return thread_start();
}
END
}

# build_parent LINES [CMAKE_OPTION...]: makes a Debug build of a project that adds the library with
# those LINES of CMake
build_parent() {
    needs cmake
    mkdir -p project
    write_program
    cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(parent C)
set(CMAKE_C_STANDARD 99)
add_compile_options(-O2 -O0 -Wall -Werror -ffast-math)
add_compile_definitions(_GNU_SOURCE)
$1
foreach(target tetro tetro_static)
  add_executable(with_\${target} main.c)
  target_link_libraries(with_\${target} tetro::\${target})
endforeach()
END
    cmake -S project -B "build here" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0 \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
    cmake --build "build here"
}

# Prints the last -O flag of each command that compiles the library, without repeats.
optimisation_levels() {
    sed -n '/"command".*src\/lib\//s/.* \(-O[0-9s]\) .*/\1/p' "build here/compile_commands.json" | sort -u
}

test_fetchcontent_from_a_clone() {
    [ -e "$ROOT/.git" ] || skip "needs a git checkout"
    git clone -q "$ROOT" clone
    # Without SIMDE_DIR, the build must find or download SIMDe by itself.
    unset SIMDE_DIR
    build_parent "include(FetchContent)
FetchContent_Declare(tetro GIT_REPOSITORY \"$PWD/clone\" GIT_TAG $(git -C clone rev-parse HEAD))
FetchContent_MakeAvailable(tetro)"
    local best program
    best=$(tetro --version | sed -n '2s/.* //p')
    for program in with_tetro with_tetro_static; do
        exits 0 "build here/$program"
        is out "14 by $best"
        readelf -d "build here/$program" >"$program.dynamic"
    done
    has with_tetro.dynamic "[libtetro.so.1]"
    has_no with_tetro_static.dynamic libtetro
    optimisation_levels >levels
    is levels -O2 -O3
    nm -g --defined-only "build here"/_deps/tetro-build/libtetro.a | awk 'NF == 3 { print $3 }' | sort >names
    sort "$ROOT/tests/cli/exported.txt" | diff - names
}

test_add_subdirectory_for_aarch64() {
    needs aarch64-linux-gnu-gcc qemu-aarch64
    build_parent "add_subdirectory(\"$ROOT\" tetro EXCLUDE_FROM_ALL)" \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
    local program
    for program in with_tetro with_tetro_static; do
        exits 0 qemu-aarch64 -L /usr/aarch64-linux-gnu "build here/$program"
        is out "14 by neon"
    done
}

test_wrong_simde_dir_is_named() {
    needs cmake
    exits 1 cmake -S "$ROOT" -B build -DSIMDE_DIR="$PWD/nowhere"
    has err "SIMDE_DIR must be"
}
