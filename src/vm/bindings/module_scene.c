/* Scenes and groups, for scripts. */
#include "core/world/group.h"
#include "intercept_errors.h"
#include "vm/routine_number.h"

enum { SCENE_BY_CHANGE, SCENE_BY_PUSH };
enum { GROUP_PAUSE, GROUP_RESUME, GROUP_DESTROY };

/* A script always runs inside a step or a handler, so a change of scene is only queued here, and
 * none of the game's code runs. */
static void script_enter_scene(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    intptr_t number = tk_arg_routine(call, 0);
    uint32_t routine = 0;
    const tk_script *script = tk_script_of_number(world, number, &routine);
    if (routine == TK_NO_ROUTINE) {
        tk_host_fail(call, NULL);
        return;
    }
    tk_scene_def def = {.name = tk_routine_name(&script->bytecode, routine),
                        .enter = tk_enter_script_scene,
                        .data = number};
    (void)(tk_host_tag(call) == SCENE_BY_PUSH ? tk_scene_push
                                              : tk_scene_change)(tk_intercept_begin(call), &def);
    tk_intercept_end(world);
}

static void script_pop_scene(tk_host_call *call) {
    (void)tk_scene_pop(tk_intercept_begin(call));
    tk_intercept_end(tk_host_world(call));
}

static void script_scene_name(tk_host_call *call) {
    tk_return_string(call, tk_scene_name(tk_host_world(call)));
}

static void script_scene_depth(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_scene_depth(tk_host_world(call)));
}

static void script_new_group(tk_host_call *call) {
    tk_group_def def = {.persistent = tk_arg_bool(call, 0)};
    tk_return_group(call, tk_group_create(tk_intercept_begin(call), &def));
    tk_intercept_end(tk_host_world(call));
}

static void script_this_group(tk_host_call *call) {
    tk_return_group(call, tk_group_current(tk_host_world(call)));
}

static void script_scene_group(tk_host_call *call) {
    tk_return_group(call, tk_scene_group(tk_host_world(call)));
}

static void script_control_group(tk_host_call *call) {
    int32_t action = tk_host_tag(call);
    const tk_group_record *group = tk_find_group(tk_host_world(call), tk_arg_group(call, 0));
    if (action == GROUP_DESTROY && group && group->built_in) {
        tk_host_fail(call, TK_F_SCENE_GROUP);
        return;
    }
    (action == GROUP_PAUSE    ? tk_group_pause
     : action == GROUP_RESUME ? tk_group_resume
                              : tk_group_destroy)(tk_host_world(call), tk_arg_group(call, 0));
}

static void script_group_speed(tk_host_call *call) {
    tk_world *world = tk_host_world(call);
    int32_t num = 0;
    int32_t den = 0;
    if (tk_arg_within(call, 1, "times", 1, UINT16_MAX, &num) &&
        tk_arg_within(call, 2, "over", 1, UINT16_MAX, &den) &&
        tk_group_alive(world, tk_arg_group(call, 0))) {
        (void)tk_group_set_speed(tk_intercept_begin(call), tk_arg_group(call, 0), (uint32_t)num,
                                 (uint32_t)den);
        tk_intercept_end(world);
    }
}

static void script_group_is_paused(tk_host_call *call) {
    tk_return_bool(call, tk_group_paused(tk_host_world(call), tk_arg_group(call, 0)));
}

static void script_group_is_alive(tk_host_call *call) {
    tk_return_bool(call, tk_group_alive(tk_host_world(call), tk_arg_group(call, 0)));
}

static void script_group_now(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_group_now(tk_host_world(call), tk_arg_group(call, 0)));
}

static const tk_binding scene_bindings[] = {
    TK_BIND_FUNCTION_WITH("ChangeScene(scene as routine)", script_enter_scene, SCENE_BY_CHANGE),
    TK_BIND_FUNCTION_WITH("PushScene(scene as routine)", script_enter_scene, SCENE_BY_PUSH),
    TK_BIND_FUNCTION("PopScene()", script_pop_scene),
    TK_BIND_PROPERTY("SceneName as string", script_scene_name, NULL),
    TK_BIND_PROPERTY("SceneDepth as long", script_scene_depth, NULL),
    TK_BIND_TYPE("group"),
    TK_BIND_FUNCTION("NewGroup(persistent as bool = false) as group", script_new_group),
    TK_BIND_PROPERTY("ThisGroup as group", script_this_group, NULL),
    TK_BIND_PROPERTY("SceneGroup as group", script_scene_group, NULL),
    TK_BIND_FUNCTION_WITH("group.Pause()", script_control_group, GROUP_PAUSE),
    TK_BIND_FUNCTION_WITH("group.Resume()", script_control_group, GROUP_RESUME),
    TK_BIND_FUNCTION_WITH("group.Destroy()", script_control_group, GROUP_DESTROY),
    TK_BIND_FUNCTION("group.SetSpeed(times as long, over as long = 1)", script_group_speed),
    TK_BIND_PROPERTY("group.IsPaused as bool", script_group_is_paused, NULL),
    TK_BIND_PROPERTY("group.IsAlive as bool", script_group_is_alive, NULL),
    TK_BIND_PROPERTY("group.Now as long", script_group_now, NULL),
};

const tk_module tk_scene_module = TK_MODULE(scene_bindings);
