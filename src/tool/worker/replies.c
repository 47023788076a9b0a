/* Carries out each of the worker's requests, and writes its reply as JSON. */
#include "tool/worker/worker.h"

#include "tool/jobs/job.h"

#include <inttypes.h>

/* A solver is made when a request first needs it. `solve` has its own, because only it may have
 * TETRO_KEEP_GOING. */
typedef struct {
    const Options *options;
    Output *output;
    tetro_solver *batch_solver;
    tetro_solver *judging_solver;
} Server;

static void free_solvers(Server *server) {
    tetro_solver_free(server->batch_solver);
    tetro_solver_free(server->judging_solver);
    server->batch_solver = server->judging_solver = NULL;
}

/* ---- Keys ---- */

static void print_status(Output *output, const char *status) {
    output_printf(output, "\"status\":\"%s\"", status);
}

/* Prints the status "ok" if nothing failed, and otherwise `bad_status` with the cause. */
static void print_outcome(Output *output, const char *bad_status, const Failure *failure) {
    if (!has_failed(failure)) {
        print_status(output, "ok");
        return;
    }
    print_status(output, bad_status);
    output_json_member(output, "error", failure->fault.message);
    print_position(output, ",\"grid\":", failure->grid);
    print_position(output, ",\"line\":", failure->fault.line);
    print_position(output, ",\"column\":", failure->fault.column);
}

static void print_refusal(Output *output, const char *cause) {
    print_status(output, "refused");
    output_json_member(output, "error", cause);
}

/* ---- solve ---- */

/* A reply can be many times the size of its request. So its records are written as they come, and
 * its status last. */
typedef struct {
    Output *output;
    bool keep_going;
    uint64_t records;
    uint64_t warnings;
    uint64_t printed_warnings;
} Results;

static int print_record(void *context, const tetro_event *event) {
    Results *const results = context;
    Output *const output = results->output;
    const bool solved = event->kind == TETRO_EVENT_RESULT;
    results->warnings += event->kind == TETRO_EVENT_WARNING;
    if (!solved && !(event->kind == TETRO_EVENT_ERROR && results->keep_going)) {
        return 0;
    }
    output_text(output, results->records++ == 0 ? "\"results\":[{" : ",{");
    if (solved) {
        print_result_fields(output, event);
    } else {
        output_printf(output, "\"grid\":%" PRIu64, event->error->grid);
        print_position(output, ",\"line\":", event->line);
        output_json_member(output, "error", event->error->message);
    }
    output_text(output, "}");
    return output->error;
}

static int print_warning(void *context, const tetro_event *event) {
    Results *const results = context;
    if (event->kind == TETRO_EVENT_WARNING) {
        output_text(results->output, results->printed_warnings++ ? "," : "");
        output_json_string(results->output, event->error->message);
    }
    return results->printed_warnings == results->warnings || results->output->error;
}

/* Each reply_ function prints a status and returns TETRO_OK, or returns why it could not. */
static tetro_status reply_to_solve(const Server *server, const tetro_input *batch) {
    Output *const output = server->output;
    tetro_solver *const solver = server->batch_solver;
    Results results = {output, .keep_going = server->options->keep_going};
    tetro_status status =
        tetro_solve_buffer(solver, batch->data, batch->size, print_record, &results);
    output_text(output, results.records > 0 ? "]," : "");
    if (status != TETRO_OK && status != TETRO_BAD_DATA) {
        return status;
    }
    output_text(output, results.records > 0 ? "" : "\"results\":[],");
    const Failure first = failure_from_error(NULL, status, tetro_solver_error(solver));
    /* Warnings arrive among the results, but are printed after them. Keeping them could take any
     * amount of memory, so the rare batch that has some is solved again, up to its last warning. */
    if (results.warnings > 0) {
        output_text(output, "\"warnings\":[");
        status = tetro_solve_buffer(solver, batch->data, batch->size, print_warning, &results);
        output_text(output, "],");
    }
    if (results.printed_warnings < results.warnings) {
        return status;
    }
    print_outcome(output, "error", &first);
    return TETRO_OK;
}

/* ---- validate, check and compare ---- */

static tetro_status reply_to_validate(const Server *server, const tetro_input *test) {
    const tetro_limits limits = validator_limits(server->options);
    uint64_t shape[2] = {0};
    const tetro_status status = tetro_validate(server->judging_solver, test, &limits, shape);
    if (status != TETRO_OK && status != TETRO_BAD_DATA) {
        return status;
    }
    Failure failure = failure_from_error(NULL, status, tetro_solver_error(server->judging_solver));
    failure.grid = 0; /* a test is one grid */
    print_outcome(server->output, "invalid", &failure);
    if (status == TETRO_OK) {
        output_printf(server->output, ",\"rows\":%" PRIu64 ",\"cols\":%" PRIu64, shape[0],
                      shape[1]);
    }
    return TETRO_OK;
}

static void print_verdict(Output *output, const tetro_verdict *verdict) {
    static const char *const outcomes[] = {[TETRO_ACCEPTED] = "accepted",
                                           [TETRO_WRONG_ANSWER] = "wrong_answer",
                                           [TETRO_WRONG_FORMAT] = "wrong_format",
                                           [TETRO_JURY_FAULT] = "jury_fault"};
    /* The contestant is not told where in the jury's files a fault is. */
    Failure message = {.grid = verdict->grid};
    fault_at(&message.fault, 0, 0, "%s", verdict->message);
    const Failure detail = failure_from_verdict(verdict, "input", "answer");
    print_status(output, outcomes[verdict->outcome]);
    output_json_member(output, "message", describe_failure(&message).text);
    output_json_member(output, "detail", describe_failure(&detail).text);
}

static tetro_status reply_with_verdict(const Server *server, const Request *request) {
    /* With no jury's answer and very many tiny grids, the checker may read all that is held of a
     * truncated output. It must not accept that, since the rest was never seen. */
    static const char cause[] = "the output is over 64 MiB longer than the input";
    static const tetro_verdict too_long = {TETRO_WRONG_ANSWER, .message = cause, .detail = cause};
    tetro_check_options rules = TETRO_CHECK_OPTIONS_INIT;
    if (server->options->protocol == PROTOCOL_KATTIS) {
        rules.rules = TETRO_RULES_KATTIS;
    }
    const tetro_input *const parts = request->parts;
    const tetro_verdict *verdict = NULL;
    const tetro_status status =
        request->verb == VERB_COMPARE
            ? tetro_compare(server->judging_solver, &parts[0], &parts[1], &rules, &verdict)
            : tetro_check(server->judging_solver, &parts[0], &parts[1],
                          request->part_count == 3 ? &parts[2] : NULL, &rules, &verdict);
    if (status == TETRO_OK) {
        const bool unproven = request->output_truncated && verdict->outcome == TETRO_ACCEPTED;
        print_verdict(server->output, unproven ? &too_long : verdict);
    }
    return status;
}

/* ---- Any request ---- */

static tetro_status carry_out(Server *server, const Request *request) {
    tetro_options chosen = server->options->solver;
    tetro_solver **solver = &server->judging_solver;
    if (request->verb == VERB_SOLVE) {
        chosen.flags |= TETRO_FIND_PLACE | (server->options->keep_going ? TETRO_KEEP_GOING : 0);
        solver = &server->batch_solver;
    }
    const tetro_status status = *solver ? TETRO_OK : tetro_solver_new(&chosen, solver);
    if (status != TETRO_OK) {
        return status;
    }
    switch (request->verb) {
    case VERB_SOLVE: return reply_to_solve(server, request->parts);
    case VERB_VALIDATE: return reply_to_validate(server, request->parts);
    default: return reply_with_verdict(server, request);
    }
}

static void reply(Server *server, const Request *request) {
    const tetro_status status = carry_out(server, request);
    if (status != TETRO_OK) {
        print_refusal(server->output, tetro_status_text(status));
    }
    /* A solver's buffers never shrink, so only freeing the solver gives their memory back. */
    if (status != TETRO_OK || request->size > LARGEST_USUAL_REQUEST) {
        free_solvers(server);
    }
}

Arrival serve_requests(const Options *options, RequestReader *reader, Output *output,
                       Fault *fault) {
    Server server = {options, output, NULL, NULL};
    Arrival arrival = REQUEST_READY;
    while ((arrival == REQUEST_READY || arrival == REQUEST_REFUSED) && !output->error) {
        Request request;
        arrival = requests_next(reader, &request, fault);
        if (arrival != REQUEST_READY && arrival != REQUEST_REFUSED && arrival != REQUEST_UNFRAMED) {
            break;
        }
        output_text(output, "{");
        if (arrival == REQUEST_READY) {
            reply(&server, &request);
        } else {
            print_refusal(output, fault->message);
        }
        output_text(output, "}\n");
        output_flush(output);
    }
    free_solvers(&server);
    return arrival;
}
