/* Going on after an error in the rows layout: finds where the next grid starts. */
#ifndef LIB_INPUT_LAYOUTS_DAMAGE_H
#define LIB_INPUT_LAYOUTS_DAMAGE_H

#include "lib/input/frame_state.h"

/* These start passing over, or give up if the caller did not ask to keep going.
 * `framer->rows.damage.fault` must say what is wrong. */
void refuse_stray_line(LineCursor *cursor);
void refuse_header(LineCursor *cursor, Header header);
/* Leaves the line to pass_over, since it may be the header of the next grid. */
void refuse_row(LineCursor *cursor, uint64_t rows_left);

/* Takes lines until the chunk ends or the state is no longer PASSING_OVER. */
void pass_over(LineCursor *cursor);

/* The input has stopped while passing over. Only its true end can vouch for a grid. */
void end_damage(LineCursor *cursor, bool at_end);

#endif
