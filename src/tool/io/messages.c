/* Turns failures into one-line messages, and writes those to standard error. */
#include "tool/io/messages.h"

#include "lib/core/text.h"
#include "tool/io/signals.h"
#include "tool/io/system.h"
#include "tool/io/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Failure failure_from_error(const char *path, tetro_status status, const tetro_error *error) {
    if (status == TETRO_OK) {
        return (Failure){.path = path};
    }
    Failure failure = {.path = path, .grid = error->grid};
    fault_at(&failure.fault, error->line, error->column, "%s", error->message);
    failure.fault.status = status;
    return failure;
}

Failure failure_from_errno(const char *path, const char *action, int error_number) {
    if (error_number == ENOMEM) {
        return failure_of_no_memory(path);
    }
    Failure failure = {.path = path};
    fault_at(&failure.fault, 0, 0, "cannot %s: %s", action, strerror(error_number));
    failure.fault.status = TETRO_READ_FAILED;
    return failure;
}

Failure failure_of_no_memory(const char *path) {
    Failure failure = {.path = path};
    fault_of(&failure.fault, TETRO_NO_MEMORY);
    return failure;
}

Failure failure_from_verdict(const tetro_verdict *verdict, const char *input, const char *answer) {
    Failure failure = {.grid = verdict->grid};
    if (verdict->outcome == TETRO_JURY_FAULT) {
        failure.path = verdict->culprit == TETRO_ROLE_INPUT ? input : answer;
    }
    fault_at(&failure.fault, verdict->line, verdict->column, "%s", verdict->detail);
    return failure;
}

ExitCode exit_code_of(const Failure *failure) {
    switch (failure->fault.status) {
    case TETRO_OK: return EXIT_OK;
    case TETRO_BAD_DATA: return EXIT_BAD_DATA;
    default: return EXIT_SYSTEM;
    }
}

Description describe_path(const char *path) {
    enum { ROOM_FOR_A_CAUSE = 512 }; /* describe_failure appends a position and a message. */
    Description description;
    const size_t size = strlen(path);
    size_t length = 0;
    for (size_t at = 0; at < size && length < sizeof description.text - ROOM_FOR_A_CAUSE;) {
        if (path[at] >= ' ' && path[at] <= '~') {
            description.text[length++] = path[at++];
            continue;
        }
        at += escape_character((const uint8_t *)path + at, size - at, description.text + length);
        length += strlen(description.text + length);
    }
    description.text[length] = '\0';
    return description;
}

Description describe_failure(const Failure *failure) {
    const Fault *const fault = &failure->fault;
    const Words position =
        fault->line ? words_of(":%" PRIu64 ":%" PRIu64, fault->line, fault->column) : (Words){""};
    const Words grid = failure->grid ? words_of("grid %" PRIu64 ": ", failure->grid) : (Words){""};
    Description description = describe_path(failure->path ? failure->path : "");
    const size_t length = strlen(description.text);
    snprintf(description.text + length, sizeof description.text - length, "%s%s%s%s", position.text,
             failure->path ? ": " : "", grid.text, fault->message);
    return description;
}

/* The C library's `stderr` drops what a non-blocking descriptor does not take at once. */
void say_plainly(const char *format, ...) {
    char line[2 * sizeof(Description)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const size_t length = strlen(line);
    line[length] = '\n';
    halt_if_ending();
    progress_hide();
    write_all(STDERR_FILENO, line, length + 1);
}

void say_if_terminal(int fd) {
    if (isatty(fd)) {
        say("reading from the terminal, until Ctrl-D; for help, run 'tetro --help'");
    }
}

ExitCode complain(const Failure *failure) {
    say("%s", describe_failure(failure).text);
    return exit_code_of(failure);
}

ExitCode complain_of_errno(const char *path, const char *action, int error_number) {
    const Failure failure = failure_from_errno(path, action, error_number);
    return complain(&failure);
}

ExitCode complain_of_status(tetro_status status) {
    say("%s", tetro_status_text(status));
    return EXIT_SYSTEM;
}
