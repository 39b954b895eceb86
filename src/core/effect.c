#include "report.h"
#include "step.h"

void tk_effect_emit(tk_world *world, int32_t kind, int32_t value) {
    if (world->live.muted) {
        return;
    }
    TK_WILL_CALL(world, tk_drop_shown_effects);
    /* The last step's effects may still be here, so the array holds two steps' worth. */
    if (world->effect_count - world->effects_shown == world->max_effects) {
        tk_refuse(world, TK_E_POOL_FULL, "tk_effect_emit", (unsigned)world->max_effects,
                  "max_effects");
        return;
    }
    world->effects[world->effect_count++] = (tk_effect){world->live.now, kind, value};
}

const tk_effect *tk_effects(const tk_world *world, size_t *count) {
    if (count) {
        *count = world->effects_shown;
    }
    return world->effects;
}
