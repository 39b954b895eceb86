/* The stack of scenes. A change, push or pop is queued as a request, and carried out later. */
#include "scene.h"

#include "core/state/guard.h"
#include "core/state/heap.h"
#include "core/state/profile_event.h"
#include "core/state/rules.h"
#include "core/task/fiber.h"
#include "core/task/stack.h"
#include "core/task/task.h"
#include "core/task/task_end.h"
#include "group.h"
#include "port/port.h"
#include "step.h"

static void call_for_top_scene(tk_world *world, tk_handler *handler) {
    const tk_scene_record *scene = tk_top_scene(world);
    if (handler) {
        tk_context outer = tk_enter_group(world, scene->group);
        tk_call_handler(world, handler, scene->def.data, "a scene's handler");
        world->context = outer;
    }
}

static void spawn_main(tk_world *world, intptr_t data) {
    const tk_scene_def *def = &tk_top_scene(world)->def;
    tk_spawn(world, &(tk_task_def){.fn = def->main, .name = def->name, .pointer = (void *)data});
}

/* The heap that the scene's task needs if it is a script's, or else zero. */
static size_t heap_for_scene(const tk_world *world, const tk_scene_def *def) {
    const tk_layer *layer = world->live.layers[TK_LAYER_VM].hooks;
    return layer ? layer->heap_for_scene(world, def) : 0;
}

/* The def field whose limit leaves no room for the new scene's task, or null. A change of scene can
 * count on what the old scene's tasks hold. */
static const char *lack_of_room(tk_world *world, const tk_scene_def *def, bool changing) {
    size_t heap = heap_for_scene(world, def);
    if ((!def->main && !heap) || !tk_has_rule(world, TK_RULE_WHOLE_REFUSALS)) {
        return NULL;
    }
    size_t stack = world->stacks.default_size;
    bool has_slot = tk_find_task_slots(world, 1);
    bool has_memory = heap ? tk_heap_fits(world, heap) : tk_stack_fits(world, stack);
    for (const tk_task_record *task = NULL;
         changing && !(has_slot && has_memory) &&
         (task = tk_pool_next(world, TK_TASKS(world), task)) != NULL;) {
        if (tk_group_of(world, &task->node)->scene + 1 == world->live.scene_depth) {
            has_slot = true;
            has_memory |=
                task->self && (tk_has_stack(task) ? !heap && tk_fiber_of(task)->asked_size >= stack
                                                  : heap && tk_heap_block_size(task->self) >= heap);
        }
    }
    return !has_slot ? "max_tasks" : has_memory ? NULL : heap ? "heap_size" : "stack_memory";
}

static tk_status refuse_scene(tk_world *world, const tk_scene_def *def, const char *field) {
    return tk_refuse(world, TK_E_SCENE_ROOM, def->name ? def->name : "(unnamed)", field);
}

/* Keeps a slot and memory for the scene's task from the handlers that run before it is spawned.
 * Returns the memory, or null if there is none yet. */
static void *reserve_room(tk_world *world, const tk_scene_def *def) {
    size_t heap = heap_for_scene(world, def);
    size_t stack = world->stacks.default_size;
    world->main_reserved = (def->main || heap) && tk_has_rule(world, TK_RULE_WHOLE_REFUSALS);
    if (!world->main_reserved) {
        return NULL;
    }
    return heap                          ? tk_heap_take(world, heap)
           : tk_stack_fits(world, stack) ? tk_stack_take_any(world, stack, "a scene's task")
                                         : NULL;
}

static void release_room(tk_world *world, void *memory, bool in_heap) {
    world->main_reserved = false;
    if (memory && in_heap) {
        tk_heap_give(world, memory);
    } else if (memory) {
        tk_stack_reuse(world, memory);
    }
}

static void enter_scene(tk_world *world, const tk_scene_def *def, void *reserved) {
    TK_ASSERT(world->live.scene_depth < world->max_scenes);
    uint8_t depth = world->live.scene_depth++;
    world->scenes[depth] = (tk_scene_record){.def = *def};
    if (tk_pool_full(TK_GROUPS(world))) {
        tk_port_panic("every group's slot has been reused 2^31 times; raise max_groups");
    }
    world->scenes[depth].group = tk_group_create_built_in(world, depth);
    tk_refresh_groups(world);
    tk_profile(world, TK_PROFILE_SCENE);
    bool enter_spawns = heap_for_scene(world, def) != 0;
    reserved = reserved || !def->enter ? reserved : reserve_room(world, def);
    call_for_top_scene(world, enter_spawns ? NULL : def->enter);
    release_room(world, reserved, enter_spawns);
    call_for_top_scene(world, enter_spawns ? def->enter : NULL);
    call_for_top_scene(world, def->main ? spawn_main : NULL);
}

static void end_top_scene(tk_world *world) {
    TK_ASSERT(world->live.scene_depth > 0);
    call_for_top_scene(world, tk_top_scene(world)->def.exit);
    tk_end_groups_of(world, (uint8_t)(world->live.scene_depth - 1));
    tk_clean_up(world);
    world->live.scene_depth--;
}

void tk_scene_apply_request(tk_world *world) {
    TK_ASSERT(world->live.request_count > 0 && world->busy);
    tk_live *live = &world->live;
    /* It stays in the queue while the old scene's handlers run, so that they see where it leads. */
    tk_scene_request request = live->requests[0];
    const char *lack = lack_of_room(world, &request.def, request.action == TK_SCENE_CHANGE);
    if (lack) {
        live->request_count = 0; /* the later ones count on this one */
        refuse_scene(world, &request.def, lack);
        return;
    }
    void *reserved = reserve_room(world, &request.def);
    world->scene_leaving = true;
    if (request.action == TK_SCENE_PUSH) {
        call_for_top_scene(world, tk_top_scene(world)->def.pause);
    } else {
        end_top_scene(world);
    }
    world->scene_leaving = false;
    tk_move(live->requests, live->requests + 1, --live->request_count * sizeof request);
    if (request.action == TK_SCENE_POP) {
        tk_refresh_groups(world);
        tk_profile(world, TK_PROFILE_SCENE);
        call_for_top_scene(world, tk_top_scene(world)->def.resume);
        return;
    }
    if (request.action == TK_SCENE_CHANGE) {
        live->clock_zero = live->now;
    }
    enter_scene(world, &request.def, reserved);
}

void tk_scenes_end_all(tk_world *world) {
    /* The last scene stays until the end, since handlers need a top scene to create things in. */
    while (world->live.scene_depth > 1) {
        end_top_scene(world);
    }
    call_for_top_scene(world, tk_top_scene(world)->def.exit);
    tk_end_groups_of(world, 0);
    tk_end_groups_of(world, TK_NO_SCENE);
    tk_clean_up(world);
}

static int depth_after_requests(const tk_live *live) {
    int depth = live->scene_depth;
    for (size_t i = 0; i < live->request_count; i++) {
        depth += live->requests[i].action == TK_SCENE_PUSH;
        depth -= live->requests[i].action == TK_SCENE_POP;
    }
    return depth;
}

static tk_status request_scene(tk_world *world, tk_scene_action action, const tk_scene_def *def,
                               const char *call) {
    tk_live *live = &world->live;
    size_t at = live->request_count;
    if (!def) {
        return tk_refuse(world, TK_E_NULL, call, "def");
    }
    if (action == TK_SCENE_PUSH && depth_after_requests(live) >= world->max_scenes) {
        return tk_refuse(world, TK_E_POOL_FULL, call, (unsigned)world->max_scenes, "max_scenes");
    }
    if (action == TK_SCENE_POP && depth_after_requests(live) <= 1) {
        return tk_refuse(world, TK_E_LAST_SCENE);
    }
    if (action == TK_SCENE_CHANGE && at > (size_t)world->scene_leaving &&
        live->requests[at - 1].action == TK_SCENE_CHANGE) {
        at--;
    }
    if (at == TK_MAX_SCENE_REQUESTS) {
        return tk_refuse(world, TK_E_SCENE_REQUESTS, call, TK_MAX_SCENE_REQUESTS);
    }
    const char *lack = at ? NULL : lack_of_room(world, def, action == TK_SCENE_CHANGE);
    if (lack) {
        return refuse_scene(world, def, lack);
    }
    live->requests[at] = (tk_scene_request){*def, (uint8_t)action};
    live->request_count = (uint8_t)(at + 1);
    TK_WILL_CALL(world, tk_settle_scenes);
    return world->busy ? TK_OK : tk_settle_scenes_between_steps(world);
}

tk_status tk_scene_change(tk_world *world, const tk_scene_def *def) {
    return request_scene(world, TK_SCENE_CHANGE, def, "tk_scene_change");
}

tk_status tk_scene_push(tk_world *world, const tk_scene_def *def) {
    return request_scene(world, TK_SCENE_PUSH, def, "tk_scene_push");
}

tk_status tk_scene_pop(tk_world *world) {
    return request_scene(world, TK_SCENE_POP, &(tk_scene_def){0}, "tk_scene_pop");
}

const char *tk_scene_name(const tk_world *world) {
    return tk_top_scene_name(world);
}

uint32_t tk_scene_depth(const tk_world *world) {
    return world->live.scene_depth;
}

tk_group tk_scene_group(const tk_world *world) {
    return tk_group_handle(world, tk_top_scene(world)->group);
}
