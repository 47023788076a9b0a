/* Stand-ins for functions. tests.mk finds each line that starts with WRAP, and sends the program's
 * calls of that function to the stand-in: by the linker's --wrap, or else by wrap.sh. */
#ifndef TESTS_WRAP_H
#define TESTS_WRAP_H

#if !defined(WRAP_BY_COMPILER)
#define REAL_SYMBOL(text)
#elif defined(__APPLE__)
#define REAL_SYMBOL(text) __asm__("_" text)
#else
#define REAL_SYMBOL(text) __asm__(text)
#endif

/* Declares the real function, and starts the definition of its stand-in. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__) REAL_SYMBOL(#name);                                            \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

#endif
