/* The system calls behind a run: setting limits, starting a child and killing its group. */
#include "tool/stress/children.h"

#include "lib/core/clock.h"
#include "tool/gen/test_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* ---- Limits ---- */

size_t allowed_stack_bytes(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0) {
        return JUDGE_STACK_BYTES;
    }
    return (size_t)MIN(stack.rlim_max, (rlim_t)JUDGE_STACK_BYTES);
}

void children_prepare(void) {
    /* Shrinking a crash would otherwise leave hundreds of core files. */
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* If the user has set a larger stack, keep that. */
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = MAX(stack.rlim_cur, (rlim_t)allowed_stack_bytes());
        (void)setrlimit(RLIMIT_STACK, &stack);
    }
#ifdef __linux__
    /* Orphans then become our children, so that we can wait until they are gone. */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
#endif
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

/* The input file's times are set back to this, so that any read shows in its access time. */
enum { LONG_AGO = 1 };

/* Input is a file, as on most judges: a program may map it, or never read it. */
static bool write_input(int fd, const char *prefix, const Board *board) {
    static Output output; /* too large for a small stack */
    output_open_sink(&output, NULL, NULL);
    output.fd = fd;
    output_text(&output, prefix);
    output_board(&output, board);
    if (!output_flush(&output)) {
        errno = output.error;
        return false;
    }
    (void)futimens(fd, (const struct timespec[]){{.tv_sec = LONG_AGO}, {.tv_sec = LONG_AGO}});
    return lseek(fd, 0, SEEK_SET) == 0;
}

int child_start(Child *child, char *const *command, const char *prefix, const Board *board) {
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    const int input = open_scratch_file();
    const bool ready =
        input >= 0 && write_input(input, prefix, board) && open_pipe(output) && open_pipe(errors);
    const int streams[] = {input, output[1], errors[1]};
    pid_t pid = 0;
    const int error = ready ? system_spawn(&pid, command, streams, IN_OWN_GROUP) : errno;
    *child = (Child){error ? 0 : pid, input, output[0], errors[0]};
    close_once(&output[1]);
    close_once(&errors[1]);
    if (error) {
        child_close(child);
    }
    return error;
}

const char *advice_on_starting(const char *program, int error_number) {
    static const char compile[] = "that is source code: compile it, and name the program, as in: "
                                  "tetro stress -- ./solution";
    static const struct {
        const char *extension;
        const char *advice;
    } sources[] = {
        {".py", "put its interpreter before it, as in: tetro stress -- python3 solution.py"},
        {".java", "compile it with javac, and then run: tetro stress -- java Main"},
        {".class", "put java before the name of its class, as in: tetro stress -- java Main"},
        {".c", compile},
        {".cc", compile},
        {".cpp", compile},
        {".cxx", compile},
        {".go", compile},
        {".rs", compile},
    };
    struct stat status;
    if (error_number != ENOENT && error_number != EACCES && error_number != ENOEXEC) {
        return NULL;
    }
    if (stat(program, &status) != 0 || !S_ISREG(status.st_mode)) {
        return strchr(program, ' ') ? "there is no shell: give each word as an argument of its own"
                                    : NULL;
    }
    const char *const extension = strrchr(program, '.');
    for (size_t i = 0; extension && i < COUNT_OF(sources); i++) {
        if (strcasecmp(extension, sources[i].extension) == 0) {
            return sources[i].advice;
        }
    }
    if (!strchr(program, '/') && access(program, X_OK) == 0) {
        return "a program in this folder needs ./ before its name";
    }
    return "if that is a script, put its interpreter before it; if it is source code, compile it";
}

/* ---- Ending ---- */

int child_stop(Child *child) {
    /* The leader may have moved to another group. */
    (void)kill(child->pid, SIGKILL);
    (void)kill(-child->pid, SIGKILL);
    /* Reap the leader, and then the rest of its group. A process that runs as another user cannot
     * be killed, so give up after five seconds. */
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

/* The offset alone would miss a program that maps its input, or that opens /dev/stdin, which on
 * Linux has an offset of its own. */
bool child_has_read_input(const Child *child) {
    struct stat status;
    const bool was_accessed = fstat(child->input, &status) == 0 && status.st_mtime == LONG_AGO &&
                              status.st_atime != LONG_AGO;
    return was_accessed || lseek(child->input, 0, SEEK_CUR) > 0;
}

void child_close(Child *child) {
    close_once(&child->input);
    close_once(&child->output);
    close_once(&child->errors);
}
