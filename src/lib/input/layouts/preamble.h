/* What stands above the rows of a bare table: titles and headings. It settles where the rows start,
 * and whether they have labels. docs/input.md gives the rules. */
#ifndef LIB_INPUT_LAYOUTS_PREAMBLE_H
#define LIB_INPUT_LAYOUTS_PREAMBLE_H

#include "lib/input/items.h"
#include "lib/input/lines/fields.h"

/* What the caller said to drop. Each that is given, even as 0, replaces the guess of its kind. */
typedef struct {
    bool lines_given;
    bool cols_given;
    uint32_t lines;
    uint32_t cols;
} Skips;

/* Only the rows tell which separator the lines above them have, so each is tried meanwhile. */
typedef struct {
    Fields latest;      /* the last line that was skipped */
    bool on_trust;      /* that line has numbers, so the first row must prove it to be headings */
    bool has_headings;  /* so only rows may follow */
    size_t first_width; /* of the first line, if it has several fields */
    Fault refusal;      /* of the first line that is neither a title nor the headings */
} Reading;

typedef enum {
    ABOVE_ROWS,
    AFTER_QUOTED_ROW, /* the next line may yet prove that row to be R's headings */
    AMONG_ROWS
} PreambleStage;

/* Set `skips`, and zero the rest. */
typedef struct {
    Skips skips;
    PreambleStage stage;
    RowForm form;       /* from the first row on */
    size_t corner;      /* empty fields before full headings, where they prove no label */
    uint64_t skipped;   /* titles and headings */
    Fault second_fault; /* why the second of those is no row */
    Fault latest_fault;
    Reading readings[SEPARATOR_COUNT];
} Preamble;

typedef enum {
    LINE_SKIPPED,
    LINE_IS_FIRST_ROW, /* if there was one already, that was headings after all */
    LINE_IS_SECOND_ROW,
    LINE_REFUSED
} LineRole;

/* Takes lines until the stage is AMONG_ROWS. Notes and warnings go to `items`, unless that is null.
 * A refusal sets `fault`, which may be about an earlier line. */
LineRole preamble_take_line(Preamble *preamble, Span whole, uint64_t number, Items *items,
                            Fault *fault);

/* For input that ends above the rows: why some line is no row, or null if all could be titles. */
const Fault *preamble_refusal(const Preamble *preamble);

#endif
