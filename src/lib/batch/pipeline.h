/* The pipeline solves a batch. Every chunk takes the same steps, for any input and number of
 * threads:
 *
 *   cut      on the calling thread, into a ring of slots (feeder.c)
 *   read     on any thread, if the chunk is only a byte range of a file or a buffer (pipeline.c)
 *   scan     on the same thread
 *   frame    on the same thread, once the chunk before has been framed
 *   solve    on the same thread, while the cells are still in its cache (results.c)
 *   deliver  on the calling thread, in order
 *
 * The calling thread waits for input only when the ring is empty. So every answer is out before a
 * read blocks, and no read is waiting when an error ends the run.
 *
 * Byte ranges are a fast path. If one cannot be read, it and the chunks after it are dropped. The
 * calling thread then reads those bytes as it would a stream's, and reports any failure. */
#ifndef LIB_BATCH_PIPELINE_H
#define LIB_BATCH_PIPELINE_H

#include "lib/batch/helpers.h"
#include "lib/input/cutter.h"

/* The budget for all the chunks in the ring. More would keep more threads busy on long rows, but
 * each slot and each thread needs memory in proportion to its chunks. */
enum { BYTES_IN_FLIGHT = 16 << 20 };

typedef struct {
    tetro_solver *solver;
    tetro_event_fn *on_event;
    void *context;
    Descriptor *file; /* null unless the input is a regular file */
    uint64_t records; /* the results and errors so far */
    Placement best;   /* the best in the bands so far of a grid that spans chunks */
    tetro_event event;
    tetro_grid view;
} Delivery;

typedef struct {
    tetro_solver *solver;
    tetro_release_fn *release; /* may be null */

    /* Only the thread whose chunk is next to be framed uses these, and the solver's framer. */
    bool dropping;        /* a byte range could not be read, so later chunks are dropped too */
    uint64_t group_start; /* see limit_items */
    size_t group_bytes;

    /* How the rows are written. It does not change once `knows_form` is set. */
    RowForm form;
    _Atomic bool knows_form;

    /* These three change only while the ring is empty. */
    uint64_t ring_start; /* the number of the chunk in slot 0 */
    size_t ring_size;
    Counter active_threads; /* threads from this index on take no chunk */

    /* How many chunks have passed each step, which is also the number of the next one to do so. */
    Counter cut;
    Counter claimed;
    Counter framed;
    Counter delivered;
    Counter deliveries_due; /* framing waits until this many chunks have been delivered */
    Waiting waiting;

    /* Only the calling thread writes the rest. */
    Cutter cutter;
    bool cut_all;
    bool helpers_started;
    bool rewound;         /* nothing more is cut until the dropped chunks have left the ring */
    uint64_t ranges_from; /* the first chunk that may be a byte range */
    size_t row_bytes;     /* these two describe the chunk that was delivered last */
    size_t item_bytes;
    uint64_t spent;    /* the offset up to which the input has been delivered */
    uint64_t released; /* the offset up to which slots have been given it to release */
    Delivery delivery;
} Pipeline;

ALWAYS_INLINE Slot *slot_of(const Pipeline *pipeline, uint64_t chunk) {
    return &pipeline->solver->slots[(chunk - pipeline->ring_start) % pipeline->ring_size];
}

/* Reads, scans, frames and solves the chunk with this number, which the thread has claimed. */
void process_chunk(Pipeline *pipeline, uint32_t thread, uint64_t number);

/* Claims and processes the next chunk. Returns false if none is waiting, or the thread is inactive.
 */
bool process_next(Pipeline *pipeline, uint32_t thread);

/* Delivers the oldest chunk, which must be solved, and frees its slot. This may end the run. */
void retire_oldest(Pipeline *pipeline);

/* If an item cannot be solved, an error replaces it and all the items after it. */
void solve_items(const tetro_solver *solver, Buffer *scratch, Slot *slot);

/* Returns false if the run is over. The solver's fault then says how it ended. */
bool deliver(Delivery *delivery, const Slot *slot);

#endif
