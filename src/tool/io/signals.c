/* A signal ends the tool in two steps. First it waits until no output is held. Then whoever sees
 * that, the handler or the thread that releases the last hold, writes the last records, clears up
 * and raises it again.
 *
 * Each side sets its own flag before it reads the other's, so one of them always sees both. */
#include "tool/io/signals.h"

#include "lib/core/compiler.h"
#include "tool/io/system.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* There is room for a full window of staged files, and for what every thread has open. */
enum { MOST_TEMPORARIES = 2048, MOST_CHILDREN = 256 };

static const char *_Atomic temporaries[MOST_TEMPORARIES];
static _Atomic pid_t children[MOST_CHILDREN];

static _Atomic int first_signal;
static _Atomic int holds;
static _Atomic int held_fd = -1;
static WriteLast *_Atomic last_writer;
static void *_Atomic last_writer_context;
static _Atomic bool writing_last;
static _Atomic int creations;
static _Atomic bool clearing_up;

/* ---- Ending ---- */

/* Another thread is about to end the process. */
static _Noreturn void halt(void) {
    for (;;) {
        pause();
    }
}

static sigset_t block_all_signals(void) {
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    return earlier;
}

static void unblock(int signal_number) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

/* A file system that hangs can hold up a thread or a child for ever, so patience has an end. */
static bool wait_a_moment(int *milliseconds_left) {
    poll(NULL, 0, 1);
    return --*milliseconds_left > 0;
}

static void clear_up(void) {
    int milliseconds_left = 1000;
    while (creations > 0 && wait_a_moment(&milliseconds_left)) {
    }
    pid_t killed[MOST_CHILDREN];
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        killed[i] = children[i];
        if (killed[i] > 0) {
            kill(killed[i], SIGKILL);
        }
    }
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *const path = temporaries[i];
        if (path) {
            unlink(path);
        }
    }
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        while (killed[i] > 0 && waitpid(killed[i], NULL, WNOHANG) == 0 &&
               wait_a_moment(&milliseconds_left)) {
        }
    }
}

static _Noreturn void end_process(void) {
    block_all_signals();
    if (atomic_exchange(&clearing_up, true)) {
        halt();
    }
    clear_up();
    signal(first_signal, SIG_DFL);
    unblock(first_signal);
    raise(first_signal);
    /* A container's first process survives its own signals. */
    _exit(128 + first_signal);
}

static void stop_waiting(int signal_number) {
    (void)signal_number;
    end_process();
}

/* The alarm cuts this short if the reader has stalled. */
static _Noreturn void write_last_and_end(void) {
    if (atomic_exchange(&writing_last, true)) {
        halt();
    }
    WriteLast *const write_last = last_writer;
    if (write_last) {
        unblock(SIGALRM);
        write_last(last_writer_context);
    }
    end_process();
}

static void on_ending_signal(int signal_number) {
    int none = 0;
    if (!atomic_compare_exchange_strong(&first_signal, &none, signal_number)) {
        return;
    }
    const int saved_errno = errno;
    const bool is_held = holds > 0;
    if (is_held || last_writer) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
        alarm(1);
        /* The rest of the output then fits at once, however slow the reader is. */
        system_enlarge_pipe(held_fd);
    }
    if (!is_held) {
        write_last_and_end();
    }
    errno = saved_errno;
}

/* ---- Catching ---- */

static void catch_if_default(int signal_number) {
    struct sigaction action = {.sa_handler = on_ending_signal};
    struct sigaction earlier;
    sigfillset(&action.sa_mask);
    if (sigaction(signal_number, &action, &earlier) == 0 && earlier.sa_handler != SIG_DFL) {
        sigaction(signal_number, &earlier, NULL);
    }
}

void catch_ending_signals(void) {
    static const int endings[] = {
        SIGABRT,   SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,  SIGILL,  SIGINT,    SIGPROF, SIGQUIT,
        SIGSEGV,   SIGSYS,  SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU,
#ifdef __linux__
        SIGIO,     SIGPWR, /* Other systems ignore these by default, as they do SIGINFO. */
#endif
#ifdef SIGEMT
        SIGEMT,
#endif
#ifdef SIGSTKFLT
        SIGSTKFLT,
#endif
    };
    /* A signal that is meant to be ignored must not arrive while it is caught on trial. */
    sigset_t mask = block_all_signals();
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        catch_if_default(endings[i]);
    }
#ifdef SIGRTMIN
    for (int signal_number = SIGRTMIN; signal_number <= SIGRTMAX; signal_number++) {
        catch_if_default(signal_number);
    }
#endif
    /* The alarm that ends the wait for output must get through, whatever the parent blocked. */
    sigdelset(&mask, SIGALRM);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/* ---- Output ---- */

void signals_hold(int fd) {
    held_fd = fd;
    holds++;
    if (signal_is_waiting()) {
        signals_release();
        halt();
    }
}

void signals_release(void) {
    if (--holds == 0 && signal_is_waiting()) {
        write_last_and_end();
    }
}

/* The hold keeps a signal from using the three while they change. */
void signals_write_last(int fd, WriteLast *write_last, void *context) {
    signals_hold(fd);
    last_writer_context = context;
    last_writer = write_last;
    signals_release();
}

bool signal_is_waiting(void) {
    return first_signal != 0;
}

void halt_if_ending(void) {
    if (writing_last || clearing_up) {
        halt();
    }
}

/* ---- What must not be left behind ---- */

Creation creation_begin(void) {
    const Creation creation = {block_all_signals()};
    creations++;
    if (clearing_up) {
        creations--;
        halt();
    }
    return creation;
}

void creation_end(const Creation *creation) {
    creations--;
    pthread_sigmask(SIG_SETMASK, &creation->earlier_mask, NULL);
}

/* The search starts at a place that follows from the path's address, so it is short. */
static void replace_temporary(const char *path, const char *before, const char *after) {
    const size_t start = (size_t)(((uintptr_t)path * UINT64_C(0x9E3779B97F4A7C15)) >> 40);
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *expected = before;
        if (atomic_compare_exchange_strong(&temporaries[(start + i) % MOST_TEMPORARIES], &expected,
                                           after)) {
            return;
        }
    }
}

void remember_temporary(const char *path) {
    replace_temporary(path, NULL, path);
}

/* The thread that clears up may be using the path, so the caller must not go on to free it. */
void forget_temporary(const char *path) {
    replace_temporary(path, path, NULL);
    halt_if_ending();
}

static void replace_child(pid_t before, pid_t after) {
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        pid_t expected = before;
        if (atomic_compare_exchange_strong(&children[i], &expected, after)) {
            return;
        }
    }
}

void remember_child(pid_t pid) {
    replace_child(0, pid);
}

void forget_child(pid_t pid) {
    replace_child(pid, 0);
    halt_if_ending();
}
