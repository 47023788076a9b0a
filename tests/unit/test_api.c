/* What tetro.h promises: the layout of its structs, checks of arguments, and arrays of grids. */
#include "support.h"

/* The offsets are those of 64-bit systems. */
#define PINNED(type, field, offset) CHECK(sizeof(void *) < 8 || offsetof(type, field) == (offset))

/* Programs that are already compiled rely on every number here. */
TEST(api_layouts_and_values_are_pinned) {
    PINNED(tetro_error, grid, 0);
    PINNED(tetro_error, line, 8);
    PINNED(tetro_error, column, 16);
    PINNED(tetro_error, message, 24);
    PINNED(tetro_options, size, 0);
    PINNED(tetro_options, flags, 4);
    PINNED(tetro_options, threads, 8);
    PINNED(tetro_options, isa, 12);
    PINNED(tetro_options, engine, 16);
    PINNED(tetro_options, layout, 20);
    PINNED(tetro_grid, data, 0);
    PINNED(tetro_grid, rows, 8);
    PINNED(tetro_grid, cols, 16);
    PINNED(tetro_grid, row_stride, 24);
    PINNED(tetro_grid, col_stride, 32);
    PINNED(tetro_grid, type, 40);
    PINNED(tetro_grid, flags, 44);
    PINNED(tetro_cell, row, 0);
    PINNED(tetro_cell, col, 4);
    PINNED(tetro_result, sum, 0);
    PINNED(tetro_result, cells, 8);
    PINNED(tetro_result, piece, 40);
    PINNED(tetro_event, kind, 0);
    PINNED(tetro_event, grid, 8);
    PINNED(tetro_event, line, 16);
    PINNED(tetro_event, rows, 24);
    PINNED(tetro_event, cols, 32);
    PINNED(tetro_event, result, 40);
    PINNED(tetro_event, answer, 88);
    PINNED(tetro_event, offset, 96);
    PINNED(tetro_event, error, 104);
    CHECK(sizeof(void *) < 8 || (sizeof(tetro_grid) == 48 && sizeof(tetro_result) == 48));

    CHECK(TETRO_OK == 0);
    CHECK(TETRO_BAD_DATA == 1);
    CHECK(TETRO_BAD_ARGUMENT == 2);
    CHECK(TETRO_UNSUPPORTED == 3);
    CHECK(TETRO_NO_MEMORY == 4);
    CHECK(TETRO_READ_FAILED == 5);
    CHECK(TETRO_CANCELLED == 6);
    CHECK(TETRO_ISA_AUTO == 0);
    CHECK(TETRO_ISA_SCALAR == 1);
    CHECK(TETRO_ISA_SSE4 == 2);
    CHECK(TETRO_ISA_AVX2 == 3);
    CHECK(TETRO_ISA_NEON == 4);
    CHECK(TETRO_ISA_AVX512 == 5);
    CHECK(TETRO_ENGINE_SIMD == 0);
    CHECK(TETRO_ENGINE_TRANSFORM == 1);
    CHECK(TETRO_ENGINE_DFS == 2);
    CHECK(TETRO_LAYOUT_ROWS == 0);
    CHECK(TETRO_LAYOUT_TOKENS == 1);
    CHECK(TETRO_LAYOUT_BARE == 2);
    CHECK(TETRO_FIND_PLACE == 1);
    CHECK(TETRO_KEEP_GOING == 2);
    CHECK(TETRO_ALL_CPUS == UINT32_MAX);
    CHECK(TETRO_INT8 == 1);
    CHECK(TETRO_UINT8 == 2);
    CHECK(TETRO_INT16 == 3);
    CHECK(TETRO_UINT16 == 4);
    CHECK(TETRO_INT32 == 5);
    CHECK(TETRO_UINT32 == 6);
    CHECK(TETRO_INT64 == 7);
    CHECK(TETRO_UINT64 == 8);
    CHECK(TETRO_GRID_SWAPPED == 1);
    CHECK(TETRO_GRID_OVERLAPPING == 2);
    CHECK(TETRO_EVENT_RESULT == 1);
    CHECK(TETRO_EVENT_ERROR == 2);
    CHECK(TETRO_EVENT_NOTE == 3);
    CHECK(TETRO_EVENT_ANSWER == 4);
    CHECK(TETRO_EVENT_PROGRESS == 5);
    CHECK(TETRO_READ_ERROR == -1);
    CHECK(TETRO_READ_AGAIN == -2);
}

static tetro_status try_options(const void *options) {
    tetro_solver *solver = NULL;
    const tetro_status status = tetro_solver_new(options, &solver);
    CHECK((status == TETRO_OK) == (solver != NULL));
    tetro_solver_free(solver);
    return status;
}

TEST(api_checks_options) {
    static const struct {
        const char *name;
        tetro_options options;
        tetro_status status;
    } cases[] = {
        {"all zero", {0}, TETRO_OK},
        {"all CPUs", {.threads = TETRO_ALL_CPUS}, TETRO_OK},
        {"very many threads", {.threads = 1000000}, TETRO_OK},
        {"a size that is too small", {.size = 8}, TETRO_BAD_ARGUMENT},
        {"an unknown flag", {.flags = 4}, TETRO_BAD_ARGUMENT},
        {"a negative instruction set", {.isa = -1}, TETRO_BAD_ARGUMENT},
        {"a later release's instruction set", {.isa = 99}, TETRO_UNSUPPORTED},
        {"an unknown engine", {.engine = 3}, TETRO_BAD_ARGUMENT},
        {"an unknown layout", {.layout = -1}, TETRO_BAD_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(try_options(&cases[i].options) == cases[i].status, "%s", cases[i].name);
    }
    CHECK(try_options(NULL) == TETRO_OK);
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        CHECK(try_options(&(tetro_options){.isa = (int32_t)isa}) ==
              (tetro_isa_available(isa) ? TETRO_OK : TETRO_UNSUPPORTED));
    }
    CHECK(tetro_solver_new(NULL, NULL) == TETRO_BAD_ARGUMENT);

    uint32_t from_a_later_release[8] = {sizeof from_a_later_release};
    CHECK(try_options(from_a_later_release) == TETRO_OK);
    from_a_later_release[7] = 1;
    CHECK(try_options(from_a_later_release) == TETRO_BAD_ARGUMENT);
}

TEST(api_checks_grids) {
    const uint32_t cells[] = {1, 2, 3, 0x80000000};
    const struct {
        const char *name;
        tetro_grid grid;
        tetro_status status;
        const char *cause;
    } cases[] = {
        {"three cells", tetro_dense_grid(cells, TETRO_INT32, 1, 3), TETRO_BAD_DATA, "too small"},
        {"huge cols", tetro_dense_grid(cells, TETRO_INT32, 4, UINT64_MAX), TETRO_BAD_DATA, "limit"},
        {"huge rows", tetro_dense_grid(cells, TETRO_INT32, UINT64_MAX, 4), TETRO_BAD_DATA, "limit"},
        {"huge cell", tetro_dense_grid(cells, TETRO_UINT32, 2, 2), TETRO_BAD_DATA, "row 2, cell 2"},
        {"huge cell, one row",
         {cells, 1, 4, 0, 4, TETRO_UINT32, 0},
         TETRO_BAD_DATA,
         "row 1, cell 4"},
        {"no data", tetro_dense_grid(NULL, TETRO_INT32, 2, 2), TETRO_BAD_ARGUMENT, "null"},
        {"no type", tetro_dense_grid(cells, (tetro_type)0, 2, 2), TETRO_BAD_ARGUMENT, "type"},
        {"unknown flag", {cells, 2, 2, 4, 2, TETRO_UINT16, 0x100}, TETRO_BAD_ARGUMENT, "flag"},
        {"no strides", {cells, 2, 2, .type = TETRO_INT32}, TETRO_BAD_ARGUMENT, "stride"},
        {"strides in cells", {cells, 2, 2, 2, 1, TETRO_INT32, 0}, TETRO_BAD_ARGUMENT, "stride"},
        {"equal strides", {cells, 2, 2, 4, 4, TETRO_INT32, 0}, TETRO_BAD_ARGUMENT, "stride"},
        {"short step back", {cells, 4, 1, -3, 0, TETRO_INT32, 0}, TETRO_BAD_ARGUMENT, "stride"},
    };
    tetro_solver *const solver = solver_for(&(Way){0});
    tetro_result result;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(tetro_solve_grid(solver, &cases[i].grid, &result) == cases[i].status, "%s",
                   cases[i].name);
        CHECK_CONTAINS(tetro_solver_error(solver)->message, cases[i].cause);
    }

    const tetro_grid repeated = {cells, 9, 3, 0, 4, TETRO_INT32, TETRO_GRID_OVERLAPPING};
    CHECK(tetro_solve_grid(NULL, &repeated, &result) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_grid(solver, &repeated, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_buffer(solver, "", 0, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_solve_grids(solver, NULL, 0, NULL) == TETRO_OK);
    CHECK(tetro_solve_grid(solver, &repeated, &result) == TETRO_OK && result.sum == 12);
    CHECK_TEXT(tetro_solver_error(solver)->message, "");
    tetro_solver_free(solver);
}

TEST(api_solves_arrays_of_grids_up_to_the_first_bad_one) {
    enum { COUNT = 40, COLS = 9, BAD = 31 };
    const TestGrid all = random_grid(400, COLS, 0, 3);
    tetro_grid grids[COUNT];
    tetro_result expected[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const TestGrid part = {draw_size(1, i % 5 ? 6 : 200), COLS, all.cells + i * COLS};
        grids[i] = tetro_dense_grid(part.cells, TETRO_UINT32, part.rows, COLS);
        expected[i] = reference_result(part);
    }
    all.cells[300 * COLS + 4] = all.cells[390 * COLS] = -1;
    for (uint32_t round = 0; round < 24; round++) {
        const bool spoiled = round >= 12;
        grids[BAD].rows = spoiled ? 400 - BAD : grids[BAD].rows;
        grids[BAD + 2].rows = spoiled ? 0 : grids[BAD + 2].rows;
        const Way way = {
            {.flags = TETRO_FIND_PLACE, .threads = round % 4 + 1, .engine = (int32_t)round % 3},
            .chunk_bytes = 200};
        tetro_solver *const solver = solver_for(&way);
        tetro_result results[COUNT];
        CHECK(tetro_solve_grids(solver, grids, COUNT, results) ==
              (spoiled ? TETRO_BAD_DATA : TETRO_OK));
        for (size_t i = 0; i < (spoiled ? BAD : COUNT); i++) {
            CHECK(results[i].sum == expected[i].sum && results[i].piece == expected[i].piece);
            CHECK(memcmp(results[i].cells, expected[i].cells, sizeof expected[i].cells) == 0);
        }
        CHECK(tetro_solver_error(solver)->grid == (spoiled ? BAD + 1 : 0));
        CHECK_TEXT(tetro_solver_error(solver)->message,
                   spoiled ? "row 270, cell 5 is out of the 32-bit range" : "");
        tetro_solver_free(solver);
    }
    CHECK(threads_started() > 0);
}
