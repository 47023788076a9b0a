/* `tetro worker`: connects standard input and output to the request loop in tool/worker. */
#include "tool/worker/worker.h"
#include "tool/commands/commands.h"
#include "tool/io/input_file.h"

static ExitCode serve(const Options *options, InputFile *input, Output *output) {
    RequestReader reader;
    if (!requests_open(&reader, input_read, input)) {
        return complain_of_status(TETRO_NO_MEMORY);
    }
    if (!options->quiet) {
        say_if_terminal(input->fd);
    }
    Fault fault;
    const Arrival last = serve_requests(options, &reader, output, &fault);
    requests_close(&reader);
    if (last == REQUEST_UNFRAMED || last == REQUEST_CUT_SHORT) {
        say("%s", fault.message);
        return last == REQUEST_UNFRAMED ? EXIT_USAGE : EXIT_BAD_DATA;
    }
    return last == REQUESTS_UNREADABLE ? complain(&input->failure) : EXIT_OK;
}

int worker_command(const Options *options) {
    if (options->path_count > 0) {
        return usage_error(options, "worker takes no path; its requests come on standard input");
    }
    /* Otherwise the worker would read its own replies. */
    if (same_file(id_of_output(NULL), id_of_input("-"))) {
        return usage_error(options, "standard input and standard output are the same file");
    }
    system_keep_large_blocks_apart();
    static Output output; /* too large for a small stack */
    InputFile input;
    output_open(&output, NULL);
    const ExitCode served = input_open(&input, "-", ANY_FILE) ? serve(options, &input, &output)
                                                              : complain(&input.failure);
    input_close(&input);
    const ExitCode closed = output_close(&output, true);
    return MAX(served, closed);
}
