/* Walkboxes, actors, dialogue and cutscenes for scripts. */
#include "core/state/rules.h"
#include "core/task/wait.h"
#include "intercept_errors.h"
#include "stage/stage_state.h"

#define TK_F_CORNERS "a walkbox needs an x and a y for each corner"
#define TK_F_FACING "an actor faces \"left\", \"right\", \"up\" or \"down\", not \"%s\""
#define TK_W_ACTOR_ENDED                                                                           \
    "this actor cannot %s: it ended with its scene, or was removed; to keep an actor, give "       \
    "NewActor true as its last argument"
#define TK_W_NO_BOX "there is no walkbox %d in this actor's scene, so it does not walk"

enum actor_property {
    ACTOR_NAME,
    ACTOR_X,
    ACTOR_Y,
    ACTOR_SPEED,
    ACTOR_FACING,
    ACTOR_COSTUME,
    ACTOR_VISIBLE,
    ACTOR_LINE,
    ACTOR_IS_WALKING,
    ACTOR_IS_TALKING,
    ACTOR_IS_ALIVE
};
enum actor_method { ACTOR_PLACE, ACTOR_FACE, ACTOR_FACE_XY, ACTOR_STOP, ACTOR_HUSH, ACTOR_REMOVE };
enum walk_form { WALK_TO_BOX, WALK_TO_SPOT, WALK_NEAR };

static tk_spot spot_argument(tk_host_call *call, size_t index) {
    return (tk_spot){tk_arg_long(call, index), tk_arg_long(call, index + 1)};
}

static tk_list floor_of_actor(const tk_world *world, tk_actor actor) {
    const tk_actor_record *record = tk_find_actor(world, actor);
    return record ? tk_walkboxes_under(world, record) : 0;
}

static uint32_t count_walkboxes(const tk_world *world, tk_list floor) {
    uint32_t count = 0;
    TK_EACH_LINK (link, world, floor) {
        count++;
    }
    return count;
}

/* For a call that looks at each box of the top scene. */
static void charge_for_floor(tk_host_call *call) {
    const tk_world *world = tk_host_world(call);
    tk_host_charge(call, 16 * count_walkboxes(world, tk_top_walkboxes(world)));
}

/* A route may look at each pair of boxes. */
static void charge_for_route(tk_host_call *call, tk_list floor) {
    uint32_t boxes = count_walkboxes(tk_host_world(call), floor);
    tk_host_charge(call, (boxes + 1) * (128 + 4 * boxes));
}

static void script_walkbox(tk_host_call *call) {
    tk_spot corners[TK_MAX_ARGUMENTS / 2] = {{0}};
    size_t count = (tk_arg_count(call) - 1) / 2;
    int32_t number = tk_arg_long(call, 0);
    if (tk_arg_count(call) % 2 == 0) {
        tk_host_fail(call, TK_F_CORNERS);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        corners[i] = spot_argument(call, 1 + 2 * i);
    }
    tk_world *world = tk_intercept_begin(call);
    charge_for_floor(call);
    if (count == 2) {
        (void)tk_walkbox_set(world, number, corners[0].x, corners[0].y, corners[1].x, corners[1].y);
    } else {
        (void)tk_walkbox_set_polygon(world, number, corners, count);
    }
    tk_intercept_end(world);
}

static void script_remove_walkbox(tk_host_call *call) {
    charge_for_floor(call);
    (void)tk_walkbox_remove(tk_host_world(call), tk_arg_long(call, 0));
}

static void script_clear_walkboxes(tk_host_call *call) {
    tk_walkboxes_clear(tk_host_world(call));
}

static void script_walkbox_at(tk_host_call *call) {
    charge_for_floor(call);
    tk_return_long(call, tk_walkbox_at(tk_host_world(call), spot_argument(call, 0)));
}

static void script_new_actor(tk_host_call *call) {
    tk_actor_def def = {.name = tk_arg_string(call, 0, NULL),
                        .spot = spot_argument(call, 1),
                        .persistent = tk_arg_bool(call, 3)};
    tk_world *world = tk_intercept_begin(call);
    tk_actor actor = tk_actor_create(world, &def);
    tk_intercept_end(world);
    tk_return_actor(call, actor);
}

static void get_actor_property(tk_host_call *call) {
    tk_actor actor = tk_arg_actor(call, 0);
    tk_actor_info info = tk_actor_get(tk_host_world(call), actor);
    bool alive = tk_actor_alive(tk_host_world(call), actor);
    switch (tk_host_tag(call)) {
    case ACTOR_NAME:
        tk_return_string(call, info.name);
        break;
    case ACTOR_X:
        tk_return_long(call, info.spot.x);
        break;
    case ACTOR_Y:
        tk_return_long(call, info.spot.y);
        break;
    case ACTOR_SPEED:
        tk_return_fixed(call, info.speed);
        break;
    case ACTOR_FACING:
        tk_return_string(call, tk_facing_name(info.facing));
        break;
    case ACTOR_COSTUME:
        tk_return_long(call, info.costume);
        break;
    case ACTOR_VISIBLE:
        tk_return_bool(call, alive && !info.hidden);
        break;
    case ACTOR_LINE:
        tk_return_string(call, info.line);
        break;
    case ACTOR_IS_WALKING:
        tk_return_bool(call, info.walking);
        break;
    case ACTOR_IS_TALKING:
        tk_return_bool(call, info.line != NULL);
        break;
    default:
        tk_return_bool(call, alive);
    }
}

static void face_by_name(tk_host_call *call, tk_actor actor, const char *word) {
    for (int facing = TK_FACING_DOWN; facing <= TK_FACING_RIGHT; facing++) {
        const char *name = tk_facing_name((tk_facing)facing);
        size_t same = 0;
        while (name[same] && (word[same] | ('a' - 'A')) == name[same]) {
            same++;
        }
        if (!name[same] && !word[same]) {
            (void)tk_actor_face(tk_host_world(call), actor, (tk_facing)facing);
            return;
        }
    }
    tk_host_failf(call, TK_F_FACING, word);
}

static void set_actor_property(tk_host_call *call) {
    tk_actor actor = tk_arg_actor(call, 0);
    tk_world *world = tk_intercept_begin(call);
    tk_spot spot = tk_actor_get(world, actor).spot;
    switch (tk_host_tag(call)) {
    case ACTOR_X:
        (void)tk_actor_place(world, actor, (tk_spot){tk_arg_long(call, 1), spot.y});
        break;
    case ACTOR_Y:
        (void)tk_actor_place(world, actor, (tk_spot){spot.x, tk_arg_long(call, 1)});
        break;
    case ACTOR_SPEED:
        (void)tk_actor_set_speed(world, actor, tk_arg_fixed(call, 1));
        break;
    case ACTOR_FACING:
        tk_intercept_end(world);
        face_by_name(call, actor, tk_arg_string(call, 1, NULL));
        break;
    case ACTOR_COSTUME:
        tk_actor_set_costume(world, actor, tk_arg_long(call, 1));
        break;
    default:
        tk_actor_set_hidden(world, actor, !tk_arg_bool(call, 1));
    }
    tk_intercept_end(world);
}

static void call_actor_method(tk_host_call *call) {
    tk_actor actor = tk_arg_actor(call, 0);
    tk_world *world = tk_intercept_begin(call);
    switch (tk_host_tag(call)) {
    case ACTOR_PLACE:
        (void)tk_actor_place(world, actor, spot_argument(call, 1));
        break;
    case ACTOR_FACE:
        if (tk_check_actor(world, tk_arg_actor(call, 1), "tk_actor_face_actor") == TK_START_OK) {
            tk_actor_face_actor(world, actor, tk_arg_actor(call, 1));
        }
        break;
    case ACTOR_FACE_XY:
        (void)tk_actor_face_spot(world, actor, spot_argument(call, 1));
        break;
    case ACTOR_STOP:
        tk_actor_stop(world, actor);
        break;
    case ACTOR_HUSH:
        tk_actor_hush(world, actor);
        break;
    default:
        tk_actor_remove(world, actor);
    }
    tk_intercept_end(world);
}

/* The state of these waits is the ticket of their walk, line or choice. It stays zero if that never
 * began. For a choice with nothing to offer, the next word is set instead. The last
 * word has the abort code of a walk or a line that could not begin. */
enum { WORD_NO_OPTION = 1, WORD_ABORT_CODE = 3 };

static void begin_script_walk(tk_host_call *call, uint32_t *ticket) {
    int32_t form = tk_host_tag(call);
    tk_goal goal = form == WALK_TO_BOX
                       ? tk_goal_of_box(tk_arg_long(call, 1))
                       : (tk_goal){.spot = spot_argument(call, 1), .nearest = form == WALK_NEAR};
    tk_world *world = tk_intercept_begin(call);
    tk_actor actor = tk_arg_actor(call, 0);
    tk_list floor = floor_of_actor(world, actor);
    tk_start_result started =
        tk_start_walk(world, (tk_stage_owner){.ticket = ticket}, actor, goal, "tk_walk");
    tk_intercept_end(world);
    charge_for_route(call, floor);
    ticket[WORD_ABORT_CODE] = (uint32_t)tk_stage_code_for_script(world, started);
    if (started == TK_STAGE_REMOVED) {
        tk_runtime_warning(call->vm, TK_W_ACTOR_ENDED, "walk");
    } else if (started == TK_STAGE_NO_WAY && form == WALK_TO_BOX &&
               !tk_find_walkbox(world, floor, goal.box)) {
        tk_runtime_warning(call->vm, TK_W_NO_BOX, (int)tk_arg_long(call, 1));
    }
}

static void begin_script_line(tk_host_call *call, uint32_t *ticket) {
    tk_world *world = tk_intercept_begin(call);
    tk_start_result started =
        tk_start_line(world, (tk_stage_owner){.ticket = ticket}, tk_arg_actor(call, 0),
                      tk_arg_string(call, 1, NULL), "tk_say");
    tk_intercept_end(world);
    ticket[WORD_ABORT_CODE] = (uint32_t)tk_stage_code_for_script(world, started);
    if (started == TK_STAGE_REMOVED) {
        tk_runtime_warning(call->vm, TK_W_ACTOR_ENDED, "speak");
    }
}

static void begin_script_choice(tk_host_call *call, uint32_t *ticket) {
    const char *options[TK_MAX_ARGUMENTS];
    bool has_option = false;
    for (size_t i = 0; i < tk_arg_count(call); i++) {
        options[i] = tk_arg_string(call, i, NULL);
        has_option = has_option || *options[i];
    }
    if (!has_option && tk_arg_count(call) > 0 && tk_arg_count(call) <= TK_MAX_OPTIONS &&
        tk_has_rule(tk_host_world(call), TK_RULE_EMPTY_CHOICE)) {
        ticket[WORD_NO_OPTION] = true;
        return;
    }
    tk_world *world = tk_intercept_begin(call);
    (void)tk_start_choice(world, (tk_stage_owner){.ticket = ticket}, options, tk_arg_count(call),
                          "tk_choose");
    tk_intercept_end(world);
}

static void cancel_stage_wait(tk_host_call *call, uint32_t *ticket) {
    tk_stage_action *action = tk_find_stage_action(tk_host_world(call), *ticket);
    if (action) {
        tk_stage_action_close(tk_host_world(call), action);
    }
}

static void resume_stage_wait(tk_host_call *call, uint32_t *ticket) {
    static const char *const names[] = {"WalkTo", "Say", "Choose"};
    tk_stage_action *action = tk_find_stage_action(tk_host_world(call), *ticket);
    if (action && !action->over) {
        tk_task_record *task = tk_host_suspend(call);
        if (task && action->kind == TK_ACTION_CHOICE) {
            action->base.alarm.node.group =
                task->node.group; /* `start` may have named another group */
        }
        if (task) {
            tk_begin_await_action(task, &action->base, names[action->kind]);
        }
        return;
    }
    if (ticket[WORD_NO_OPTION]) {
        tk_return_long(call, 0);
    } else if (!action) {
        tk_host_abort(call, (int32_t)ticket[WORD_ABORT_CODE]);
    } else if (action->aborted) {
        tk_host_abort(call, tk_stage_code_for_script(tk_host_world(call), action->result));
    } else if (action->kind == TK_ACTION_CHOICE) {
        tk_return_long(call, action->result + 1);
    }
    cancel_stage_wait(call, ticket);
}

static const tk_host_wait script_walk = {begin_script_walk, resume_stage_wait, cancel_stage_wait};
static const tk_host_wait script_line = {begin_script_line, resume_stage_wait, cancel_stage_wait};
static const tk_host_wait script_choice = {begin_script_choice, resume_stage_wait,
                                           cancel_stage_wait};

/* Narration is a line of an actor who is made for it, so it pauses, saves and skips as any line
 * does. The actor's handle is in the last two words of the state. */
enum { WORD_NARRATOR = 2 };

static void remove_narrator(tk_host_call *call, const uint32_t *state) {
    tk_actor_remove(tk_host_world(call),
                    (tk_actor){state[WORD_NARRATOR], state[WORD_NARRATOR + 1]});
}

static void begin_narration(tk_host_call *call, uint32_t *state) {
    tk_world *world = tk_intercept_begin(call);
    tk_actor narrator = tk_actor_create(world, &(tk_actor_def){.name = "", .hidden = true});
    state[WORD_NARRATOR] = narrator.slot;
    state[WORD_NARRATOR + 1] = narrator.generation;
    if (!TK_IS_NONE(narrator) &&
        tk_start_line(world, (tk_stage_owner){.ticket = state}, narrator,
                      tk_arg_string(call, 0, NULL), "tk_say") != TK_START_OK) {
        remove_narrator(call, state);
    }
    tk_intercept_end(world);
}

static void resume_narration(tk_host_call *call, uint32_t *state) {
    resume_stage_wait(call, state);
    if (!tk_find_stage_action(tk_host_world(call), *state)) {
        remove_narrator(call, state);
    }
}

static void cancel_narration(tk_host_call *call, uint32_t *state) {
    cancel_stage_wait(call, state);
    remove_narrator(call, state);
}

static const tk_host_wait script_narration = {begin_narration, resume_narration, cancel_narration};

static void begin_finish_walk(tk_host_call *call, uint32_t *state) {
    state[0] = tk_arg_actor(call, 0).slot;
    state[1] = tk_arg_actor(call, 0).generation;
}

static void resume_finish_walk(tk_host_call *call, uint32_t *state) {
    tk_task_record *task = tk_host_woken(call) ? NULL : tk_host_suspend(call);
    if (task) {
        tk_begin_await_walk(task, (tk_actor){state[0], state[1]}, "FinishWalk");
    }
}

static const tk_host_wait script_finish_walk = {begin_finish_walk, resume_finish_walk, NULL};

static void script_stage_err(tk_host_call *call) {
    const tk_vm *vm = call->vm;
    tk_return_long(call, vm->self ? tk_reason_in_code(tk_vm_task_state(vm)->wait_err) : 0);
}

static void script_speech_pace(tk_host_call *call) {
    tk_world *world = tk_intercept_begin(call);
    (void)tk_set_speech_pace(world, tk_arg_duration(call, 0), tk_arg_duration(call, 1));
    tk_intercept_end(world);
}

/* Outside a task nothing can wait, so there is nothing to skip. */
static void script_begin_cutscene(tk_host_call *call) {
    tk_world *world = tk_intercept_begin(call);
    const tk_task_record *task = tk_running_task(world);
    bool begun = task && tk_cutscene_begin(task->self) == TK_OK;
    tk_intercept_end(world);
    tk_return_long(call, begun);
}

/* If the task is ending, no task is running, and its cutscenes end with it. */
static void script_end_cutscene(tk_host_call *call) {
    const tk_task_record *task = tk_running_task(tk_host_world(call));
    if (task && tk_arg_long(call, 0)) {
        tk_cutscene_end(task->self);
    }
}

static void script_in_cutscene(tk_host_call *call) {
    tk_return_bool(call, tk_in_cutscene(tk_host_world(call)));
}

static void script_stop_skipping(tk_host_call *call) {
    tk_stop_skipping(tk_host_world(call));
}

#define ACTOR_READ(declaration, tag)                                                               \
    TK_BIND_PROPERTY_WITH("actor." declaration, get_actor_property, NULL, tag)
#define ACTOR_WRITE(declaration, tag)                                                              \
    TK_BIND_PROPERTY_WITH("actor." declaration, get_actor_property, set_actor_property, tag)
#define ACTOR_DO(declaration, tag)                                                                 \
    TK_BIND_FUNCTION_WITH("actor." declaration, call_actor_method, tag)

static const tk_binding stage_bindings[] = {
    TK_BIND_FUNCTION("Walkbox(number as long, left as long, top as long, right as long, "
                     "bottom as long)",
                     script_walkbox),
    TK_BIND_FUNCTION("Walkbox(number as long, x1 as long, y1 as long, x2 as long, y2 as long, "
                     "x3 as long, more as long...)",
                     script_walkbox),
    TK_BIND_FUNCTION("RemoveWalkbox(number as long)", script_remove_walkbox),
    TK_BIND_FUNCTION("ClearWalkboxes()", script_clear_walkboxes),
    TK_BIND_FUNCTION("WalkboxAt(x as long, y as long) as long", script_walkbox_at),

    TK_BIND_TYPE("actor"),
    TK_BIND_FUNCTION(
        "NewActor(name as string, x as long, y as long, persistent as bool = false) as actor",
        script_new_actor),
    ACTOR_READ("Name as string", ACTOR_NAME),
    ACTOR_WRITE("X as long", ACTOR_X),
    ACTOR_WRITE("Y as long", ACTOR_Y),
    ACTOR_WRITE("Speed as fixed", ACTOR_SPEED),
    ACTOR_WRITE("Facing as string", ACTOR_FACING),
    ACTOR_WRITE("Costume as long", ACTOR_COSTUME),
    ACTOR_WRITE("Visible as bool", ACTOR_VISIBLE),
    ACTOR_READ("Line as string", ACTOR_LINE),
    ACTOR_READ("IsWalking as bool", ACTOR_IS_WALKING),
    ACTOR_READ("IsTalking as bool", ACTOR_IS_TALKING),
    ACTOR_READ("IsAlive as bool", ACTOR_IS_ALIVE),
    ACTOR_DO("Place(x as long, y as long)", ACTOR_PLACE),
    ACTOR_DO("FaceChar(other as actor)", ACTOR_FACE),
    ACTOR_DO("FaceXY(x as long, y as long)", ACTOR_FACE_XY),
    ACTOR_DO("Stop()", ACTOR_STOP),
    ACTOR_DO("Hush()", ACTOR_HUSH),
    ACTOR_DO("Remove()", ACTOR_REMOVE),
    TK_BIND_WAIT_WITH("actor.WalkTo(box as long)", &script_walk, WALK_TO_BOX),
    TK_BIND_WAIT_WITH("actor.WalkToXY(x as long, y as long)", &script_walk, WALK_TO_SPOT),
    TK_BIND_WAIT_WITH("actor.WalkNear(x as long, y as long)", &script_walk, WALK_NEAR),
    TK_BIND_WAIT("actor.FinishWalk()", &script_finish_walk),
    TK_BIND_WAIT("actor.Say(text as string)", &script_line),

    TK_BIND_WAIT("NarrateLine(text as string)", &script_narration),
    TK_BIND_WAIT("Choose(options as string...) as long", &script_choice),
    TK_BIND_FUNCTION("SpeechPace(base as duration, perCharacter as duration)", script_speech_pace),
    TK_BIND_FUNCTION("BeginCutscene() as long", script_begin_cutscene),
    TK_BIND_FUNCTION("EndCutscene(id as long)", script_end_cutscene),
    TK_BIND_PROPERTY("InCutscene as bool", script_in_cutscene, NULL),
    TK_BIND_FUNCTION("StopSkipping()", script_stop_skipping),

    TK_BIND_PROPERTY("StageErr as long", script_stage_err, NULL),
    TK_BIND_CONSTANT("STAGE_REPLACED as long", TK_STAGE_REPLACED),
    TK_BIND_CONSTANT("STAGE_STOPPED as long", TK_STAGE_STOPPED),
    TK_BIND_CONSTANT("STAGE_REMOVED as long", TK_STAGE_REMOVED),
    TK_BIND_CONSTANT("STAGE_NO_WAY as long", TK_STAGE_NO_WAY),
};

const tk_module tk_stage_module = TK_MODULE(stage_bindings);
