/* The calls that are safe in an interrupt: counting frames and posting jobs. */
#include "interrupt.h"

#include "core/state/error.h"

static uint8_t index_after(const tk_interrupts *queue, uint8_t index) {
    return index == queue->last ? 0 : (uint8_t)(index + 1);
}

void tk_count_frame_from_interrupt(tk_world *world) {
    tk_interrupts *queue = &world->interrupts;
    TK_STORE_SHARED(&queue->frames_counted, (uint16_t)(queue->frames_counted + 1));
}

uint32_t tk_take_counted_frames(tk_world *world, uint32_t most) {
    tk_interrupts *queue = &world->interrupts;
    uint16_t counted = TK_LOAD_SHARED(&queue->frames_counted);
    uint16_t frames = (uint16_t)(counted - queue->frames_taken);
    queue->frames_taken = counted;
    return frames < most ? frames : most;
}

tk_status tk_post_from_interrupt(tk_world *world, int priority, tk_handler *handler,
                                 intptr_t data) {
    tk_interrupts *queue = &world->interrupts;
    uint8_t at = queue->write_at;
    if (!handler) {
        return TK_ERR_ARGUMENT;
    }
    TK_WILL_CALL(world, tk_interrupts_deliver);
    TK_COMPILER_FENCE();
    if (index_after(queue, at) == TK_LOAD_SHARED(&queue->read_at)) {
        /* One ahead of what was reported, however many are dropped, so that it cannot wrap. */
        uint8_t reported = TK_LOAD_SHARED(&queue->dropped_reported);
        TK_STORE_SHARED(&queue->dropped, (uint8_t)(reported + 1));
        return TK_ERR_CAPACITY;
    }
    queue->jobs[at] = (tk_interrupt_job){handler, data, priority};
    TK_COMPILER_FENCE();
    TK_STORE_SHARED(&queue->write_at, index_after(queue, at));
    return TK_OK;
}

void tk_interrupts_deliver(tk_world *world) {
    tk_interrupts *queue = &world->interrupts;
    uint8_t end = TK_LOAD_SHARED(&queue->write_at);
    uint8_t dropped = TK_LOAD_SHARED(&queue->dropped);
    TK_COMPILER_FENCE();
    for (uint8_t at = queue->read_at; at != end;) {
        tk_interrupt_job job = queue->jobs[at];
        if (tk_post(world, job.priority, job.handler, job.data) != TK_OK) {
            break;
        }
        at = index_after(queue, at);
        TK_COMPILER_FENCE();
        TK_STORE_SHARED(&queue->read_at, at);
    }
    if (dropped != queue->dropped_reported) {
        TK_STORE_SHARED(&queue->dropped_reported, dropped);
        tk_refuse(world, TK_E_POOL_FULL, "tk_post_from_interrupt", (unsigned)queue->last,
                  "max_interrupt_jobs");
    }
}
