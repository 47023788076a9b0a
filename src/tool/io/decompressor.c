#include "tool/io/decompressor.h"

#include "lib/core/text.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Starting ---- */

static bool fail_to_run(Decompressor *decompressor, int error_number) {
    if (error_number == ENOMEM) {
        return fault_of(&decompressor->fault, TETRO_NO_MEMORY);
    }
    fault_at(&decompressor->fault, 0, 0, "cannot run %s, which this compressed file needs: %s",
             decompressor->program,
             error_number == ENOENT ? "it is not on the PATH" : strerror(error_number));
    decompressor->fault.status = TETRO_READ_FAILED;
    return false;
}

static bool open_pipe(int *reading_end, int *writing_end) {
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    (void)fcntl(*reading_end = ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(*writing_end = ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

/* Returns 0 or an errno value. */
static int spawn(Decompressor *decompressor, const int streams[3]) {
    /* These hold options, which could hide damage or stop after the first member. */
    static const char *const hidden[] = {"GZIP",   "PIGZ",   "BZIP",        "BZIP2",
                                         "LBZIP2", "XZ_OPT", "XZ_DEFAULTS", NULL};
    /* Unless it is told so, zstd refuses a window above 128 MiB. On 32 bits, 1 GiB is its most. */
    char *const largest_window = sizeof(size_t) > 4 ? "--long=31" : "--long=30";
    const bool is_zstd = strcmp(decompressor->program, "zstd") == 0;
    char *const command[] = {(char *)decompressor->program, "-dc", is_zstd ? largest_window : NULL,
                             NULL};
    const Creation creation = creation_begin();
    pid_t pid = 0;
    const int error = system_spawn(&pid, command, streams, IN_OUR_GROUP, hidden);
    if (!error) {
        remember_child(decompressor->pid = pid);
    }
    creation_end(&creation);
    return error;
}

static void close_if_open(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

bool decompressor_open(Decompressor *decompressor, const char *program, const Descriptor *file) {
    /* Not every system has pipe2, so no other child may start while a new pipe can be inherited. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    *decompressor = (Decompressor){program, file, .output.fd = -1, .errors_fd = -1};
    int streams[] = {file->fd, -1, -1};
    pthread_mutex_lock(&starting);
    signal(SIGCHLD, SIG_DFL); /* if the tool's parent ignored it, the exit code would be lost */
    const bool ready = lseek(file->fd, 0, SEEK_SET) == 0 &&
                       open_pipe(&decompressor->output.fd, &streams[STDOUT_FILENO]) &&
                       open_pipe(&decompressor->errors_fd, &streams[STDERR_FILENO]) &&
                       descriptor_start(&decompressor->output, decompressor->output.fd);
    const int error = ready ? spawn(decompressor, streams) : errno;
    pthread_mutex_unlock(&starting);
    close_if_open(&streams[STDOUT_FILENO]);
    close_if_open(&streams[STDERR_FILENO]);
    descriptor_enlarge_pipe(&decompressor->output);
    return !error || fail_to_run(decompressor, error);
}

/* ---- Ending ---- */

/* Waits for either of the program's outputs, and takes what its standard error has, so that a noisy
 * program never blocks. */
static void listen_for(Decompressor *decompressor, int output_fd, int timeout) {
    struct pollfd outputs[] = {{decompressor->errors_fd, POLLIN, 0}, {output_fd, POLLIN, 0}};
    if (poll(outputs, COUNT_OF(outputs), timeout) <= 0 || !outputs[0].revents) {
        return;
    }
    char said[4 << 10];
    const ssize_t size = read(decompressor->errors_fd, said, sizeof said);
    if (size > 0) {
        const size_t room = sizeof decompressor->complaint - 1 - decompressor->complaint_size;
        memcpy(decompressor->complaint + decompressor->complaint_size, said,
               MIN((size_t)size, room));
        decompressor->complaint_size += MIN((size_t)size, room);
    } else if (size == 0 || errno != EINTR) {
        close_if_open(&decompressor->errors_fd);
    }
}

/* This leaves the child to be reaped, so its number is not reused while a signal may kill it. */
static bool has_ended(pid_t pid, int options) {
    siginfo_t ending = {0};
    if (waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | options) != 0) {
        return errno != EINTR;
    }
    return ending.si_pid != 0;
}

/* Waits for the program to end, and returns the status that waitpid gives. */
static int reap(Decompressor *decompressor) {
    while (!has_ended(decompressor->pid, 0)) {
    }
    listen_for(decompressor, -1, 0);
    forget_child(decompressor->pid);
    int status = -1;
    waitpid(decompressor->pid, &status, 0);
    decompressor->pid = 0;
    return status;
}

static void append_complaint(Decompressor *decompressor) {
    const char *const line = decompressor->complaint + strspn(decompressor->complaint, " \r\n");
    const size_t length = strcspn(line, "\r\n");
    if (length == 0) {
        return;
    }
    const size_t end = strlen(decompressor->fault.message) + sizeof decompressor->complaint;
    fault_append(&decompressor->fault, ": \"");
    for (size_t at = 0; at < length && strlen(decompressor->fault.message) < end;) {
        char escaped[ESCAPED_CHARACTER_MAX];
        at += escape_character((const uint8_t *)line + at, length - at, escaped);
        fault_append(&decompressor->fault, "%s", escaped);
    }
    fault_append(&decompressor->fault, "\"");
}

static void judge_ending(Decompressor *decompressor, int status) {
    enum { NOT_FOUND = 127 }; /* where posix_spawnp cannot say so itself */
    Fault *const fault = &decompressor->fault;
    /* The program shares the file's offset, which shows a stop before its last read. Within that
     * read, only its words can: bzip2 succeeds if a later member's header is damaged, and says so.
     */
    const bool stopped_early =
        lseek(decompressor->file->fd, 0, SEEK_CUR) < decompressor->file->status.st_size;
    if (status == 0 && !stopped_early && !strstr(decompressor->complaint, "trailing garbage")) {
        return;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND &&
        decompressor->complaint_size == 0) {
        fail_to_run(decompressor, ENOENT);
        return;
    }
    fault_at(fault, 0, 0, "%s failed", decompressor->program);
    if (WIFSIGNALED(status)) {
        fault_append(fault, " on signal %d", WTERMSIG(status));
    } else if (status == 0 && stopped_early) {
        fault_append(fault, " to read the whole file");
    } else if (decompressor->complaint_size == 0) {
        fault_append(fault, " with exit code %d", WEXITSTATUS(status));
    }
    fault_append(fault, ", so answers printed for this file cannot be trusted");
    append_complaint(decompressor);
}

void decompressor_close(Decompressor *decompressor) {
    close_if_open(&decompressor->output.fd);
    close_if_open(&decompressor->errors_fd);
    descriptor_free(&decompressor->output);
    if (decompressor->pid > 0) {
        kill(decompressor->pid, SIGKILL);
        reap(decompressor);
    }
}

/* ---- Reading ---- */

ptrdiff_t decompressor_read(Decompressor *decompressor, void *buffer, size_t capacity,
                            bool may_wait) {
    enum { LONGEST_WAIT_MS = 20 };
    ptrdiff_t size = descriptor_read(&decompressor->output, buffer, capacity, false);
    const bool is_ending = size == 0 && decompressor->pid > 0;
    /* A process that the program started may keep its standard error open, so that may never end.
     * But until it does, the program may need it read. */
    if (is_ending && (decompressor->errors_fd < 0 || has_ended(decompressor->pid, WNOHANG))) {
        judge_ending(decompressor, reap(decompressor));
    } else if (is_ending || size == TETRO_READ_AGAIN) {
        if (may_wait) {
            listen_for(decompressor, is_ending ? -1 : decompressor->output.fd, LONGEST_WAIT_MS);
        }
        size = TETRO_READ_AGAIN;
    } else if (size == TETRO_READ_ERROR) {
        decompressor->fault = decompressor->output.fault;
    }
    return decompressor->fault.status == TETRO_OK ? size : TETRO_READ_ERROR;
}
