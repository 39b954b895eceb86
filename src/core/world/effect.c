/* Effects: events, such as sounds, that the game queues for the host to read after a step. */
#include "effect.h"

#include "core/state/error.h"

void tk_drop_shown_effects(tk_world *world) {
    TK_ASSERT(world->effects_shown <= world->effect_count);
    world->effect_count = (tk_ref)(world->effect_count - world->effects_shown);
    tk_move(world->effects, world->effects + world->effects_shown,
            world->effect_count * sizeof(tk_effect));
    world->effects_shown = 0;
}

/* The last step's effects may still be here, so the array holds two steps' worth. */
static tk_ref waiting_effects(const tk_world *world) {
    return (tk_ref)(world->effect_count - world->effects_shown);
}

static void queue_effect(tk_world *world, int32_t kind, int32_t value) {
    TK_WILL_CALL(world, tk_drop_shown_effects);
    world->effects[world->effect_count++] = (tk_effect){world->live.now, kind, value};
}

void tk_effect_emit(tk_world *world, int32_t kind, int32_t value) {
    if (world->live.muted) {
        return;
    }
    if (waiting_effects(world) >= world->max_effects) {
        tk_refuse(world, TK_E_POOL_FULL, "tk_effect_emit", (unsigned)world->max_effects,
                  "max_effects");
        return;
    }
    queue_effect(world, kind, value);
}

/* A full queue has one more place, which holds the step's latest request. */
void tk_request_save(tk_world *world, int32_t slot) {
    if (waiting_effects(world) > world->max_effects) {
        world->effect_count--;
    }
    queue_effect(world, TK_EFFECT_SAVE, slot);
}

const tk_effect *tk_effects(const tk_world *world, size_t *count) {
    if (count) {
        *count = world->effects_shown;
    }
    return world->effects;
}

bool tk_save_requested(const tk_world *world, int32_t *slot) {
    for (size_t i = world->effects_shown; i-- > 0;) {
        if (world->effects[i].kind == TK_EFFECT_SAVE) {
            if (slot) {
                *slot = world->effects[i].value;
            }
            return true;
        }
    }
    return false;
}
