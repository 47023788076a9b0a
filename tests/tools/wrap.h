/* For the linker's --wrap. */
#ifndef TESTS_WRAP_H
#define TESTS_WRAP_H

/* Declares the real function, and starts the definition of its stand-in. */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

#endif
