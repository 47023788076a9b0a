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
 * Programs written against this header keep working with every later release. Enums may gain
 * values, and the structs marked "may grow" may gain fields at their end. Struct fields that hold
 * an enum are declared int32_t, so that layouts do not depend on the compiler.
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

#define TETRO_VERSION "1.0.0"

/* A grid has at least four cells, each within the range of int32_t. */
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
    TETRO_READ_FAILED = 5, /* the read callback said so */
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
    TETRO_LAYOUT_BARE = 2    /* one grid with no header */
} tetro_layout;

/* For tetro_options.flags. */
#define TETRO_FIND_PLACE 1U /* fill in each result's piece and cells */
#define TETRO_KEEP_GOING 2U /* in a buffer or stream, go on after a bad grid */

/* For tetro_options.threads: the CPUs this process may use. No solver takes more than 64. */
#define TETRO_ALL_CPUS 0xFFFFFFFFU

/* Start from TETRO_OPTIONS_INIT. Zero is each field's default. May grow. */
typedef struct tetro_options {
    uint32_t size;    /* sizeof(tetro_options) */
    uint32_t flags;   /* TETRO_FIND_PLACE, TETRO_KEEP_GOING */
    uint32_t threads; /* at most this many, the caller's included; 0 means 1 */
    int32_t isa;      /* a tetro_isa */
    int32_t engine;   /* a tetro_engine */
    int32_t layout;   /* a tetro_layout, for text */
} tetro_options;

#define TETRO_OPTIONS_INIT                                                                         \
    { sizeof(tetro_options), 0, 0, 0, 0, 0 }

typedef struct tetro_solver tetro_solver;

/* Null or all-zero options mean the defaults. On failure *solver is null. A solver keeps its
 * buffers between calls: with one thread, input like what it has seen allocates nothing. */
TETRO_API tetro_status tetro_solver_new(const tetro_options *options, tetro_solver **solver);

/* Accepts null. */
TETRO_API void tetro_solver_free(tetro_solver *solver);

/* The instruction set in use; never TETRO_ISA_AUTO. */
TETRO_API tetro_isa tetro_solver_isa(const tetro_solver *solver);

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
    TETRO_UINT64 = 8
} tetro_type;

/* For tetro_grid.flags. */
#define TETRO_GRID_SWAPPED 1U     /* cells have the opposite byte order to this machine's */
#define TETRO_GRID_OVERLAPPING 2U /* cells may share bytes, as with a stride of 0 */

/* A view of the caller's cells. Cell (r, c) is at (char *)data + r * row_stride + c * col_stride.
 * It needs no alignment or padding, and no other byte is read. Strides that make cells, or whole
 * rows and columns, overlap are refused as a slip unless the flag says that they are meant. */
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

/* ---- Batches: text or .npy ----------------------------------------------------------------- */

/* Ignore kinds that you do not know: later releases may add some. */
typedef enum tetro_event_kind {
    TETRO_EVENT_RESULT = 1,  /* grid, line, rows, cols, result */
    TETRO_EVENT_ERROR = 2,   /* grid, line, error: bad data, in place of a result */
    TETRO_EVENT_NOTE = 3,    /* line, error: a title was skipped; nothing is wrong */
    TETRO_EVENT_ANSWER = 4,  /* grid, line, answer: recorded in the input, after that result */
    TETRO_EVENT_PROGRESS = 5 /* offset: the input before it will not be looked at again */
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
} tetro_event;

/* Called in input order, on the calling thread. Return 0 to go on; anything else cancels.
 * It must not use the solver that called it.
 *
 * Both kinds of callback must return. An exception or longjmp would leave threads running. */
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

/* Both return TETRO_OK if every grid was answered. Bad data gives an error event and then
 * TETRO_BAD_DATA: at once, or with TETRO_KEEP_GOING at the end, when tetro_solver_error holds the
 * first error. Other failures give no event. The format is known by its first bytes. */
TETRO_API tetro_status tetro_solve_buffer(tetro_solver *solver, const void *data, size_t size,
                                          tetro_event_fn *on_event, void *context);

TETRO_API tetro_status tetro_solve_stream(tetro_solver *solver, tetro_read_fn *read,
                                          void *read_context, tetro_event_fn *on_event,
                                          void *context);

#ifdef __cplusplus
}
#endif

#endif
