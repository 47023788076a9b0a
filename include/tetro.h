/* libtetro: the best tetromino placement in a grid.
 *
 * A placement is one of the 19 orientations of I, O, T, S, Z, L and J, lying wholly inside the
 * grid. The best covers the largest sum. Among equals, the one whose cells come first in row-major
 * order wins, whatever the engine, instruction set or thread count.
 *
 *     tetro_solver *solver;
 *     tetro_result result;
 *     tetro_grid grid = tetro_dense_grid(cells, TETRO_INT32, rows, cols);
 *     if (tetro_solver_new(NULL, &solver) == TETRO_OK &&
 *         tetro_solve_grid(solver, &grid, &result) == TETRO_OK)
 *         use(result.sum);
 *     tetro_solver_free(solver);
 *
 * The library never prints, exits, installs a signal handler, reads the environment or keeps
 * global state. A solver serves one call at a time; separate solvers are independent. Threads
 * start and end inside one call, so an idle solver also works in the child of a fork.
 *
 * A program written against this header keeps working with later releases, unless a change is
 * needed to protect its user; CHANGELOG.md then has the upgrade step. Enums may gain values, and
 * the structs marked "may grow" may gain fields at their end. Struct fields that hold an enum are
 * declared int32_t, so that layouts do not depend on the compiler.
 */
#ifndef TETRO_H
#define TETRO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define TETRO_API __attribute__((visibility("default")))
#else
#define TETRO_API
#endif

#define TETRO_VERSION "1.3.0"

/* A grid has at least four cells, and each must fit in an int32_t. */
#define TETRO_MAX_ROWS 2147483647
#define TETRO_MAX_COLS 1048576
#define TETRO_MAX_LINE_BYTES 67108864

/* The TETRO_VERSION of the library that is running. */
TETRO_API const char *tetro_version(void);

/* ---- Errors -------------------------------------------------------------------------------- */

typedef enum tetro_status {
    TETRO_OK = 0,
    TETRO_BAD_DATA = 1,     /* malformed, cut short, past a limit, or no grid at all */
    TETRO_BAD_ARGUMENT = 2, /* a null pointer, or an unknown option, type or flag */
    TETRO_UNSUPPORTED = 3,  /* this CPU or build lacks the instruction set */
    TETRO_NO_MEMORY = 4,
    TETRO_READ_FAILED = 5, /* a descriptor could not be read, or the read callback said so */
    TETRO_CANCELLED = 6    /* the event callback said so */
} tetro_status;

/* A fixed phrase, such as "out of memory". Never null. */
TETRO_API const char *tetro_status_text(tetro_status status);

/* Where and why something failed. Positions count from 1, and are 0 where they do not apply.
 * Owned by the library; may grow. */
typedef struct tetro_error {
    uint64_t grid;
    uint64_t line;
    uint64_t column;     /* in bytes */
    const char *message; /* the cause alone: one line of UTF-8 with no control characters */
} tetro_error;

/* ---- Solvers ------------------------------------------------------------------------------- */

typedef enum tetro_isa {
    TETRO_ISA_AUTO = 0, /* the best that this CPU runs */
    TETRO_ISA_SCALAR = 1,
    TETRO_ISA_SSE4 = 2,
    TETRO_ISA_AVX2 = 3,
    TETRO_ISA_NEON = 4,
    TETRO_ISA_AVX512 = 5 /* with VBMI2: Ice Lake, Zen 4 and later */
} tetro_isa;

/* "auto", "scalar", "sse4", "avx2", "neon" or "avx512"; null past the last one. */
TETRO_API const char *tetro_isa_name(tetro_isa isa);

/* Non-zero if this build and this CPU run it. */
TETRO_API int tetro_isa_available(tetro_isa isa);

typedef enum tetro_engine {
    TETRO_ENGINE_SIMD = 0,
    /* Plain and slow, for cross-checks. They hold each grid in memory. */
    TETRO_ENGINE_TRANSFORM = 1,
    TETRO_ENGINE_DFS = 2
} tetro_engine;

typedef enum tetro_layout {
    TETRO_LAYOUT_ROWS = 0,   /* a line "ROWS COLS", then one row a line */
    TETRO_LAYOUT_TOKENS = 1, /* the same numbers, with line breaks anywhere */
    TETRO_LAYOUT_BARE = 2,   /* one grid with no header */
    TETRO_LAYOUT_BLOCKS = 3  /* grids with no headers, and blank or comment lines between them */
} tetro_layout;

/* For tetro_options.flags. */
#define TETRO_FIND_PLACE 1U /* fill in each result's piece and cells */
#define TETRO_KEEP_GOING 2U /* in a batch, go on after a bad grid */
#define TETRO_SKIP_LINES 4U /* use skip_lines even if it is 0 */
#define TETRO_SKIP_COLS 8U  /* use skip_cols even if it is 0 */
/* In a batch, hold each grid whole, for tetro_event.view. Only one thread is then used.
 * A view may have any type, strides and flags, and they may differ from one grid to the next. */
#define TETRO_WHOLE_GRIDS 16U
/* Only with TETRO_LAYOUT_BARE: treat everything as cells, except the titles, headings and labels
 * that the library recognises, and what skip_lines and skip_cols drop. Without this flag, a table
 * that seems to hold other labels, headings, totals or several grids is bad data. */
#define TETRO_ALL_CELLS 32U

/* For tetro_options.threads: one thread for each CPU that this process may use, according to its
 * affinity mask and its control group's quota. No solver uses more threads than that, or more than
 * 64, whatever number is asked for. */
#define TETRO_ALL_CPUS 0xFFFFFFFFU

/* Start from TETRO_OPTIONS_INIT. Zero is each field's default. May grow. */
typedef struct tetro_options {
    uint32_t size;    /* sizeof(tetro_options) */
    uint32_t flags;   /* TETRO_FIND_PLACE and the others above */
    uint32_t threads; /* at most this many, the caller's included; 0 means 1 */
    int32_t isa;      /* a tetro_isa */
    int32_t engine;   /* a tetro_engine */
    int32_t layout;   /* a tetro_layout, for text */
    /* Only with TETRO_LAYOUT_BARE: how many lines to drop from the start of the input, and how many
     * cells from the start of each row, whatever they hold. Setting skip_lines stops the library
     * from looking for titles and headings, and setting skip_cols from looking for labels. To set
     * either to 0, also give its TETRO_SKIP_ flag. */
    uint32_t skip_lines;
    uint32_t skip_cols;
} tetro_options;

#define TETRO_OPTIONS_INIT                                                                         \
    { sizeof(tetro_options), 0, 0, 0, 0, 0, 0, 0 }

typedef struct tetro_solver tetro_solver;

/* Null or all-zero options mean the defaults. On failure *solver is null. A solver keeps its
 * buffers between calls: with one thread, it allocates nothing for input like what it has already
 * solved. */
TETRO_API tetro_status tetro_solver_new(const tetro_options *options, tetro_solver **solver);

/* Accepts null. */
TETRO_API void tetro_solver_free(tetro_solver *solver);

/* The instruction set in use, or for null the one that TETRO_ISA_AUTO picks. */
TETRO_API tetro_isa tetro_solver_isa(const tetro_solver *solver);

/* The most threads that a call may use, the caller's included. */
TETRO_API uint32_t tetro_solver_threads(const tetro_solver *solver);

/* Why the solver's last call failed; after a success the message is empty. Never null, and valid
 * until the solver's next call. */
TETRO_API const tetro_error *tetro_solver_error(const tetro_solver *solver);

/* ---- Grids in memory ----------------------------------------------------------------------- */

typedef enum tetro_type {
    TETRO_INT8 = 1,
    TETRO_UINT8 = 2,
    TETRO_INT16 = 3,
    TETRO_UINT16 = 4,
    TETRO_INT32 = 5,
    TETRO_UINT32 = 6, /* from here on, a cell outside int32_t is TETRO_BAD_DATA */
    TETRO_INT64 = 7,
    TETRO_UINT64 = 8,
    TETRO_FLOAT32 = 16, /* a value that is not whole is TETRO_BAD_DATA too */
    TETRO_FLOAT64 = 17,
    TETRO_BOOL = 18 /* a byte, which counts as 1 unless it is 0 */
} tetro_type;

/* For tetro_grid.flags. */
#define TETRO_GRID_SWAPPED 1U     /* cells have the opposite byte order to this machine's */
#define TETRO_GRID_OVERLAPPING 2U /* cells may share bytes, as with a stride of 0 */

/* A view of the caller's cells. Cell (r, c) is at (char *)data + r * row_stride + c * col_stride.
 * It needs no alignment or padding, and no other byte is read. Strides that make cells, or whole
 * rows and columns, overlap are usually a mistake, so they are refused without
 * TETRO_GRID_OVERLAPPING. */
typedef struct tetro_grid {
    const void *data;
    uint64_t rows;
    uint64_t cols;
    int64_t row_stride; /* in bytes; may be negative */
    int64_t col_stride;
    int32_t type;   /* a tetro_type */
    uint32_t flags; /* TETRO_GRID_SWAPPED, TETRO_GRID_OVERLAPPING */
} tetro_grid;

/* A view of a row-major array with no gaps. */
TETRO_API tetro_grid tetro_dense_grid(const void *data, tetro_type type, uint64_t rows,
                                      uint64_t cols);

typedef struct tetro_cell {
    uint32_t row; /* both count from 0 */
    uint32_t col;
} tetro_cell;

/* Without TETRO_FIND_PLACE, all but the sum is zero. */
typedef struct tetro_result {
    int64_t sum;
    tetro_cell cells[4]; /* in row-major order */
    char piece;          /* 'I', 'O', 'T', 'S', 'Z', 'L' or 'J' */
    char reserved[7];
} tetro_result;

TETRO_API tetro_status tetro_solve_grid(tetro_solver *solver, const tetro_grid *grid,
                                        tetro_result *result);

/* Solves grids[i] into results[i]. On failure, the error's `grid` names the first bad one
 * (counting from 1), and the results before it are complete; to go on, call again with the rest. */
TETRO_API tetro_status tetro_solve_grids(tetro_solver *solver, const tetro_grid *grids,
                                         size_t count, tetro_result *results);

/* Solves `count` grids like `first`, each `stride` bytes after the one before, into sums[i]. This
 * is the fast way for small grids; it finds no places. The stride may be negative, or smaller than
 * the grid's own two, as in Fortran order. Grids that share bytes need TETRO_GRID_OVERLAPPING. It
 * fails as tetro_solve_grids does. */
TETRO_API tetro_status tetro_solve_stack(tetro_solver *solver, const tetro_grid *first,
                                         size_t count, int64_t stride, int64_t *sums);

/* ---- Orientations -------------------------------------------------------------------------- */

#define TETRO_ORIENTATIONS 19

/* From 0: "I1", "I2", "O1", "T1" to "T4", "S1", "S2", "Z1", "Z2", "L1" to "L4" and "J1" to "J4".
 * Null for any other index. `tetro show --all` draws them. */
TETRO_API const char *tetro_orientation_name(int index);

/* The index of a result's orientation, or -1 if it has no place. */
TETRO_API int tetro_orientation_of(const tetro_result *result);

/* The best placement of each orientation, by its index, always with the place. One that does not
 * fit the grid is all zero. This is for explaining a result: it is plain and slow. */
TETRO_API tetro_status tetro_solve_orientations(tetro_solver *solver, const tetro_grid *grid,
                                                tetro_result results[TETRO_ORIENTATIONS]);

/* ---- Batches: text or .npy ----------------------------------------------------------------- */

/* Ignore kinds that you do not know: later releases may add some. */
typedef enum tetro_event_kind {
    TETRO_EVENT_RESULT = 1,   /* grid, line, rows, cols, result */
    TETRO_EVENT_ERROR = 2,    /* grid, line, error: bad data, in place of a result */
    TETRO_EVENT_NOTE = 3,     /* line, error: a title or label was dropped; nothing is wrong */
    TETRO_EVENT_ANSWER = 4,   /* grid, line, answer: recorded in the input, after that result */
    TETRO_EVENT_PROGRESS = 5, /* offset: the input before it will not be looked at again */
    TETRO_EVENT_WARNING = 6   /* line, error: the next result may not be what was meant */
} tetro_event_kind;

/* Only the fields listed for its kind have meaning. Owned by the library, and valid during the
 * callback; may grow. */
typedef struct tetro_event {
    int32_t kind;  /* a tetro_event_kind */
    uint64_t grid; /* results and errors are numbered together, from 1 */
    uint64_t line; /* where the grid, title or answer starts, from 1; 0 in .npy */
    uint64_t rows;
    uint64_t cols;
    tetro_result result;
    int64_t answer;
    uint64_t offset;
    const tetro_error *error;
    const tetro_grid *view; /* of a result's grid, with TETRO_WHOLE_GRIDS; else null */
} tetro_event;

/* Called in input order, on the calling thread. Return 0 to go on; anything else cancels.
 * It must not use the solver that called it.
 *
 * Every kind of callback must return. An exception or longjmp would leave threads running. */
typedef int tetro_event_fn(void *context, const tetro_event *event);

#define TETRO_READ_ERROR (-1)
#define TETRO_READ_AGAIN (-2)

/* Called on the calling thread. Stores up to `capacity` bytes and returns how many, or 0 at the
 * end of input, or TETRO_READ_ERROR. `capacity` may be as small as 1.
 *
 * When `may_wait` is non-zero, every complete grid so far has been delivered; with one thread
 * that is always so. The callback should then block, as TETRO_READ_AGAIN only repeats the call.
 * Otherwise results are pending: rather than wait for input, return TETRO_READ_AGAIN, and they are
 * delivered before the library waits. A source that never waits for long, such as a file, can
 * ignore `may_wait`. */
typedef ptrdiff_t tetro_read_fn(void *context, void *buffer, size_t capacity, int may_wait);

/* These four calls return TETRO_OK if every grid was answered. Bad data gives an error event and
 * then TETRO_BAD_DATA: at once, or with TETRO_KEEP_GOING at the end, when tetro_solver_error holds
 * the first error. Other failures give no event. The format is known by its first bytes; compressed
 * data is refused. */
TETRO_API tetro_status tetro_solve_buffer(tetro_solver *solver, const void *data, size_t size,
                                          tetro_event_fn *on_event, void *context);

TETRO_API tetro_status tetro_solve_stream(tetro_solver *solver, tetro_read_fn *read,
                                          void *read_context, tetro_event_fn *on_event,
                                          void *context);

/* Solves what an open descriptor gives, from its position to its end, with the events and results
 * of tetro_solve_stream. A regular file is read by offset, on all the solver's threads. Anything
 * else is read as a stream: the call retries on EINTR, and waits even if the descriptor is
 * non-blocking. Offsets and lines count from where the call started. The descriptor stays open.
 * After a success it is at its end, and otherwise anywhere.
 *
 * TETRO_READ_FAILED means that a read failed, which sets errno, or that a regular file changed
 * meanwhile, which sets errno to 0. tetro_solver_error has the cause. */
TETRO_API tetro_status tetro_solve_fd(tetro_solver *solver, int fd, tetro_event_fn *on_event,
                                      void *context);

/* Says that the library has finished with these bytes of a mapping. Both numbers are multiples of 1
 * MiB, and no byte is named twice; some may never be named. It is called on any of the solver's
 * threads, and may run at the same time as another call of itself or of the event callback. It gets
 * the event callback's context. */
typedef void tetro_release_fn(void *context, size_t offset, size_t size);

/* As tetro_solve_buffer, for a file that the caller has mapped. `release` can keep the resident set
 * small, as with madvise, and that work is then shared among the threads. It may be null. */
TETRO_API tetro_status tetro_solve_mapping(tetro_solver *solver, const void *data, size_t size,
                                           tetro_release_fn *release, tetro_event_fn *on_event,
                                           void *context);

/* ---- Judging ------------------------------------------------------------------------------- */

/* Bytes in memory, or if `read` is not null, what that gives. The calls below need no more memory
 * for a long stream than for a short one, and read no further than their verdict needs. */
typedef struct tetro_input {
    const void *data;
    size_t size;
    tetro_read_fn *read;
    void *context;
} tetro_input;

/* For tetro_limits.flags. */
#define TETRO_LIMITS_CRLF 1U /* lines must end in CRLF, not LF */

/* Each minimum and maximum is itself allowed. Start from TETRO_LIMITS_INIT, which has the limits of
 * Baekjoon problem 14500: here zero is not a default. May grow. */
typedef struct tetro_limits {
    uint32_t size; /* sizeof(tetro_limits) */
    uint32_t flags;
    int32_t min_side; /* of rows and columns alike; at least 1 */
    int32_t max_side;
    int32_t min_cell;
    int32_t max_cell;
} tetro_limits;

#define TETRO_LIMITS_INIT                                                                          \
    { sizeof(tetro_limits), 0, 4, 500, 1, 1000 }

/* TETRO_OK if the input is a line "ROWS COLS" and one grid within the limits, with single spaces, a
 * line end after each line, no plus sign or leading zero, and nothing else. `shape` then has its
 * rows and columns, unless it is null. Otherwise TETRO_BAD_DATA, and tetro_solver_error has the
 * place and the first broken rule. Null limits mean TETRO_LIMITS_INIT. The solver's layout and
 * flags play no part. */
TETRO_API tetro_status tetro_validate(tetro_solver *solver, const tetro_input *input,
                                      const tetro_limits *limits, uint64_t shape[2]);

typedef enum tetro_rules {
    TETRO_RULES_TESTLIB = 0, /* as its ncmp: each word must be an integer, plainly written */
    TETRO_RULES_KATTIS = 1   /* as its default output validator */
} tetro_rules;

/* For tetro_check_options.flags. The last two go only with TETRO_RULES_KATTIS. */
#define TETRO_CHECK_DISCREET 1U /* the verdict's detail is the same as its message */
#define TETRO_CHECK_SPACES 2U   /* blanks must equal the jury's; with none, LF after each sum */
#define TETRO_CHECK_FLOATS 4U   /* any number within either tolerance is right */

/* Start from TETRO_CHECK_OPTIONS_INIT. Zero is each field's default. May grow. */
typedef struct tetro_check_options {
    uint32_t size; /* sizeof(tetro_check_options) */
    uint32_t flags;
    int32_t rules;     /* a tetro_rules */
    uint32_t reserved; /* must be 0 */
    /* Neither may be positive without TETRO_CHECK_FLOATS. With it, one may be negative, and then
     * matches nothing. */
    double absolute_tolerance;
    double relative_tolerance;
} tetro_check_options;

#define TETRO_CHECK_OPTIONS_INIT                                                                   \
    { sizeof(tetro_check_options), 0, 0, 0, 0, 0 }

/* An output that is longer than the jury's answer by more than this is a wrong answer. */
#define TETRO_SPARE_OUTPUT_BYTES 67108864

/* The values are testlib's exit codes. */
typedef enum tetro_outcome {
    TETRO_ACCEPTED = 0,
    TETRO_WRONG_ANSWER = 1,
    TETRO_WRONG_FORMAT = 2, /* only by testlib's rules */
    TETRO_JURY_FAULT = 3    /* bad input, or a wrong jury answer; it outranks the others */
} tetro_outcome;

typedef enum tetro_role {
    TETRO_ROLE_NONE = 0,
    TETRO_ROLE_INPUT = 1,
    TETRO_ROLE_OUTPUT = 2,
    TETRO_ROLE_ANSWER = 3
} tetro_role;

/* Positions are as in tetro_error, within the culprit; a fault in the output has no line or column.
 * Owned by the solver, and valid until its next call; may grow. */
typedef struct tetro_verdict {
    int32_t outcome; /* a tetro_outcome */
    int32_t culprit; /* a tetro_role */
    uint64_t grid;
    uint64_t line;
    uint64_t column;
    /* Safe to show to the contestant: it has no sum, piece or place that the output lacks, and
     * quotes neither the input nor the jury's answer. */
    const char *message;
    /* For the jury: the message with the right sum and its place, or with the cause of a fault. */
    const char *detail;
} tetro_verdict;

/* Solves `input` with the solver's options, and checks the contestant's `output` against the sums.
 * The jury's `answer` is checked in the same way, unless it is null; it must not have labels such
 * as "#1". Notes and warnings about the input are dropped. Null options mean the defaults. TETRO_OK
 * means that there is a verdict, whichever it is; otherwise *verdict is null. */
TETRO_API tetro_status tetro_check(tetro_solver *solver, const tetro_input *input,
                                   const tetro_input *output, const tetro_input *answer,
                                   const tetro_check_options *options,
                                   const tetro_verdict **verdict);

/* As tetro_check, but judges `output` by the jury's `answer` alone, and so solves nothing. If the
 * answer is right, the outcome is that of tetro_check. An answer that cannot be read, or has no
 * number, gives TETRO_JURY_FAULT. The solver is used only for its buffers, and the verdict's detail
 * names no piece. */
TETRO_API tetro_status tetro_compare(tetro_solver *solver, const tetro_input *output,
                                     const tetro_input *answer, const tetro_check_options *options,
                                     const tetro_verdict **verdict);

/* Reads an answer file: numbers in any spelling that a batch may have, where a line may start with
 * a label such as "#1", "Case #1:" or "Case 1:". It needs no solver, so it can be used inside a
 * solver's event callback. */
typedef struct tetro_answers tetro_answers;

/* Owned by the reader, and valid until its next call; may grow. */
typedef struct tetro_answer {
    int64_t value;
    int64_t label; /* the grid's number, as written just before this value; else -1 */
    uint64_t line;
    uint64_t column;
} tetro_answer;

/* What `input` points to must outlive the reader. On failure *answers is null. */
TETRO_API tetro_status tetro_answers_new(const tetro_input *input, tetro_answers **answers);

/* *answer is null after the last answer, and on failure. After a failure, every call fails. */
TETRO_API tetro_status tetro_answers_next(tetro_answers *answers, const tetro_answer **answer);

/* Why tetro_answers_next failed. Never null. */
TETRO_API const tetro_error *tetro_answers_error(const tetro_answers *answers);

/* Accepts null. */
TETRO_API void tetro_answers_free(tetro_answers *answers);

#ifdef __cplusplus
}
#endif

#endif
