/* Adds to an error the flags with which the leading lines would have been read. */
#ifndef LIB_INPUT_LAYOUTS_HINTS_H
#define LIB_INPUT_LAYOUTS_HINTS_H

#include "lib/input/layouts/plan.h"

/* For the rows layout. Its head has no comments but those that is_octave_comment picks. */
void suggest_layouts(const Head *head, Fault *fault);
bool is_octave_comment(Span line);

/* For a table. */
void suggest_skips(const Head *head, Skips skips, const Plan *plan, Fault *fault);
void suggest_for_second_row(const Head *head, uint64_t first_line, Fault *fault);

#endif
