/* Rewind. The history is a ring buffer of keyframe blocks, each a snapshot and the input of the
 * frames after it. A seek restores a snapshot and runs those frames again. */
#include "core/world/interrupt.h"
#include "history_replay.h"

#if !TK_BARE_METAL
#include <stdlib.h>
#endif

#define DEFAULT_HISTORY_BUDGET 8000000U
#define DEFAULT_KEYFRAME_EVERY 30U
#define MAX_KEYFRAME_EVERY 65535U

/* In memory, keyframe_every inputs follow this header, and the snapshot follows them. */
typedef struct keyframe_block keyframe_block;
struct keyframe_block {
    keyframe_block *older, *newer;
    size_t size;           /* of the whole block, with its snapshot */
    uint32_t frame;        /* of the snapshot */
    uint32_t code_version; /* of the snapshot, and of all its steps */
    uint32_t steps;        /* how many inputs are filled in */
    uint32_t lanes[];      /* tk_lane_count of them for each input */
};

struct tk_history {
    tk_observer observer;
    tk_world *world;
    void *allocation;  /* null if the memory is the host's */
    char *start, *end; /* of the ring buffer */
    keyframe_block *oldest, *newest;
    size_t used; /* bytes in blocks */
    uint32_t keyframe_every;
    uint32_t restores; /* the world's count; if that differs, someone else has restored the world */
    uint32_t outside_changes; /* likewise: the world now refuses the keyframes */
    bool interrupted; /* this step runs jobs from an interrupt, which input cannot reproduce */
    bool failing;     /* a failure has been reported, and no other is until a keyframe succeeds */
};

static size_t block_header_size(const tk_history *history) {
    return sizeof(keyframe_block) +
           history->keyframe_every * tk_lane_count(history->world) * sizeof(uint32_t);
}

static void keep_input(const tk_world *world, keyframe_block *block) {
    tk_frame_input input = tk_frame_input_of(world);
    size_t count = tk_lane_count(world);
    tk_copy(block->lanes + block->steps++ * count, input.lanes, count * sizeof *input.lanes);
}

static tk_frame_input kept_input(const tk_world *world, const keyframe_block *block,
                                 uint32_t step) {
    return tk_frame_input_from(world, block->lanes + step * tk_lane_count(world));
}

static void drop_keyframe_block(tk_history *history, const keyframe_block *block) {
    *(block->older ? &block->older->newer : &history->oldest) = block->newer;
    *(block->newer ? &block->newer->older : &history->newest) = block->older;
    TK_ASSERT(history->used >= block->size);
    history->used -= block->size;
}

static void empty_history(tk_history *history) {
    history->oldest = history->newest = NULL;
    history->used = 0;
    history->observer.needs_code = 0;
    history->outside_changes = history->world->outside_changes;
    history->restores = history->world->restores;
}

static bool history_is_current(const tk_history *history) {
    return history->newest && history->restores == history->world->restores &&
           history->outside_changes == history->world->outside_changes;
}

static void drop_later_frames(tk_history *history) {
    uint32_t frame = tk_frame(history->world);
    if (!history_is_current(history)) {
        empty_history(history);
    }
    while (history->newest && history->newest->frame > frame) {
        drop_keyframe_block(history, history->newest);
    }
    if (history->newest) {
        history->newest->steps = frame - history->newest->frame;
    }
}

/* Drops the oldest blocks until there is room for `size` bytes. */
static keyframe_block *place_keyframe_block(tk_history *history, size_t size) {
    TK_ASSERT(size <= (size_t)(history->end - history->start));
    char *place =
        history->newest ? (char *)history->newest + history->newest->size : history->start;
    if (size > (size_t)(history->end - place)) {
        while (history->oldest && (char *)history->oldest >= place) {
            drop_keyframe_block(history, history->oldest);
        }
        place = history->start;
    }
    while (history->oldest && (char *)history->oldest >= place &&
           (char *)history->oldest < place + size) {
        drop_keyframe_block(history, history->oldest);
    }
    return (keyframe_block *)(void *)place;
}

static tk_status begin_keyframe_block(tk_history *history) {
    tk_world *world = history->world;
    size_t header = block_header_size(history);
    size_t size = tk_round_up(header + tk_snapshot_size(world), TK_ALIGN);
    bool reported = history->failing;
    history->failing = true;
    if (size > (size_t)(history->end - history->start)) {
        empty_history(history);
        return reported ? TK_ERR_CAPACITY : tk_refuse(world, TK_E_BUDGET, size);
    }
    if (history->newest && history->newest->steps == 0) {
        drop_keyframe_block(history, history->newest);
    }
    keyframe_block *block = place_keyframe_block(history, size);
    tk_status status = tk_snapshot(world, (char *)block + header, size - header);
    if (status != TK_OK) {
        empty_history(history);
        return status;
    }
    *block =
        (keyframe_block){history->newest, NULL, size, tk_frame(world), world->live.code_version, 0};
    *(history->newest ? &history->newest->newer : &history->oldest) = block;
    history->newest = block;
    history->used += size;
    history->observer.needs_code = history->oldest->code_version + 1;
    history->failing = false;
    return TK_OK;
}

static void history_before_step(tk_observer *observer) {
    tk_history *history = (tk_history *)observer;
    drop_later_frames(history);
    if (history->newest ? history->newest->code_version != history->world->live.code_version
                        : !history->failing) {
        (void)begin_keyframe_block(history);
    }
    if (history->newest) {
        TK_ASSERT(history->newest->steps < history->keyframe_every);
        keep_input(history->world, history->newest);
    }
    history->interrupted = tk_interrupts_pending(&history->world->interrupts);
}

static tk_status history_after_step(tk_observer *observer) {
    tk_history *history = (tk_history *)observer;
    bool due = history->newest ? history->newest->steps == history->keyframe_every
                               : tk_frame(history->world) % history->keyframe_every == 0;
    if (due || history->interrupted) {
        (void)begin_keyframe_block(history); /* the game goes on, even with no history */
    }
    return TK_OK;
}

tk_history *tk_history_create(tk_world *world, const tk_history_def *def) {
    static const char call[] = "tk_history_create";
    tk_history_def chosen = def ? *def : (tk_history_def){0};
    uint32_t every = chosen.keyframe_every ? chosen.keyframe_every : DEFAULT_KEYFRAME_EVERY;
    size_t budget = chosen.budget || chosen.memory ? chosen.budget : DEFAULT_HISTORY_BUDGET;
    if (!tk_require_idle(world, call)) {
        return NULL;
    }
    if (every > MAX_KEYFRAME_EVERY) {
        tk_refuse(world, TK_E_OVER_LIMIT, call, "keyframe_every", (size_t)every,
                  (size_t)MAX_KEYFRAME_EVERY);
        return NULL;
    }
    tk_history plan = {
        .observer = {.before_step = history_before_step, .after_step = history_after_step},
        .world = world,
        .keyframe_every = every};
    size_t own_size = tk_round_up(sizeof plan, TK_ALIGN);
    size_t least = own_size + block_header_size(&plan) + tk_snapshot_size(world) + 2 * TK_ALIGN;
    if (budget < least) {
        tk_refuse(world, TK_E_BUDGET, least);
        return NULL;
    }
    char *memory = chosen.memory;
#if !TK_BARE_METAL
    if (!memory && (memory = plan.allocation = malloc(budget)) == NULL) {
        tk_refuse(world, TK_E_MALLOC, call);
        return NULL;
    }
#else
    if (!memory) {
        tk_refuse(world, TK_E_NULL, call, "memory");
        return NULL;
    }
#endif
    tk_history *history = (tk_history *)(void *)(memory + (-(uintptr_t)memory & (TK_ALIGN - 1)));
    plan.start = (char *)history + own_size;
    plan.end = memory + budget;
    *history = plan;
    tk_add_observer(world, &history->observer);
    return history;
}

void tk_history_destroy(tk_history *history) {
    if (history && tk_remove_observer(history->world, &history->observer, "tk_history_destroy")) {
#if !TK_BARE_METAL
        free(history->allocation);
#endif
    }
}

tk_history_info tk_history_get(const tk_history *history) {
    if (!history_is_current(history)) {
        return (tk_history_info){tk_frame(history->world), tk_frame(history->world), 0};
    }
    return (tk_history_info){history->oldest->frame,
                             history->newest->frame + history->newest->steps, history->used};
}

static const keyframe_block *keyframe_before(const tk_history *history, uint32_t frame) {
    const keyframe_block *block = history->newest;
    while (block->frame > frame) {
        block = block->older;
    }
    return block;
}

static tk_status restore_keyframe(tk_history *history, const keyframe_block *block) {
    size_t header = block_header_size(history);
    tk_status status =
        tk_restore(history->world, (const char *)block + header, block->size - header);
    history->restores = history->world->restores;
    return status;
}

tk_status tk_history_seek(tk_history *history, uint32_t frame) {
    tk_world *world = history->world;
    tk_history_info held = tk_history_get(history);
    if (!tk_require_idle(world, "tk_history_seek")) {
        return TK_ERR_STATE;
    }
    if (frame < held.oldest || frame > held.newest) {
        return tk_refuse(world, TK_E_NOT_HELD, (unsigned)frame, (unsigned)held.oldest,
                         (unsigned)held.newest);
    }
    if (history_is_current(history)) {
        const keyframe_block *block = keyframe_before(history, frame);
        tk_status status = restore_keyframe(history, block);
        if (status != TK_OK) {
            return status;
        }
        for (uint32_t step = 0; step < frame - block->frame; step++) {
            tk_frame_input input = kept_input(world, block, step);
            tk_repeat_frame(world, &input);
        }
    }
    if (world->effects_shown == world->effect_count) {
        world->effects_shown = world->effect_count = 0;
    }
    return TK_OK;
}

uint32_t tk_history_rewind(tk_history *history, uint32_t frames) {
    uint32_t frame = tk_frame(history->world);
    uint32_t most = frame - tk_history_get(history).oldest;
    frames = frames < most ? frames : most;
    return tk_history_seek(history, frame - frames) == TK_OK ? frames : 0;
}

tk_status tk_history_mark(tk_history *history) {
    if (!tk_require_idle(history->world, "tk_history_mark")) {
        return TK_ERR_STATE;
    }
    drop_later_frames(history);
    history->failing = false;
    return begin_keyframe_block(history);
}

#if TK_DEBUG_TOOLS
/* Each keyframe on the way is restored, since it may hold a change that the host marked. */
tk_status tk_history_replay(tk_history *history, uint32_t frame, tk_replay_guide *guide,
                            void *user) {
    tk_status status = tk_history_seek(history, frame);
    const keyframe_block *block =
        status == TK_OK && history_is_current(history) ? keyframe_before(history, frame) : NULL;
    while (block && status == TK_OK) {
        uint32_t step = tk_frame(history->world) - block->frame;
        if (step == block->steps && block->newer) {
            block = block->newer;
            status = restore_keyframe(history, block);
        } else if (step < block->steps) {
            tk_frame_input input = kept_input(history->world, block, step);
            if (!guide(user, &input)) {
                break;
            }
            tk_repeat_frame(history->world, &input);
        } else {
            (void)guide(user, NULL);
            break;
        }
    }
    return status;
}
#endif
