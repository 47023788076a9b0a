/* The entry point of the tool. It prepares the process, and runs the command that was named. */
#include "tool/commands/commands.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <fcntl.h>
#include <unistd.h>

static int (*const run_command[COMMAND_COUNT])(const Options *options) = {
    [SOLVE] = solve_command,       [SHOW] = show_command,       [VERIFY] = verify_command,
    [VALIDATE] = validate_command, [CHECK] = check_command,     [GEN] = gen_command,
    [STRESS] = stress_command,     [PACKAGE] = package_command, [BENCH] = bench_command,
    [WORKER] = worker_command};

/* If a standard stream is closed, the next file to be opened would get its number. So /dev/null is
 * opened there, in the wrong direction, so that using the stream still fails. */
static void occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    /* With these ignored, a failed write returns an error, so the run can clean up and report. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catch_ending_signals();
    system_share_one_heap();

    Options options;
    Fault fault;
    if (!parse_options(argc, argv, &options, &fault)) {
        return usage_error(&options, fault.message);
    }
    if (options.help || options.version) {
        return help_command(&options);
    }
    return run_command[options.command](&options);
}
