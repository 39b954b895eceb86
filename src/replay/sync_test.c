/* The sync test: after each step, rewinds and runs the last frames again, and reports any field
 * that comes out differently. */
#include <stdlib.h>

#include "core/world/interrupt.h"
#include "state_diff.h"
#include "step_observer.h"

static const char sync_test_name[] = "sync test";

/* A frame as it first ran. */
typedef struct tested_frame {
    tk_buffer before; /* a snapshot */
    tk_frame_input input;
    tk_buffer after; /* an encoded state dump */
} tested_frame;

struct tk_sync_test {
    tk_observer observer;
    tk_world *world;
    tk_state_dump dump;       /* scratch */
    tk_difference difference; /* the first one found */
    bool has_difference;
    tk_status snapshot_status; /* from before this step */
    bool interrupted;  /* this step runs jobs from an interrupt, which input cannot reproduce */
    uint32_t restores; /* the world's count; if that differs, someone else has restored the world */
    uint32_t code_changes;    /* likewise: the frames from before a reload cannot be run again */
    uint32_t outside_changes; /* likewise */
    uint32_t depth;           /* the capacity of `frames`, which is a ring */
    uint32_t held;            /* how many are filled in */
    uint32_t next;            /* the index for the coming step */
    tested_frame frames[];
};

static void sync_test_before_step(tk_observer *observer) {
    tk_sync_test *test = (tk_sync_test *)observer;
    tk_world *world = test->world;
    tested_frame *frame = &test->frames[test->next];
    if (test->restores != world->restores || test->code_changes != world->code_changes ||
        test->outside_changes != world->outside_changes) {
        test->outside_changes = world->outside_changes;
        test->code_changes = world->code_changes;
        test->restores = world->restores;
        test->held = 0;
    }
    test->interrupted = tk_interrupts_pending(&world->interrupts);
    frame->input = tk_frame_input_of(world);
    test->snapshot_status = tk_buffer_snapshot(&frame->before, world, sync_test_name);
}

/* Every frame is run even after a difference, so that the world ends where the host left it. */
static tk_status run_held_frames_again(tk_sync_test *test) {
    tk_world *world = test->world;
    TK_ASSERT(test->held > 0 && test->held <= test->depth);
    uint32_t first = test->next + test->depth - test->held;
    const tk_buffer *snapshot = &test->frames[first % test->depth].before;
    tk_status status = tk_restore(world, snapshot->bytes, snapshot->size);
    if (status != TK_OK) {
        return status;
    }
    world->restores = test->restores; /* the host's handles stay valid, so hide this restore */
    tk_difference found = {0};
    for (uint32_t i = 0; i < test->held; i++) {
        const tested_frame *frame = &test->frames[(first + i) % test->depth];
        tk_reader written = {frame->after.bytes, frame->after.size, false};
        tk_repeat_frame(world, &frame->input);
        if (status == TK_OK && !tk_state_dump_take(&test->dump, world, NULL, true)) {
            status = tk_refuse(world, TK_E_MALLOC, sync_test_name);
        } else if (status == TK_OK && !tk_state_dump_matches(&test->dump, NULL, written, &found)) {
            found.frame = tk_frame(world);
            status = TK_ERR_DESYNC;
        }
    }
    if (status == TK_ERR_DESYNC) {
        test->difference = test->has_difference ? test->difference : found;
        test->has_difference = true;
        tk_report_difference(world, &found, sync_test_name,
                             "; look for state outside the world, such as a static variable");
    }
    return status;
}

static tk_status sync_test_after_step(tk_observer *observer) {
    tk_sync_test *test = (tk_sync_test *)observer;
    tk_buffer *after = &test->frames[test->next].after;
    tk_status status = test->snapshot_status;
    after->size = 0;
    if (status == TK_OK && !(tk_state_dump_take(&test->dump, test->world, NULL, true) &&
                             tk_state_dump_write(&test->dump, after))) {
        status = tk_refuse(test->world, TK_E_MALLOC, sync_test_name);
    }
    if (status == TK_OK && !test->interrupted) {
        test->next = (test->next + 1) % test->depth;
        test->held += test->held < test->depth;
        status = run_held_frames_again(test);
    }
    if (status != TK_OK || test->interrupted) {
        test->held = 0;
    }
    return status;
}

tk_sync_test *tk_sync_test_create(tk_world *world, const tk_sync_test_def *def) {
    static const char call[] = "tk_sync_test_create";
    uint32_t depth = def && def->depth ? def->depth : 1;
    if (depth > TK_MAX_SYNC_DEPTH) {
        tk_refuse(world, TK_E_OVER_LIMIT, call, "depth", (size_t)depth, (size_t)TK_MAX_SYNC_DEPTH);
        return NULL;
    }
    tk_sync_test *test = tk_new_observer(world, sizeof *test + depth * sizeof(tested_frame), call);
    if (test) {
        test->observer =
            (tk_observer){.before_step = sync_test_before_step, .after_step = sync_test_after_step};
        test->world = world;
        test->depth = depth;
        tk_add_observer(world, &test->observer);
    }
    return test;
}

void tk_sync_test_destroy(tk_sync_test *test) {
    if (!test || !tk_remove_observer(test->world, &test->observer, "tk_sync_test_destroy")) {
        return;
    }
    for (uint32_t i = 0; i < test->depth; i++) {
        tk_buffer_free(&test->frames[i].before);
        tk_buffer_free(&test->frames[i].after);
    }
    tk_state_dump_free(&test->dump);
    free(test);
}

const tk_difference *tk_sync_test_difference(const tk_sync_test *test) {
    return test->has_difference ? &test->difference : NULL;
}
