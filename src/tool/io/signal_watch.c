/* Swaps the tool's signal handlers for one that only records the signal, and back. */
#include "tool/io/signal_watch.h"

#include "lib/core/compiler.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int watched[] = {SIGCHLD, SIGCONT, SIGHUP,  SIGINT,  SIGQUIT,
                              SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
static struct sigaction earlier_actions[COUNT_OF(watched)];
static _Atomic int wake_descriptor;
static _Atomic int ending_signal;
static _Atomic bool resumed;

static bool asks_to_end(int signal_number) {
    return signal_number != SIGCHLD && signal_number != SIGCONT;
}

static void record_signal(int signal_number) {
    const int saved_errno = errno;
    if (asks_to_end(signal_number)) {
        ending_signal = signal_number;
    } else if (signal_number == SIGCONT) {
        resumed = true;
    }
    (void)!write(wake_descriptor, "", 1);
    errno = saved_errno;
}

void watch_start(int wake_fd) {
    wake_descriptor = wake_fd;
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        sigaction(watched[i], NULL, &earlier_actions[i]);
        if (!asks_to_end(watched[i]) || earlier_actions[i].sa_handler != SIG_IGN) {
            sigaction(watched[i], &(struct sigaction){.sa_handler = record_signal}, NULL);
            sigaddset(&caught, watched[i]);
        }
    }
    pthread_sigmask(SIG_UNBLOCK, &caught, NULL);
}

void watch_end(void) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        sigaction(watched[i], &earlier_actions[i], NULL);
    }
    if (ending_signal) {
        raise(ending_signal);
    }
}

bool watch_saw_ending(void) {
    return ending_signal != 0;
}

bool watch_saw_resume(void) {
    return atomic_exchange(&resumed, false);
}
