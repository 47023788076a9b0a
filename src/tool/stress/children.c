#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "tool/stress/children.h"

#include "lib/core/clock.h"
#include "lib/core/text.h"
#include "tool/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#else
extern char **environ;
#endif

/* Neither end passes to a program that is started, and reading never blocks. */
static bool open_pipe(int ends[2]) {
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

static void close_if_open(int fd) {
    if (fd >= 0) {
        close(fd);
    }
}

/* ---- Signals ---- */

static const int watched[] = {SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static struct sigaction earlier_actions[COUNT_OF(watched)];
static int bell[2] = {-1, -1};
static volatile sig_atomic_t ending_signal;
static volatile sig_atomic_t resumed;

static bool asks_to_end(int signal_number) {
    return signal_number != SIGCHLD && signal_number != SIGCONT;
}

static void ring(int signal_number) {
    const int saved_errno = errno;
    if (asks_to_end(signal_number)) {
        ending_signal = signal_number;
    } else if (signal_number == SIGCONT) {
        resumed = 1;
    }
    (void)!write(bell[1], "", 1);
    errno = saved_errno;
}

int watch_start(void) {
    if (!open_pipe(bell) || fcntl(bell[1], F_SETFL, O_NONBLOCK) != 0) {
        return -1;
    }
    /* Shrinking a crash would otherwise leave hundreds of core files. */
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
    /* Orphans then become our children, so that we can wait until they are gone. */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
#endif
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        sigaction(watched[i], NULL, &earlier_actions[i]);
        if (!asks_to_end(watched[i]) || earlier_actions[i].sa_handler != SIG_IGN) {
            sigaction(watched[i], &(struct sigaction){.sa_handler = ring}, NULL);
            sigaddset(&caught, watched[i]);
        }
    }
    pthread_sigmask(SIG_UNBLOCK, &caught, NULL);
    return bell[0];
}

void watch_end(void) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        sigaction(watched[i], &earlier_actions[i], NULL);
    }
    close(bell[0]);
    close(bell[1]);
    if (ending_signal) {
        raise(ending_signal);
    }
}

News watch_news(void) {
    char rings[256];
    (void)!read(bell[0], rings, sizeof rings);
    const News news = {ending_signal != 0, resumed != 0};
    if (news.resumed) {
        resumed = 0;
    }
    return news;
}

/* ---- Starting ---- */

static int open_scratch_file(void) {
#ifdef MFD_CLOEXEC
    const int in_memory = memfd_create("grid", MFD_CLOEXEC);
    if (in_memory >= 0) {
        return in_memory;
    }
#endif
    FILE *const file = tmpfile();
    if (!file) {
        return -1;
    }
    const int fd = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return fd;
}

/* Input is a file, as on most judges: a program may map it, or never read it. */
static bool write_input(int fd, const Board *board) {
    enum { BLOCK = 32 << 10 };
    char text[BLOCK + INTEGER_TEXT_MAX + 1];
    char *end = format_row(text, (const int32_t[]){(int32_t)board->rows, (int32_t)board->cols}, 2);
    const int32_t *cell = board->cells;
    for (uint32_t row = 0; row < board->rows; row++) {
        for (uint32_t col = 1; col <= board->cols; col++) {
            end = format_integer(end, *cell++);
            *end++ = col < board->cols ? ' ' : '\n';
            if (end - text >= BLOCK) {
                if (write_all(fd, text, (size_t)(end - text)) != 0) {
                    return false;
                }
                end = text;
            }
        }
    }
    return write_all(fd, text, (size_t)(end - text)) == 0 && lseek(fd, 0, SEEK_SET) == 0;
}

static int spawn(pid_t *pid, char *const *command, const int standard_streams[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) {
        return error;
    }
    for (int fd = 0; fd < 3 && !error; fd++) {
        error = posix_spawn_file_actions_adddup2(&actions, standard_streams[fd], fd);
    }
    error = error ? error : posix_spawnattr_init(&attributes);
    if (!error) {
        /* The tool ignores these, and a program would inherit that. */
        sigset_t ignored;
        sigemptyset(&ignored);
        sigaddset(&ignored, SIGPIPE);
        sigaddset(&ignored, SIGXFSZ);
        posix_spawnattr_setsigdefault(&attributes, &ignored);
        posix_spawnattr_setpgroup(&attributes, 0);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
        error = posix_spawnp(pid, command[0], &actions, &attributes, command, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int child_start(Child *child, char *const *command, const Board *board) {
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    const int input = open_scratch_file();
    const bool ready =
        input >= 0 && write_input(input, board) && open_pipe(output) && open_pipe(errors);
    const int error =
        ready ? spawn(&child->pid, command, (const int[]){input, output[1], errors[1]}) : errno;
    close_if_open(input);
    close_if_open(output[1]);
    close_if_open(errors[1]);
    child->streams[CHILD_OUTPUT] = output[0];
    child->streams[CHILD_ERRORS] = errors[0];
    if (error) {
        child->pid = 0;
        child_close_stream(child, CHILD_OUTPUT);
        child_close_stream(child, CHILD_ERRORS);
    }
    return error;
}

/* ---- Ending ---- */

pid_t ended_child(void) {
    siginfo_t info = {0};
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : 0;
}

void reap_stray(pid_t pid) {
    (void)waitpid(pid, NULL, WNOHANG);
}

int child_stop(Child *child) {
    /* The leader may have moved to another group. */
    (void)kill(child->pid, SIGKILL);
    (void)kill(-child->pid, SIGKILL);
    /* A process that runs as another user cannot be killed, so waiting has an end. */
    const double deadline = seconds_now() + 5;
    int leader_status = SIGKILL;
    for (pid_t awaited = child->pid; seconds_now() < deadline;) {
        int status = 0;
        const pid_t pid = waitpid(awaited, &status, WNOHANG);
        if (pid == child->pid) {
            leader_status = status;
            awaited = -child->pid;
        } else if (pid == 0) {
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        } else if (pid < 0) {
            break;
        }
    }
    child->pid = 0;
    return leader_status;
}

void child_close_stream(Child *child, size_t stream) {
    close_if_open(child->streams[stream]);
    child->streams[stream] = -1;
}
