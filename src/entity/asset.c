/* Counts the holds on each asset. The host keeps its own record of what is loaded, and is told the
 * difference, so there is no queue of events to overflow or to go wrong after a restore. */
#include "action_types.h"
#include "core/state/heap.h"
#include "entity_action.h"

#define FEWEST_ASSET_COUNTS 16

/* Every hold uses some heap, so a count of holds fits in a tk_ref. */
static tk_ref *hold_counts(const tk_world *world) {
    return tk_at(world, tk_entity_layer_of(world)->asset_holds);
}

static bool make_room_to_count(tk_world *world, uint32_t asset) {
    tk_entity_state *layer = tk_entity_layer_of(world);
    if (asset < layer->asset_count) {
        return true;
    }
    size_t count = FEWEST_ASSET_COUNTS;
    while (count <= asset) {
        count *= 2;
    }
    tk_ref *counts = tk_heap_take(world, count * sizeof *counts);
    if (!counts) {
        return false;
    }
    tk_fill(counts, 0, count * sizeof *counts);
    if (layer->asset_count) {
        tk_copy(counts, hold_counts(world), layer->asset_count * sizeof *counts);
        tk_heap_give(world, hold_counts(world));
    }
    layer->asset_holds = tk_ref_of(world, counts);
    layer->asset_count = (uint16_t)count;
    return true;
}

bool tk_count_hold(tk_world *world, uint32_t asset) {
    bool countable = tk_entity_layer_take(world) && make_room_to_count(world, asset);
    if (countable) {
        hold_counts(world)[asset]++;
    }
    return countable;
}

/* Counts a hold, and gives zeroed memory for it. */
static tk_status take_hold(tk_world *world, uint32_t asset, size_t size, const char *call,
                           void **hold) {
    if (asset >= TK_MAX_ASSETS) {
        return tk_refuse(world, TK_E_ASSET, call, (unsigned)asset, TK_MAX_ASSETS - 1);
    }
    bool existed = tk_entity_layer_of(world) != NULL;
    void *memory = tk_entity_action_take(world, size);
    if (!memory) {
        return tk_refuse(world, TK_E_HEAP_FULL, call, size);
    }
    if (!make_room_to_count(world, asset)) {
        tk_heap_give(world, memory);
        tk_entity_layer_undo(world, existed);
        return tk_refuse(world, TK_E_HEAP_FULL, call, ((size_t)asset + 1) * sizeof(tk_ref));
    }
    *hold = memory;
    hold_counts(world)[asset]++;
    return TK_OK;
}

static void uncount_hold(tk_world *world, uint16_t asset) {
    TK_ASSERT(asset < tk_entity_layer_of(world)->asset_count && hold_counts(world)[asset]);
    hold_counts(world)[asset]--;
}

static void release_task_hold(tk_world *world, tk_resource *resource) {
    uncount_hold(world, ((tk_task_hold *)resource)->asset);
    tk_heap_give(world, resource);
}

static void visit_task_hold(const tk_world *world, const tk_resource *resource,
                            tk_state_visitor *out) {
    (void)world;
    tk_visit_field(out, "asset", ((const tk_task_hold *)resource)->asset);
}

const tk_resource_kind tk_task_hold_kind = {"asset", release_task_hold, visit_task_hold};

tk_status tk_asset_hold(tk_self *self, uint32_t asset) {
    static const char call[] = "tk_asset_hold";
    tk_task_record *task = tk_require_running(self, call);
    void *memory = NULL;
    tk_status status =
        task ? take_hold(self->world, asset, sizeof(tk_task_hold), call, &memory) : TK_ERR_STATE;
    if (memory) {
        tk_task_hold *hold = memory;
        hold->asset = (uint16_t)asset;
        tk_resource_attach(self->world, task, &hold->resource, &tk_task_hold_kind);
    }
    return status;
}

bool tk_asset_release(tk_self *self, uint32_t asset) {
    tk_world *world = self->world;
    const tk_task_record *task = tk_require_running(self, "tk_asset_release");
    TK_EACH_LINK (link, world, task ? task->resources : 0) {
        tk_resource *resource = TK_CONTAINER(link, tk_resource, link);
        if (resource->kind == &tk_task_hold_kind && ((tk_task_hold *)resource)->asset == asset) {
            tk_list_remove(world, link);
            release_task_hold(world, resource);
            return true;
        }
    }
    return false;
}

static void stop_entity_hold(tk_world *world, tk_entity_action *action) {
    uncount_hold(world, ((tk_entity_hold *)action)->asset);
}

static void visit_entity_hold(const tk_world *world, const tk_entity_action *action,
                              tk_state_visitor *out) {
    (void)world;
    tk_visit_field(out, "asset", ((const tk_entity_hold *)action)->asset);
}

const tk_entity_action_kind tk_entity_hold_kind = {
    .name = "asset", .stop = stop_entity_hold, .visit = visit_entity_hold};

tk_status tk_entity_hold_asset(tk_world *world, tk_entity handle, uint32_t asset) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    void *memory = NULL;
    tk_status status =
        entity ? take_hold(world, asset, sizeof(tk_entity_hold), "tk_entity_hold_asset", &memory)
               : TK_OK;
    if (memory) {
        tk_entity_hold *hold = memory;
        hold->asset = (uint16_t)asset;
        tk_entity_action_start(world, &hold->action, &tk_entity_hold_kind, entity, 0);
    }
    return status;
}

static uint32_t counted_assets(const tk_world *world) {
    const tk_entity_state *layer = world ? tk_entity_layer_of(world) : NULL;
    return layer ? layer->asset_count : 0;
}

uint32_t tk_asset_holds(const tk_world *world, uint32_t asset) {
    return asset < counted_assets(world) ? hold_counts(world)[asset] : 0;
}

tk_status tk_assets_sync(const tk_world *world, bool *loaded, size_t count,
                         tk_asset_handler *handler, void *user) {
    if (!loaded || !handler) {
        const char *missing = loaded ? "handler" : "loaded";
        return world ? tk_refuse(world, TK_E_NULL, "tk_assets_sync", missing) : TK_ERR_ARGUMENT;
    }
    for (size_t asset = count; asset < counted_assets(world); asset++) {
        if (hold_counts(world)[asset]) {
            return tk_refuse(world, TK_E_ASSET_UNLISTED, (unsigned)asset, count);
        }
    }
    for (int load = 0; load < 2; load++) {
        for (uint32_t asset = 0; asset < count && asset < TK_MAX_ASSETS; asset++) {
            if (loaded[asset] != load && (tk_asset_holds(world, asset) != 0) == load) {
                loaded[asset] = load;
                handler(asset, load, user);
            }
        }
    }
    return TK_OK;
}
