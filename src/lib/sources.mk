# What libtetro is made of, and how each part is compiled. setup.py and CMakeLists.txt read
# this too, so keep to lines of the form NAME = words.

# No file defines a feature macro. Linux's C libraries show all that they have with _GNU_SOURCE, and
# macOS and the BSDs do so unless _POSIX_C_SOURCE or _XOPEN_SOURCE is defined.
LANGUAGE = -std=c11 -D_GNU_SOURCE= -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc

# Each folder may include only those before it.
LIBRARY_FOLDERS = core simd engine input batch judge

# Where Homebrew, MacPorts and the BSDs install SIMDe, though their compilers do not look there.
SIMDE_PREFIXES = /opt/homebrew /opt/local /usr/local /usr/pkg

# What macOS and the BSDs call the architectures.
ARCH_arm64 = aarch64
ARCH_amd64 = x86_64

# This file is compiled once for each instruction set (ISA). Only those objects get -m flags, so the
# rest of the library runs on the oldest CPU.
ISA_SOURCE = src/lib/simd/isa.c
ISAS_anywhere = scalar
ISAS_x86_64 = sse4 avx2 avx512
ISAS_aarch64 = neon
ISA_FLAGS_sse4 = -msse4.2 -mpopcnt
ISA_FLAGS_avx2 = -mavx2 -mbmi -mbmi2 -mpopcnt
# With its generic tuning, gcc passes each block of the scanner through the stack.
ISA_FLAGS_avx512 = -mavx2 -mbmi -mbmi2 -mpopcnt -mavx512bw -mavx512vl -mavx512vbmi -mavx512vbmi2 \
    -mtune=icelake-server
# In place of -O2, at which gcc does not vectorise the templates' plain loops.
ISA_OPTIMIZE = -O3
# These gcc passes reorder the kernel's steps, and it then runs out of registers.
ISA_GCC_FLAGS = -fno-tree-ter -fno-tree-reassoc -fno-tree-pre
