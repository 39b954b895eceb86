/* The stack of scenes. A change, push or pop is queued as a request, and carried out later. */
#include "scene.h"

#include "core/state/profile_event.h"
#include "core/task/fiber.h"
#include "core/task/task_end.h"
#include "group.h"
#include "port/port.h"
#include "step.h"

static void call_for_top_scene(tk_world *world, tk_handler *handler) {
    const tk_scene_record *scene = tk_top_scene(world);
    if (handler) {
        tk_context outer = tk_enter_group(world, scene->group);
        handler(world, scene->def.data);
        world->context = outer;
    }
}

static void spawn_main(tk_world *world, intptr_t data) {
    const tk_scene_def *def = &tk_top_scene(world)->def;
    tk_spawn(world, &(tk_task_def){.fn = def->main, .name = def->name, .pointer = (void *)data});
}

static void enter_scene(tk_world *world, const tk_scene_def *def) {
    TK_ASSERT(world->live.scene_depth < world->max_scenes);
    uint8_t depth = world->live.scene_depth++;
    world->scenes[depth] = (tk_scene_record){.def = *def};
    if (tk_pool_full(TK_GROUPS(world))) {
        tk_port_panic("every group's slot has been reused 2^31 times; raise max_groups");
    }
    world->scenes[depth].group = tk_group_create_built_in(world, depth);
    tk_refresh_groups(world);
    tk_profile(world, TK_PROFILE_SCENE);
    call_for_top_scene(world, def->enter);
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
    enter_scene(world, &request.def);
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
