/* Going on after an error in the rows layout: finds where the next grid starts. */
#ifndef INPUT_DAMAGE_H
#define INPUT_DAMAGE_H

#include "input/framing.h"

/* These start passing over, or give up if the caller did not ask to keep going.
 * `framer->rows.damage.fault` must say what is wrong. */
void refuse_stray_line(Framing *framing);
void refuse_header(Framing *framing, Header header);
/* Leaves the line to pass_over, since it may be the header of the next grid. */
void refuse_row(Framing *framing, uint64_t rows_left);

/* Takes lines until the chunk ends or the state is no longer PASSING_OVER. */
void pass_over(Framing *framing);

/* The input has stopped while passing over. Only its true end can vouch for a grid. */
void end_damage(Framing *framing, bool at_end);

#endif
