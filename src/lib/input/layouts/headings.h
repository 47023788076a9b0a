/* The one place that answers "is this line a table's headings?". The answer is yes only if the file
 * proves it. A first row that merely looks like headings is a reason to refuse the table. */
#ifndef LIB_INPUT_LAYOUTS_HEADINGS_H
#define LIB_INPUT_LAYOUTS_HEADINGS_H

#include "lib/input/lines/fields.h"

/* A line, split at each possible separator, since only the rows show which one the table uses. */
typedef struct {
    Span text;
    Fields by[SEPARATOR_COUNT];
} SplitLine;

/* Whether the line has no number, so that it can be a title or headings whatever follows it. */
bool is_text(const SplitLine *line, size_t separator);

/* Whether the line is empty above the labels, and then has 0, 1, 2... or no unquoted number. */
bool is_numbered_headings(const Fields *fields, uint32_t labels);
bool is_all_quoted(const Fields *fields);

/* Either of those two kinds of line holds headings only if the first row confirms it. */
bool row_confirms_headings(const Fields *headings, const Fields *row, uint32_t labels);

/* R's write.table quotes the headings and the labels, and gives the labels no heading. */
bool is_written_by_r(const Fields *headings, const Fields *row);
bool headings_prove_labels(const Fields *headings, const Fields *row);

/* Fewer cells than this would too often count up, or end with their own sum, by chance. */
enum { SHORTEST_PATTERN = 4 };

/* Tracks whether each of some cells is one more than the last, or each is one less. */
typedef struct {
    int64_t first;
    int64_t length;
    bool rises;
    bool falls;
} Sequence;

void sequence_add(Sequence *sequence, int64_t value);
bool counts_up_from(Sequence sequence, int64_t first);
bool counts_like_years(Sequence years);

/* How the first row compares with the rows under it. */
typedef struct {
    Sequence cells;
    bool alone_quoted;
    bool lacks_label;
    bool others_have_labels; /* known only if it lacks one */
} FirstRow;

/* Completes the sentence "the first row ...", or returns null if the row looks like cells. */
const char *likeness_to_headings(const FirstRow *row);

#endif
