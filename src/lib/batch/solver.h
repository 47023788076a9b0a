/* What stands behind the opaque tetro_solver. */
#ifndef LIB_BATCH_SOLVER_H
#define LIB_BATCH_SOLVER_H

#include "lib/engine/engine.h"
#include "lib/engine/lanes.h"
#include "lib/input/framer.h"

#include <pthread.h>

/* One thread's memory. */
typedef struct {
    Buffer range_bytes; /* the bytes of a range of a file */
    Lines lines;
    Buffer scratch;
    pthread_t thread;
    void (*work)(void *context, uint32_t thread);
    void *context;
    uint32_t index;
    char own_cache_line[128];
} ThreadState;

/* One chunk on its way from the cutter to the caller. */
typedef struct {
    Buffer text; /* the chunk's bytes, if the cutter read them */
    Chunk chunk;
    size_t spent_from; /* bytes of a mapping that whoever takes this chunk is to release */
    size_t spent_size;
    bool dropped; /* it or a chunk before it could not be read, so it is to be cut again */
    Items items;
    size_t row_bytes;        /* the bytes of an average line, or of a .npy row */
    bool gives_up;           /* its last item is an error that ends the run */
    _Atomic uint64_t solved; /* 1 once it is, and 0 from when it is cut */
} Slot;

/* Sizes that were found by measurement. Tests shrink them, to meet every seam in small inputs. */
typedef struct {
    size_t chunk_bytes;
    size_t rows_per_chunk;  /* chunks grow to hold about this many, or overlap would dominate */
    uint64_t threads_from;  /* bytes of input, or cells in memory, that pay for starting threads */
    uint64_t cells_per_job; /* of grids in memory */
} Tuning;

enum { MAX_THREADS = 64, SLOTS_PER_THREAD = 4 };

struct tetro_solver {
    Engine engine;
    tetro_layout layout;
    Skips skips;
    bool keep_going;
    uint32_t threads;        /* that there is memory for */
    uint32_t usable_threads; /* of those; 0 until threads are first wanted, as asking takes time */
    Tuning tuning;

    bool gives_views; /* TETRO_WHOLE_GRIDS */

    Fault fault;
    tetro_error error;
    tetro_verdict verdict; /* its message is in `fault` */
    Fault verdict_detail;

    ThreadState *thread_states; /* `threads` of them */
    Slot *slots;                /* SLOTS_PER_THREAD for each */
    FramerMemory framer_memory;
    Buffer utf16_staging;
    Descriptor descriptor;
    Buffer output_text; /* these two are the checker's */
    Buffer jury_text;
};

/* Takes as much as the caller's version of a struct has, and zeroes the rest. Its first field is
 * its size, where 0 stands for `first_size`. Fields from a later version than ours are fine while
 * they are zero. Returns false if the struct is too small, or has such a field set. */
bool read_sized_struct(const void *given, size_t first_size, void *ours, size_t our_size);

/* The work of every call that takes a batch. `release` may be null. */
tetro_status solve_source(tetro_solver *solver, Source source, tetro_release_fn *release,
                          tetro_event_fn *on_event, void *context);

/* The slots that chunks of `wanted` bytes may fill. A thread needs two to keep busy, and with
 * chunks of the usual size every thread gets them. */
size_t fitting_ring_size(const Tuning *tuning, size_t threads, size_t wanted);

/* Clears the solver's error, at the start of a call. */
void solver_begin(tetro_solver *solver);

/* Keeps the fault as the solver's error, and returns its status. */
tetro_status solver_fail(tetro_solver *solver, const Fault *fault, uint64_t grid);

tetro_status solver_refuse_argument(tetro_solver *solver, const char *message);

/* Returns false with a fault on failure. */
bool solve_band(const Engine *engine, ThreadState *state, const Band *band, Origin origin,
                Placement *best, Fault *fault);

/* `origin` is the first grid's. Returns the count, or the index of the grid that failed. */
size_t solve_stack(const Engine *engine, ThreadState *state, const Stack *stack, Origin origin,
                   Results results, Fault *fault);

ALWAYS_INLINE void set_result(const Engine *engine, const Placement *placement,
                              tetro_result *result) {
    if (engine->find_place) {
        *result = placement_result(placement);
    } else {
        *result = (tetro_result){.sum = placement->sum};
    }
}

#endif
