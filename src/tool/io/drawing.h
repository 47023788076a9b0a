/* A grid with its winning piece marked, as `show` and `stress` print it. */
#ifndef TOOL_IO_DRAWING_H
#define TOOL_IO_DRAWING_H

#include "tool/io/output.h"
#include "tool/io/words.h"

/* Escape sequences for a terminal, or empty strings. */
typedef struct {
    const char *marked;
    const char *dim;
    const char *plain;
} Colours;

#define NO_COLOURS ((Colours){"", "", ""})

/* A numbered grid has its rows' and columns' numbers round it, and fits 80 columns. */
typedef enum { DRAWN_NUMBERED, DRAWN_INDENTED } Margins;

typedef struct {
    bool is_cropped;
    uint64_t top; /* of the part that was drawn */
    uint64_t left;
} DrawnPart;

/* A large grid is cropped round the winner. */
DrawnPart draw_grid(Output *output, const tetro_grid *view, const tetro_result *winner,
                    Margins margins, Colours colours);

/* As in: (0,1) (0,2) (1,0) (3,3) */
Words list_cells(const tetro_cell cells[4]);

#endif
