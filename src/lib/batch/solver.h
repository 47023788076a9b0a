/* The contents of the opaque tetro_solver: its options, its last error, and all the memory that it
 * keeps from one call to the next. */
#ifndef LIB_BATCH_SOLVER_H
#define LIB_BATCH_SOLVER_H

#include "lib/engine/engine.h"
#include "lib/input/framer.h"

#include <pthread.h>

enum { CALLING_THREAD = 0 };

/* One for each thread. The calling thread's comes first, and then those of the helper threads. */
typedef struct {
    Buffer range_bytes; /* the byte range that it has read from a file */
    Lines lines;        /* the chunk that it has scanned */
    Buffer scratch;     /* for the engine */

    /* Set by helpers_start. */
    tetro_solver *solver;
    pthread_t thread;
    uint32_t index;

    char padding[128]; /* so that no two threads write to one cache line */
} ThreadState;

/* A slot holds one chunk, from when it is cut until its results have been delivered. */
typedef struct {
    Buffer text; /* the chunk's bytes, if the cutter read them */
    Chunk chunk;
    ByteRange
        spent;    /* earlier bytes of a mapping, for the thread that takes this chunk to release */
    bool dropped; /* it or an earlier chunk could not be read, so it will be cut again */
    Items items;
    size_t row_bytes;        /* the size of an average line, or of a .npy row */
    bool gives_up;           /* its last item is an error that ends the run */
    _Atomic uint64_t solved; /* 0 or 1; it is a Counter, so that a thread can wait for it */
} Slot;

/* How work is divided. solver.c gives the values and their reasons. Tests shrink them, so that
 * small inputs are divided too. */
typedef struct {
    size_t chunk_bytes;
    size_t rows_per_chunk; /* with long rows, chunks grow to hold about this many */
    uint64_t threads_from; /* the bytes of input, or cells in memory, from which threads are used */
    uint64_t cells_per_job; /* how many cells of grids in memory a thread takes at a time */
} Tuning;

/* With two slots, a thread has one chunk to work on and one waiting. Two more let it go on while an
 * earlier chunk holds up delivery. */
enum { MAX_THREADS = 64, SLOTS_PER_THREAD = 4 };

typedef void HelperWork(void *context, uint32_t thread);

struct tetro_solver {
    tetro_options options;
    Engine engine;
    uint32_t threads;        /* how many were asked for, up to MAX_THREADS */
    uint32_t usable_threads; /* how many of those have a CPU; 0 until helpers are first started */
    Tuning tuning;
    ThreadState *thread_states; /* `threads` of them */
    Slot *slots;                /* SLOTS_PER_THREAD for each thread */

    /* The helper threads that are running, and what they run. */
    uint32_t helpers;
    HelperWork *work;
    void *work_context;

    Fault fault; /* holds the message of `error` or of `verdict` */
    tetro_error error;
    tetro_verdict verdict;
    Fault verdict_detail;

    Framer framer;
    Descriptor descriptor;
    Buffer output_text; /* the checker reads the contestant's output into this */
    Buffer jury_text;   /* and the jury's answer into this */
};

/* Copies a public struct that may grow between releases, and zeroes the fields that the caller's
 * version lacks. Its first field is its size, where 0 stands for `first_size`. Returns false if it
 * is smaller than that, or if it sets a field that this release does not know. */
bool read_sized_struct(const void *given, size_t first_size, void *ours, size_t our_size);

/* Solves a batch; every public call that takes one comes here. `release` may be null. */
tetro_status solve_source(tetro_solver *solver, Source source, tetro_release_fn *release,
                          tetro_event_fn *on_event, void *context);

/* How many slots to use when each chunk takes `chunk_size` bytes. */
size_t fitting_ring_size(const Tuning *tuning, size_t threads, size_t chunk_size);

/* Clears the solver's error, at the start of a call. */
void solver_begin(tetro_solver *solver);

/* Each of these sets the solver's error, and returns its status. `grid` counts from 1, or is 0. */
tetro_status solver_fail(tetro_solver *solver, const Fault *fault, uint64_t grid);
tetro_status solver_fail_with(tetro_solver *solver, tetro_status status, uint64_t grid);
tetro_status solver_refuse_argument(tetro_solver *solver, const char *message);

/* Converts a placement to its public form, which has a place only if the user asked for one. */
ALWAYS_INLINE void set_result(const Engine *engine, const Placement *placement,
                              tetro_result *result) {
    if (engine->find_place) {
        *result = placement_result(placement);
    } else {
        *result = (tetro_result){.sum = placement->sum};
    }
}

#endif
