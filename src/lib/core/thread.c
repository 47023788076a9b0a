/* Chooses a new thread's stack size and signal mask. */
#include "lib/core/thread.h"

#include "lib/core/compiler.h"

#include <signal.h>
#ifdef __linux__
#include <link.h>
#endif

/* Default stacks of 8 MiB would soon use up a sandbox's address space. */
enum { STACK_BYTES = 512 << 10 };

#ifdef __linux__
static int add_thread_storage(struct dl_phdr_info *module, size_t info_size, void *total) {
    (void)info_size;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type == PT_TLS) {
            *(size_t *)total += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
        }
    }
    return 0;
}
#endif

/* glibc takes the program's thread-local storage out of each stack, however large that is. */
static size_t stack_size(void) {
    size_t size = STACK_BYTES;
#ifdef __linux__
    dl_iterate_phdr(add_thread_storage, &size);
#endif
    return size;
}

bool thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    (void)pthread_attr_setstacksize(&attributes, stack_size());

    /* The new thread inherits the signal mask. These signals go to the thread that caused them,
     * and kill the process if they are blocked, so they stay open for the program's handlers. */
    static const int synchronous[] = {SIGBUS, SIGSEGV, SIGFPE, SIGILL, SIGSYS};
    sigset_t blocked;
    sigset_t old_mask;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(synchronous); i++) {
        sigdelset(&blocked, synchronous[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &old_mask);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
