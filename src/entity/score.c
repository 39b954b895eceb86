/* The players' scores. */
#include "score.h"
#include "entity_hooks.h"

bool tk_require_scorer(const tk_world *world, int player) {
    if (player < 0 || player >= TK_PLAYER_COUNT) {
        tk_refuse(world, TK_E_PLAYER, player, TK_PLAYER_COUNT - 1);
        return false;
    }
    return true;
}

int32_t tk_score(const tk_world *world, int player) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    return tk_require_scorer(world, player) && layer ? layer->scores[player] : 0;
}

static tk_status change_score(tk_world *world, int player, int32_t points, bool add,
                              const char *call) {
    if (!tk_require_scorer(world, player)) {
        return TK_ERR_ARGUMENT;
    }
    tk_entity_state *layer = tk_entity_layer_require(world, call);
    if (!layer) {
        return TK_ERR_CAPACITY;
    }
    layer->scores[player] = tk_saturated_add(add ? layer->scores[player] : 0, points);
    return TK_OK;
}

tk_status tk_set_score(tk_world *world, int player, int32_t score) {
    return change_score(world, player, score, false, "tk_set_score");
}

tk_status tk_add_score(tk_world *world, int player, int32_t points) {
    return change_score(world, player, points, true, "tk_add_score");
}
