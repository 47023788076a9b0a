/* The calls that help a program explain what a solver did: the best placement of each orientation,
 * views of whole grids, and the number of threads. */
#include "support.h"

static tetro_result best_by_trial(TestGrid grid, uint32_t orientation) {
    const Orientation *const piece = &orientations[orientation];
    tetro_result best = {0};
    for (uint32_t row = 0; row + box_height(piece) <= grid.rows; row++) {
        for (uint32_t col = (uint32_t)-piece->leftmost;
             col + (uint32_t)piece->rightmost < grid.cols; col++) {
            tetro_result tried = placement_result(&(Placement){0, row, col, orientation});
            for (size_t i = 0; i < 4; i++) {
                tried.sum += grid.cells[tried.cells[i].row * grid.cols + tried.cells[i].col];
            }
            best = !best.piece || tried.sum > best.sum ? tried : best;
        }
    }
    return best;
}

TEST(api_finds_the_best_of_each_orientation) {
    static const char names[] = "I1I2O1T1T2T3T4S1S2Z1Z2L1L2L3L4J1J2J3J4";
    tetro_solver *const solver = solver_for(&(Way){0});
    tetro_result results[TETRO_ORIENTATIONS];
    for (size_t round = 0; round < 60; round++) {
        const size_t rows = draw_size(1, 6);
        const size_t cols = draw_size((rows + 3) / rows, 6);
        const int32_t greatest = draw(0, 1) ? 1 : INT32_MAX;
        const TestGrid grid = random_grid(rows, cols, -greatest - 1, greatest);
        const tetro_grid view = tetro_dense_grid(grid.cells, TETRO_INT32, rows, cols);
        CHECK(tetro_solve_orientations(solver, &view, results) == TETRO_OK);
        for (int index = 0; index < TETRO_ORIENTATIONS; index++) {
            const tetro_result *const found = &results[index];
            const tetro_result best = best_by_trial(grid, orientations_by_name[index]);
            CHECK(strncmp(tetro_orientation_name(index), &names[2 * (size_t)index], 2) == 0);
            CHECK(found->sum == best.sum && found->piece == best.piece);
            CHECK(memcmp(found->cells, best.cells, sizeof best.cells) == 0);
            CHECK(tetro_orientation_of(found) == (best.piece ? index : -1));
        }
    }
    CHECK(!tetro_orientation_name(-1) && !tetro_orientation_name(TETRO_ORIENTATIONS));
    CHECK(tetro_orientation_of(NULL) == -1);

    const tetro_grid bad = tetro_dense_grid((const float[]){1, 2, 0.5F, 4}, TETRO_FLOAT32, 2, 2);
    CHECK(tetro_solve_orientations(NULL, &bad, results) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_orientations(solver, NULL, results) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_orientations(solver, &bad, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_orientations(solver, &bad, results) == TETRO_BAD_DATA);
    CHECK_CONTAINS(tetro_solver_error(solver)->message, "row 2, cell 1 is not a whole number");
    tetro_solver_free(solver);
}

static int write_view(void *context, const tetro_event *event) {
    if (event->kind != TETRO_EVENT_RESULT || !event->view) {
        return 0;
    }
    const Grid view = grid_of_view(event->view);
    const TestGrid copy = random_grid((size_t)view.rows, (size_t)view.cols, 0, 0);
    for (size_t row = 0; row < copy.rows; row++) {
        for (size_t col = 0; col < copy.cols; col++) {
            const int64_t cell = grid_cell(&view, row, col);
            CHECK(cell != INT64_MAX);
            copy.cells[row * copy.cols + col] = (int32_t)cell;
        }
    }
    write_grid(context, copy);
    return 0;
}

/* Written out again, the views must give back the input. */
TEST(api_gets_whole_grids_however_the_input_is_cut) {
    static Text input;
    static Text views;
    text_clear(&input);
    for (size_t i = 0; i < 40; i++) {
        const size_t rows = draw(0, 3) ? 4 : draw_size(1, 60);
        const int32_t least = draw(0, 3) ? 0 : INT32_MIN;
        write_grid(&input, random_grid(rows, draw_size(4, 5), least, 999));
    }
    static const size_t chunk_sizes[] = {0, 1, 50, 700};
    FOR_EACH_ISA(isa) {
        for (size_t i = 0; i < COUNT_OF(chunk_sizes); i++) {
            const Way way = {{.flags = TETRO_WHOLE_GRIDS, .threads = 2, .isa = (int32_t)isa},
                             .chunk_bytes = chunk_sizes[i]};
            tetro_solver *const solver = solver_for(&way);
            text_clear(&views);
            CHECK(tetro_solve_buffer(solver, input.bytes, input.size, write_view, &views) ==
                  TETRO_OK);
            CHECK_TEXT(views.bytes, input.bytes);
            tetro_solver_free(solver);
        }
    }
    CHECK(threads_started() == 0);

    tetro_solver *const plain = solver_for(&(Way){0});
    text_clear(&views);
    CHECK(tetro_solve_buffer(plain, input.bytes, input.size, write_view, &views) == TETRO_OK);
    CHECK_TEXT(views.bytes, "");
    tetro_solver_free(plain);
}

static uint32_t threads_given(uint32_t asked) {
    tetro_solver *solver = NULL;
    CHECK(tetro_solver_new(&(tetro_options){.threads = asked}, &solver) == TETRO_OK);
    const uint32_t threads = tetro_solver_threads(solver);
    tetro_solver_free(solver);
    return threads;
}

TEST(api_solver_has_no_more_threads_than_cpus) {
    const uint32_t cpus = threads_given(TETRO_ALL_CPUS);
    CHECK(cpus >= 1 && cpus <= 64);
    CHECK(threads_given(0) == 1 && threads_given(1) == 1 && tetro_solver_threads(NULL) == 1);
    CHECK(threads_given(2) == MIN(cpus, 2) && threads_given(1000) == cpus);
}
