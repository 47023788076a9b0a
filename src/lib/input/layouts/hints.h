/* A hint is other flags with which the leading lines read. Each is tried on them before it is
 * added to an error. */
#ifndef LIB_INPUT_LAYOUTS_HINTS_H
#define LIB_INPUT_LAYOUTS_HINTS_H

#include "lib/input/layouts/plan.h"

/* For the rows layout. Its head has no comments but those that is_octave_comment picks. */
void suggest_layouts(const Head *head, Fault *fault);
bool is_octave_comment(Span line);

/* For a table that was read with these skips. */
void suggest_for_table(const Head *head, Skips given, Fault *fault);

#endif
