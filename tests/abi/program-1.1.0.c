/* A program as it was written for release 1.1.0, against that release's header. It uses every call,
 * flag and field that the release added. Neither file may change. */
#include "tetro-1.1.0.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A library that read past the structs of this release would find rubbish. */
#define FENCED(type, initial)                                                                      \
    struct {                                                                                       \
        type value;                                                                                \
        int64_t rubbish[4];                                                                        \
    } fenced = {initial, {-1, -1, -1, -1}}

static tetro_input text_input(const char *text) {
    return (tetro_input){.data = text, .size = strlen(text)};
}

static ptrdiff_t read_byte(void *context, void *buffer, size_t capacity, int may_wait) {
    const char **const text = context;
    (void)capacity, (void)may_wait;
    if (**text == '\0') {
        return 0;
    }
    memcpy(buffer, (*text)++, 1);
    return 1;
}

static int print_event(void *context, const tetro_event *event) {
    if (event->kind == TETRO_EVENT_RESULT) {
        tetro_result again;
        const tetro_status status = tetro_solve_grid(context, event->view, &again);
        printf("table %" PRIu64 "x%" PRIu64 " %" PRId64 " %s; its view: %d %" PRId64 "\n",
               event->rows, event->cols, event->result.sum,
               tetro_orientation_name(tetro_orientation_of(&event->result)), (int)status,
               again.sum);
    } else if (event->kind == TETRO_EVENT_WARNING) {
        printf("warning\n");
    }
    return 0;
}

static void solve_table(tetro_solver *for_views, const char *text, uint32_t skip_flags) {
    FENCED(tetro_options, TETRO_OPTIONS_INIT);
    fenced.value.flags = TETRO_FIND_PLACE | TETRO_WHOLE_GRIDS | skip_flags;
    fenced.value.layout = TETRO_LAYOUT_BARE;
    fenced.value.skip_lines = skip_flags != 0;
    fenced.value.skip_cols = skip_flags != 0;
    tetro_solver *solver = NULL;
    if (tetro_solver_new(&fenced.value, &solver) == TETRO_OK) {
        printf("%d\n", (int)tetro_solve_buffer(solver, text, strlen(text), print_event, for_views));
    }
    tetro_solver_free(solver);
}

static void solve_arrays(tetro_solver *solver) {
    const double cells[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12.5};
    tetro_grid grid = tetro_dense_grid(cells, TETRO_FLOAT64, 2, 2);
    int64_t sums[3] = {0};
    tetro_status status = tetro_solve_stack(solver, &grid, 3, 4 * sizeof cells[0], sums);
    printf("stack %d %" PRId64 " %" PRId64 "; grid %" PRIu64 " failed\n", (int)status, sums[0],
           sums[1], tetro_solver_error(solver)->grid);

    const uint8_t truths[] = {0, 7, 1};
    grid = (tetro_grid){truths, 2, 3, 0, 1, TETRO_BOOL, TETRO_GRID_OVERLAPPING};
    tetro_result results[TETRO_ORIENTATIONS];
    status = tetro_solve_orientations(solver, &grid, results);
    printf("orientations %d:", (int)status);
    for (int index = 0; index < TETRO_ORIENTATIONS; index++) {
        printf(" %s=%" PRId64, tetro_orientation_name(index), results[index].sum);
    }
    printf("\n");
}

static void validate(tetro_solver *solver, const char *text, uint32_t flags) {
    FENCED(tetro_limits, TETRO_LIMITS_INIT);
    fenced.value.flags = flags;
    fenced.value.min_side = 2;
    const tetro_input input = {.read = read_byte, .context = (void *)&text};
    uint64_t shape[2] = {0};
    if (tetro_validate(solver, &input, &fenced.value, shape) == TETRO_OK) {
        printf("valid %" PRIu64 "x%" PRIu64 "\n", shape[0], shape[1]);
    } else {
        const tetro_error *const error = tetro_solver_error(solver);
        printf("invalid at %" PRIu64 ":%" PRIu64 "\n", error->line, error->column);
    }
}

static void check(tetro_solver *solver, const char *output, const char *answer, uint32_t flags) {
    FENCED(tetro_check_options, TETRO_CHECK_OPTIONS_INIT);
    fenced.value.flags = flags;
    fenced.value.rules = flags ? TETRO_RULES_KATTIS : TETRO_RULES_TESTLIB;
    fenced.value.absolute_tolerance = flags & TETRO_CHECK_FLOATS ? 0.5 : 0;
    const tetro_input parts[] = {text_input("1 4\n1 2 3 4\n"), text_input(output),
                                 text_input(answer)};
    const tetro_verdict *verdict = NULL;
    if (tetro_check(solver, &parts[0], &parts[1], &parts[2], &fenced.value, &verdict) == TETRO_OK) {
        printf("outcome %d, culprit %d; %s the sum\n", (int)verdict->outcome, (int)verdict->culprit,
               strstr(verdict->message, "10") ? "names" : "omits");
    }
}

static void read_answers(const char *text) {
    const tetro_input input = text_input(text);
    tetro_answers *answers = NULL;
    const tetro_answer *answer = NULL;
    if (tetro_answers_new(&input, &answers) != TETRO_OK) {
        return;
    }
    while (tetro_answers_next(answers, &answer) == TETRO_OK && answer) {
        printf("answer %" PRId64 ", label %" PRId64 ", at %" PRIu64 ":%" PRIu64 "\n", answer->value,
               answer->label, answer->line, answer->column);
    }
    printf("fault on line %" PRIu64 "\n", tetro_answers_error(answers)->line);
    tetro_answers_free(answers);
}

int main(void) {
    tetro_solver *solver = NULL;
    if (tetro_solver_new(NULL, &solver) != TETRO_OK) {
        return 1;
    }
    printf("%" PRIu32 " %s\n", tetro_solver_threads(solver), tetro_isa_name(TETRO_ISA_AVX512));
    solve_table(solver, "99,99,99\n99,1,2\n99,3,4\n", TETRO_SKIP_LINES | TETRO_SKIP_COLS);
    solve_table(solver, "0,1,2,3\n5,9,9,1\n9,9,2,1\n7,1,2,1\n", 0);
    solve_arrays(solver);
    validate(solver, "2 3\r\n1 2 3\r\n4 5 6\r\n", TETRO_LIMITS_CRLF);
    validate(solver, "2 2\n1 2\n3 04\n", 0);
    check(solver, "9\n", "10\n", 0);
    check(solver, "ten\n", "10\n", 0);
    check(solver, "10\n", "11\n", 0);
    check(solver, "9\n", "10\n", TETRO_CHECK_DISCREET);
    check(solver, " 10\n", "10\n", TETRO_CHECK_SPACES);
    check(solver, "10.25\n", "10\n", TETRO_CHECK_FLOATS);
    read_answers("19\nCase #2: 20\nseven\n");
    tetro_solver_free(solver);
    return 0;
}
