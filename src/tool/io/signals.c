/* Catches the signals that end the tool. The handler may find that a thread is in the middle of
 * writing a record, which is called a hold. If so, it only notes the signal, and the thread that
 * releases the last hold takes over. Whichever of the two it is then writes the finished records,
 * cleans up, and raises the signal again.
 *
 * The handler sets `first_signal` before it reads `holds`, and a writer changes `holds` before it
 * reads `first_signal`. So at least one of them sees what the other did. */
#include "tool/io/signals.h"

#include "lib/core/compiler.h"
#include "tool/io/system.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

/* This is room for ORDER_WINDOW staged answer files, and for what 64 threads can have open. */
enum { MOST_TEMPORARIES = 2048, MOST_CHILDREN = 256 };

static const char *_Atomic temporaries[MOST_TEMPORARIES];
static _Atomic pid_t children[MOST_CHILDREN];

static _Atomic int first_signal;
static _Atomic int holds;
static _Atomic int output_fd = -1;
static WriteLast *_Atomic last_writer;
static void *_Atomic last_writer_context;
static _Atomic bool writing_last;
static _Atomic int cleanup_locks;
static _Atomic bool cleaning_up;

static _Atomic bool watching;
static _Atomic int wake_fd;
static _Atomic int recorded_signal;
static _Atomic bool resumed;

/* ---- Ending ---- */

/* Stops this thread for good, because another is about to end the process. */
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

static bool wait_a_moment(int *milliseconds_left) {
    poll(NULL, 0, 1);
    return --*milliseconds_left > 0;
}

/* A hung file system can block a thread or a child for ever, so all the waits share a limit. */
static void clean_up(void) {
    int milliseconds_left = 1000;
    while (cleanup_locks > 0 && wait_a_moment(&milliseconds_left)) {
    }
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *const path = temporaries[i];
        if (path) {
            unlink(path);
        }
    }
    for (size_t i = 0; i < MOST_CHILDREN; i++) {
        const pid_t child = children[i];
        if (child > 0 && kill(child, SIGKILL) == 0) {
            while (waitpid(child, NULL, WNOHANG) == 0 && wait_a_moment(&milliseconds_left)) {
            }
        }
    }
}

static _Noreturn void end_process(void) {
    block_all_signals();
    if (atomic_exchange(&cleaning_up, true)) {
        halt();
    }
    clean_up();
    signal(first_signal, SIG_DFL);
    unblock(first_signal);
    raise(first_signal);
    /* Process 1, as in a container, is not killed by a signal's default action. */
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

static void record_signal(int signal_number) {
    const int saved_errno = errno;
    if (signal_number == SIGCONT) {
        resumed = true;
    } else if (signal_number != SIGCHLD) {
        recorded_signal = signal_number;
    }
    (void)!write(wake_fd, "", 1);
    errno = saved_errno;
}

static void on_ending_signal(int signal_number) {
    /* A crash cannot be put off, since the instruction that caused it would only run again. */
    if (watching && signal_number != SIGSEGV && signal_number != SIGBUS &&
        signal_number != SIGFPE && signal_number != SIGILL) {
        record_signal(signal_number);
        return;
    }
    int none = 0;
    if (!atomic_compare_exchange_strong(&first_signal, &none, signal_number)) {
        return;
    }
    const int saved_errno = errno;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = stop_waiting}, NULL);
    alarm(1);
    /* This is the most that Linux allows by default. The rest of the output then fits at once. */
    system_enlarge_pipe(output_fd, 1 << 20);
    if (holds == 0) {
        write_last_and_end();
    }
    errno = saved_errno;
}

/* ---- Catching ---- */

/* Installing the handler and undoing that if need be takes fewer system calls than asking first. */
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
    /* An ignored signal must not arrive in the moment for which it has our handler. */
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
    output_fd = fd;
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

void signals_write_last(int fd, WriteLast *write_last, void *context) {
    output_fd = fd;
    last_writer_context = context;
    last_writer = write_last;
}

bool signal_is_waiting(void) {
    return first_signal != 0;
}

void halt_if_ending(void) {
    if (writing_last || cleaning_up) {
        halt();
    }
}

/* ---- What must not be left behind ---- */

sigset_t cleanup_lock(void) {
    const sigset_t mask = block_all_signals();
    cleanup_locks++;
    if (cleaning_up) {
        cleanup_locks--;
        halt();
    }
    return mask;
}

void cleanup_unlock(const sigset_t *mask) {
    cleanup_locks--;
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

/* The search starts at a hash of the path's address, which keeps it short. */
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

/* A cleanup that has begun may be using the path, so the caller must not go on to free it. */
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

/* ---- For a command that cleans up by itself ---- */

void watch_start(int fd) {
    wake_fd = fd;
    watching = true;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = record_signal}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = record_signal}, NULL);
    unblock(SIGCHLD);
    unblock(SIGCONT);
}

void watch_end(void) {
    signal(SIGCHLD, SIG_DFL);
    signal(SIGCONT, SIG_DFL);
    watching = false;
    if (recorded_signal) {
        raise(recorded_signal);
    }
}

bool watch_saw_ending(void) {
    return recorded_signal != 0;
}

bool watch_saw_resume(void) {
    return atomic_exchange(&resumed, false);
}
