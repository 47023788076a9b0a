/* Frames chunks, in order, into grids. The only place that knows what a line means. */
#ifndef INPUT_FRAMER_H
#define INPUT_FRAMER_H

#include "input/bands.h"
#include "input/cutter.h"
#include "input/lines.h"

typedef enum {
    BEFORE_GRIDS,
    AFTER_COUNT,
    IN_HEADER, /* of the tokens layout, between its two numbers */
    IN_GRID,
    AFTER_GRID,
    AFTER_ANSWER,
    PASSING_OVER, /* the damage after an error, in search of a header */
    STOPPED
} FramerState;

/* A line of two numbers, which may be a header. */
typedef struct {
    uint64_t line;
    int64_t rows;
    int64_t cols;
} Header;

/* Set `layout`, `keep_going`, and the bander's `tail` and `whole_grids`; zero the rest. */
typedef struct {
    tetro_layout layout;
    bool keep_going;
    Bander bander;

    FramerState state;
    uint64_t lines_before; /* this chunk */
    uint64_t grids;        /* that have started */
    bool noted_title;
    Header header;       /* of the latest grid */
    uint64_t cells_left; /* in that grid; not used in the bare layout */

    /* The rows layout. */
    uint64_t count_line; /* 0 if there is no count to hold the input to */
    uint64_t count;
    Fault damage; /* reported once the lines passed over are known */
    uint64_t damage_line;
    Header candidate; /* to resume at; its line is 0 if there is none */

    /* The bare layout. */
    uint64_t gap_line; /* a line of separators only, which is an error if a row follows */
} Framer;

/* `lines` is the scan of a text chunk. */
void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items);

/* Tells a caller who asked to keep going that this error ends the run all the same. */
void note_giving_up(bool keep_going, Fault *fault);

#endif
