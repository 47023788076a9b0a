#include "tool/commands/commands.h"
#include "tool/io/messages.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"
#include "tool/table.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

int usage_error(const Options *options, const char *cause) {
    const bool checking = options->command == CHECK;
    const char *const command = options->command_named ? commands[options->command].name : "";
    say_plainly("%s %s\nTry 'tetro %s%s--help'.", checking ? "FAIL" : "tetro:", cause, command,
                command[0] ? " " : "");
    return checking ? TETRO_JURY_FAULT : EXIT_USAGE;
}

/* If a standard stream is closed, the next file opened would take its place. What stands in for
 * it is opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    /* A write that fails then says why, and the run ends in order. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catch_ending_signals();
    system_share_one_heap();

    Options options;
    Fault fault;
    if (!parse_options(argc, argv, &options, &fault)) {
        return usage_error(&options, fault.message);
    }
    if (options.help) {
        return help_command(&options);
    }
    return options.version ? version_command(&options) : commands[options.command].run(&options);
}
