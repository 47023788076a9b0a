/* Draws the part of a grid round its winning piece as text, with the piece in brackets. */
#include "tool/io/drawing.h"

#include "lib/core/grid.h"

#include <inttypes.h>

/* With these, a drawing and its heading fit a terminal of 80 by 24. */
enum { LONGEST_SIDE = 20, LINE_WIDTH = 79 };

/* The rows or the columns that are drawn. */
typedef struct {
    uint64_t first;
    uint64_t end;
} Crop;

static Crop crop(uint64_t side, uint64_t most, uint64_t centre) {
    const uint64_t length = MIN(side, most);
    const uint64_t first = MIN(centre - MIN(centre, (length - 1) / 2), side - length);
    return (Crop){first, first + length};
}

static int text_width(int64_t number) {
    char text[INTEGER_TEXT_MAX];
    return (int)(format_integer(text, number) - text);
}

static int widest_cell(const Grid *grid, Crop rows, Crop cols) {
    int width = 1;
    for (uint64_t row = rows.first; row < rows.end; row++) {
        for (uint64_t col = cols.first; col < cols.end; col++) {
            width = MAX(width, text_width(grid_cell(grid, row, col)));
        }
    }
    return width;
}

static bool covers(const tetro_result *result, uint64_t row, uint64_t col) {
    bool covered = false;
    for (size_t i = 0; i < 4; i++) {
        covered = covered || (result->cells[i].row == row && result->cells[i].col == col);
    }
    return covered;
}

DrawnPart draw_grid(Output *output, const tetro_grid *view, const tetro_result *winner,
                    Margins margins, Colours colours) {
    const Grid grid = grid_of_view(view);
    const bool numbered = margins == DRAWN_NUMBERED;
    const Crop rows = crop(grid.rows, LONGEST_SIDE, winner->cells[1].row);
    const int margin = text_width((int64_t)rows.end - 1);
    Crop cols = crop(grid.cols, numbered ? LINE_WIDTH / 3 : LONGEST_SIDE, winner->cells[2].col);
    int width = widest_cell(&grid, rows, cols);
    if (numbered) {
        /* Even at 11 characters a cell five columns fit, so the piece stays in view. */
        width = MAX(width, text_width((int64_t)cols.end - 1));
        const int fitting = (LINE_WIDTH - margin - 1) / (width + 2);
        cols = crop(grid.cols, (uint64_t)fitting, winner->cells[2].col);
        output_printf(output, "%s%*s", colours.dim, margin, "");
        for (uint64_t col = cols.first; col < cols.end; col++) {
            output_printf(output, "  %*" PRIu64, width, col);
        }
        output_printf(output, "%s\n", colours.plain);
    }
    for (uint64_t row = rows.first; row < rows.end; row++) {
        if (numbered) {
            output_printf(output, "%s%*" PRIu64 "%s ", colours.dim, margin, row, colours.plain);
        } else {
            output_text(output, "  ");
        }
        for (uint64_t col = cols.first; col < cols.end; col++) {
            const int64_t cell = grid_cell(&grid, row, col);
            if (covers(winner, row, col)) {
                output_printf(output, "%s[%*" PRId64 "]%s", colours.marked, width, cell,
                              colours.plain);
            } else {
                output_printf(output, " %*" PRId64 "%s", width, cell,
                              col + 1 < cols.end ? " " : "");
            }
        }
        output_text(output, "\n");
    }
    const bool is_cropped = rows.end - rows.first < grid.rows || cols.end - cols.first < grid.cols;
    return (DrawnPart){is_cropped, rows.first, cols.first};
}

Words list_cells(const tetro_cell cells[4]) {
    Words list = {""};
    for (size_t i = 0; i < 4; i++) {
        add_to_list(&list, " ",
                    words_of("(%" PRIu32 ",%" PRIu32 ")", cells[i].row, cells[i].col).text);
    }
    return list;
}
