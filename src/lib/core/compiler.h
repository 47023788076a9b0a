/* The extensions of gcc and clang that the code uses, and a few general macros. */
#ifndef LIB_CORE_COMPILER_H
#define LIB_CORE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#define NEVER_INLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLL _Pragma("GCC unroll 8")

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The target may lie past the object's end, where C forbids a pointer, so integers are added. */
ALWAYS_INLINE void prefetch_ahead(const void *address, size_t distance) {
    __builtin_prefetch((const void *)((uintptr_t)address + distance)); // NOLINT(performance-*)
}

/* Prefetches into the second-level cache. The address need not be mapped. */
ALWAYS_INLINE void prefetch_for_later(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-*)
}

/* Tells the CPU that the calling loop is waiting for another thread. */
ALWAYS_INLINE void spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tetro needs a little-endian machine"
#endif

#endif
