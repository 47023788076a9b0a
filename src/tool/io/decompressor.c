/* Starts a decompressor as a child process, reads its two outputs, and decides from how it ended
 * whether the file was whole. */
#include "tool/io/decompressor.h"

#include "tool/io/messages.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct Decompressor {
    const char *program;
    const Descriptor *file;
    Fault *fault;
    pid_t pid; /* 0 once the child has been reaped */
    Descriptor output;
    int errors_fd;    /* the child's standard error; -1 once that has ended */
    char errors[160]; /* the start of what it wrote there, as a string */
};

/* ---- Starting ---- */

void decompressor_prepare(void) {
    /* These hold options, which could hide damage or stop the program after the first member. */
    static const char *const variables[] = {"GZIP",   "PIGZ",   "BZIP",       "BZIP2",
                                            "LBZIP2", "XZ_OPT", "XZ_DEFAULTS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        unsetenv(variables[i]);
    }
}

static void fail_to_run(const char *program, int error_number, Fault *fault) {
    fault_at(fault, 0, 0, "cannot run %s, which this compressed file needs: %s", program,
             error_number == ENOENT ? "it is not on the PATH" : strerror(error_number));
    fault->status = TETRO_READ_FAILED;
}

/* Returns 0 or an errno value. */
static int start(Decompressor *decompressor) {
    /* By default zstd refuses a window above 128 MiB. A 32-bit zstd allows at most 1 GiB. */
    char *const largest_window = sizeof(size_t) > 4 ? "--long=31" : "--long=30";
    const bool is_zstd = strcmp(decompressor->program, "zstd") == 0;
    char *const command[] = {(char *)decompressor->program, "-dc", is_zstd ? largest_window : NULL,
                             NULL};
    const int file = decompressor->file->fd;
    int output[] = {-1, -1};
    int errors[] = {-1, -1};

    /* Not every system has pipe2, so for a moment a new pipe lacks close-on-exec. The lock keeps
     * another thread's child from inheriting it then. */
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    signal(SIGCHLD, SIG_DFL); /* If the tool's parent ignored it, the exit code would be lost. */
    const sigset_t mask = cleanup_lock();
    const bool ready = lseek(file, 0, SEEK_SET) == 0 && open_pipe(output) && open_pipe(errors) &&
                       descriptor_start(&decompressor->output, output[0]);
    const int streams[] = {file, output[1], errors[1]};
    pid_t pid = 0;
    const int error = ready ? system_spawn(&pid, command, streams, IN_OUR_GROUP) : errno;
    if (!error) {
        remember_child(decompressor->pid = pid);
    }
    cleanup_unlock(&mask);
    pthread_mutex_unlock(&starting);

    close_once(&output[1]);
    close_once(&errors[1]);
    decompressor->output.fd = output[0];
    decompressor->errors_fd = errors[0];
    system_enlarge_pipe(output[0], INPUT_PIPE_BYTES);
    return error;
}

Decompressor *decompressor_open(const char *program, const Descriptor *file, Fault *fault) {
    Decompressor *const decompressor = malloc(sizeof *decompressor);
    if (!decompressor) {
        fault_of(fault, TETRO_NO_MEMORY);
        return NULL;
    }
    *decompressor = (Decompressor){program, file, .fault = fault};
    const int error = start(decompressor);
    if (error) {
        fail_to_run(program, error, fault);
        decompressor_close(decompressor);
        return NULL;
    }
    return decompressor;
}

/* ---- Ending ---- */

/* Waits until the child's standard error or `output_fd` can be read. It reads the first of these,
 * so that a child with many messages never blocks on a full pipe. */
static void poll_child(Decompressor *decompressor, int output_fd, int timeout_ms) {
    struct pollfd outputs[] = {{decompressor->errors_fd, POLLIN, 0}, {output_fd, POLLIN, 0}};
    if (poll(outputs, COUNT_OF(outputs), timeout_ms) <= 0 || !outputs[0].revents) {
        return;
    }
    char text[4 << 10];
    const ssize_t size = read(decompressor->errors_fd, text, sizeof text);
    if (size > 0) {
        const size_t room = sizeof decompressor->errors - 1 - strlen(decompressor->errors);
        strncat(decompressor->errors, text, MIN((size_t)size, room));
    } else if (size == 0 || errno != EINTR) {
        close_once(&decompressor->errors_fd);
    }
}

/* The child is not reaped, so its pid cannot be reused while a signal's cleanup may kill it. */
static bool has_ended(pid_t pid, int options) {
    siginfo_t ending = {0};
    if (waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | options) != 0) {
        return errno != EINTR;
    }
    return ending.si_pid != 0;
}

/* Waits for the child to end, and returns the status that waitpid gives. */
static int reap(Decompressor *decompressor) {
    while (!has_ended(decompressor->pid, 0)) {
    }
    poll_child(decompressor, -1, 0);
    forget_child(decompressor->pid);
    int status = -1;
    waitpid(decompressor->pid, &status, 0);
    decompressor->pid = 0;
    return status;
}

/* Returns false with a fault unless the child decompressed the whole file.
 *
 * Exit code 0 does not prove that. The child shares the file's offset with us, so we can see if it
 * stopped before its last read. A stop within that read shows only in its messages: bzip2 exits
 * with 0 if a later member's header is damaged, and warns of "trailing garbage". */
static bool check_ending(Decompressor *decompressor, int status) {
    enum { NOT_FOUND = 127 }; /* Some versions of posix_spawnp report a missing program so. */
    Fault *const fault = decompressor->fault;
    const Descriptor *const file = decompressor->file;
    const bool stopped_early = lseek(file->fd, 0, SEEK_CUR) < file->status.st_size;
    if (status == 0 && !stopped_early && !strstr(decompressor->errors, "trailing garbage")) {
        return true;
    }
    char *const first_line = decompressor->errors + strspn(decompressor->errors, " \r\n");
    first_line[strcspn(first_line, "\r\n")] = '\0';
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND && !first_line[0]) {
        fail_to_run(decompressor->program, ENOENT, fault);
        return false;
    }
    fault_at(fault, 0, 0, "%s failed", decompressor->program);
    if (WIFSIGNALED(status)) {
        fault_append(fault, " on signal %d", WTERMSIG(status));
    } else if (status == 0 && stopped_early) {
        fault_append(fault, " to read the whole file");
    } else if (!first_line[0]) {
        fault_append(fault, " with exit code %d", WEXITSTATUS(status));
    }
    fault_append(fault, ", so answers printed for this file cannot be trusted");
    if (first_line[0]) {
        fault_append(fault, ": \"%s\"", describe_path(first_line).text);
    }
    return false;
}

void decompressor_close(Decompressor *decompressor) {
    close_once(&decompressor->output.fd);
    close_once(&decompressor->errors_fd);
    descriptor_free(&decompressor->output);
    if (decompressor->pid > 0) {
        kill(decompressor->pid, SIGKILL);
        reap(decompressor);
    }
    free(decompressor);
}

/* ---- Reading ---- */

ptrdiff_t decompressor_read(Decompressor *decompressor, void *buffer, size_t capacity,
                            bool may_wait) {
    /* A shorter wait would notice sooner that the run has stopped, but would wake more often. */
    enum { LONGEST_WAIT_MS = 20 };
    const ptrdiff_t size = descriptor_read(&decompressor->output, buffer, capacity, false);
    if (size == TETRO_READ_ERROR) {
        *decompressor->fault = decompressor->output.fault;
    }
    if (size > 0 || size == TETRO_READ_ERROR || decompressor->pid == 0) {
        return size;
    }
    /* While its standard error is open, the child may be blocked on it, so we must not wait for the
     * child. Nor can we wait for that pipe to end, since a grandchild may keep it open. */
    if (size == 0 && (decompressor->errors_fd < 0 || has_ended(decompressor->pid, WNOHANG))) {
        return check_ending(decompressor, reap(decompressor)) ? 0 : TETRO_READ_ERROR;
    }
    if (may_wait) {
        poll_child(decompressor, size == 0 ? -1 : decompressor->output.fd, LONGEST_WAIT_MS);
    }
    return TETRO_READ_AGAIN;
}
