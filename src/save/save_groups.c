/* Saves and loads groups and scenes: the GRPS section. */
#include "archive.h"
#include "core/world/group.h"
#include "core/world/step.h"
#include "vm/routine_number.h"

static void serialize_group_fields(tk_archive *archive, tk_group_record *group) {
    tk_world *world = archive->world;
    tk_group handle = tk_group_handle(world, tk_ref_of(world, group));
    tk_archive_set_context(archive, "group", handle.slot, NULL);
    tk_archive_u32(archive, &group->now);
    tk_archive_bool(archive, &group->paused);
    uint32_t scene =
        tk_serialize_up_to(archive, group->scene == TK_NO_SCENE ? 0 : group->scene + 1U,
                           world->live.scene_depth, "scene");
    group->scene = (uint8_t)(scene ? scene - 1 : TK_NO_SCENE);
    uint32_t num =
        tk_serialize(archive, (uint32_t)group->speed_whole * group->speed_den + group->speed_part);
    uint32_t den = tk_serialize(archive, group->speed_den);
    if (archive->loading && tk_archive_ok(archive)) {
        group->speed_den = 1;
        tk_archive_check_status(archive, tk_group_set_speed(world, handle, num, den));
    }
    tk_archive_u16(archive, &group->phase);
    (void)tk_archive_check(archive, group->phase < group->speed_den, "fraction of a jiffy");
}

static tk_ref serialize_built_in_group(tk_archive *archive, tk_ref ref, uint32_t scene) {
    tk_group_record *group =
        tk_serialize_record(archive, TK_POOL_GROUPS, tk_at(archive->world, ref));
    if (!group || !tk_archive_check(archive, group->scene == scene, "group")) {
        return ref;
    }
    group->built_in = true;
    return tk_ref_of(archive->world, group);
}

static void serialize_scene(tk_archive *archive, tk_scene_record *scene, uint32_t depth) {
    tk_scene_def *def = &scene->def;
    tk_handler **handlers[] = {&def->exit, &def->pause, &def->resume};
    if (archive->loading) {
        *scene = (tk_scene_record){0};
    }
    def->name = tk_serialize_name(archive, def->name);
    tk_archive_set_context(archive, "scene", depth + 1, def->name);
    scene->group = serialize_built_in_group(archive, scene->group, depth);
    /* `enter` and `main` have already been used, so they are not saved and need no names. */
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        *handlers[i] = tk_serialize_handler(archive, *handlers[i]);
    }
    /* A script's scene is named after its routine, whatever a patch calls that. */
    if (archive->format_version >= 2 &&
        tk_serialize_flag(archive, def->enter == tk_enter_script_scene)) {
        def->enter = tk_enter_script_scene;
        def->data = tk_serialize_data(archive, def->data);
    } else if (def->exit || def->pause || def->resume) {
        def->data = tk_serialize_data(archive, def->data);
    }
}

/* A world that settles on a period can be saved while changes of scene wait for that. */
static void serialize_scene_requests(tk_archive *archive) {
    tk_live *live = &archive->world->live;
    uint32_t depth = live->scene_depth;
    live->request_count = (uint8_t)tk_serialize_up_to(archive, live->request_count,
                                                      TK_MAX_SCENE_REQUESTS, "change of scene");
    for (size_t i = 0; i < live->request_count; i++) {
        tk_scene_request *request = &live->requests[i];
        tk_scene_def *def = &request->def;
        tk_handler **handlers[] = {&def->enter, &def->exit, &def->pause, &def->resume};
        if (archive->loading) {
            *request = (tk_scene_request){0};
            TK_WILL_CALL(archive->world, tk_settle_scenes);
        }
        request->action =
            (uint8_t)tk_serialize_up_to(archive, request->action, TK_SCENE_POP, "change of scene");
        def->name = tk_serialize_name(archive, def->name);
        bool of_script = tk_serialize_flag(archive, def->enter == tk_enter_script_scene);
        def->enter = of_script ? tk_enter_script_scene : def->enter;
        for (size_t h = of_script; h < sizeof handlers / sizeof *handlers; h++) {
            *handlers[h] = tk_serialize_handler(archive, *handlers[h]);
        }
        const tk_save_name *named =
            tk_serialize_function(archive, TK_NAMES_TASK, (tk_any_function *)def->main);
        def->main = named ? named->task : def->main;
        if (def->main || def->enter || def->exit || def->pause || def->resume) {
            def->data = tk_serialize_data(archive, def->data);
        }
        depth += request->action == TK_SCENE_PUSH;
        depth -= request->action == TK_SCENE_POP;
        if (tk_archive_check(archive, depth > 0, "change of scene")) {
            (void)tk_archive_check_room(archive, depth, archive->world->max_scenes, "max_scenes");
        }
    }
}

void tk_serialize_groups(tk_archive *archive) {
    tk_world *world = archive->world;
    tk_live *live = &world->live;
    uint32_t depth = tk_serialize_count(archive, live->scene_depth);
    uint32_t count =
        tk_serialize_record_list(archive, &live->groups, TK_POOL_GROUPS, offsetof(tk_record, link));
    if (!tk_archive_check(archive, depth && count > depth && count == TK_GROUPS(world)->live,
                          "group") ||
        !tk_archive_check_room(archive, depth, world->max_scenes, "max_scenes") ||
        !tk_archive_check_room(archive, count - depth - 1, world->max_groups, "max_groups")) {
        return;
    }
    live->scene_depth = (uint8_t)depth;
    TK_EACH_LINK (link, world, live->groups) {
        serialize_group_fields(archive, tk_group_of_link(link));
    }
    live->persistent_group = serialize_built_in_group(archive, live->persistent_group, TK_NO_SCENE);
    for (uint32_t i = 0; i < depth; i++) {
        serialize_scene(archive, &world->scenes[i], i);
    }
    if (archive->loading && tk_archive_ok(archive)) {
        tk_refresh_groups(world);
    }
    if (archive->format_version >= 2 && tk_archive_ok(archive)) {
        serialize_scene_requests(archive);
    }
}
