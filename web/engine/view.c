/* Tells the page what a world looks like, and what its tasks wait for. */
#include "engine.h"

enum { MAX_TASKS_SHOWN = 200, MAX_ACTORS_SHOWN = 200 };

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(void, page_summary, (size_t taskCount, bool in_cutscene), {
    Module['sink'].summary({taskCount, inCutscene: !!in_cutscene});
})

EM_JS(void, page_score, (int32_t score), {
    Module['sink'].score(score);
})

EM_JS(void, page_pixels, (const host_color *pixels, size_t count), {
    Module['sink'].pixels(HEAPU32.slice(pixels / 4, pixels / 4 + count));
})

EM_JS(void, page_walkbox, (const tk_spot *corners, size_t count), {
    Module['sink'].walkbox(HEAP32.slice(corners / 4, corners / 4 + 2 * count));
})

EM_JS(void, page_sprite, (double x, double y, double width, double height, double angle, int sprite,
                          int frame, double opacity, uint32_t tint, bool hurt, double beamRadius,
                          double beamStart, double beamEnd), {
    Module['sink'].sprite({x, y, width, height, angle, sprite, frame, opacity, tint, hurt: !!hurt,
                           beamRadius, beamStart, beamEnd});
})

EM_JS(void, page_bullets, (const float *numbers, size_t count), {
    Module['sink'].bullets(HEAPF32.slice(numbers / 4, numbers / 4 + count));
})

EM_JS(void, page_actor, (double x, double y, const char *facing, int32_t costume, int walked), {
    Module['sink'].actor({x, y, facing: UTF8ToString(facing), costume, walked});
})

EM_JS(void, page_line, (const char *speaker, const char *text, bool is_seen, int x, int y), {
    Module['sink'].line({speaker: UTF8ToString(speaker), text: UTF8ToString(text),
                         isSeen: !!is_seen, x, y});
})

EM_JS(void, page_option, (size_t index, const char *text), {
    Module['sink'].option({index, text: UTF8ToString(text)});
})

EM_JS(void, page_task, (const char *name, uint32_t depth, bool paused, double seconds,
                        const char *file, uint32_t line, uint32_t revision), {
    Module['sink'].task({name: UTF8ToString(name), depth, paused: !!paused, seconds,
                         file: UTF8ToString(file), line, revision});
})
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

static float pixels_of(tk_fixed number) {
    return (float)number / (float)TK_FIXED(1);
}

static void describe_picture(const adventure *painter) {
    static host_color pixels[ADVENTURE_WIDTH * ADVENTURE_HEIGHT];
    adventure_draw(painter, &(host_canvas){ADVENTURE_WIDTH, ADVENTURE_HEIGHT, pixels});
    page_pixels(pixels, sizeof pixels / sizeof *pixels);
}

static void describe_floor(const tk_world *world) {
    for (int32_t box = 0; (box = tk_walkbox_next(world, box)) != 0;) {
        tk_spot corners[TK_MAX_WALKBOX_CORNERS];
        page_walkbox(corners, tk_walkbox_corners(world, box, corners));
    }
}

static void describe_entities(const tk_world *world) {
    static tk_sprite sprites[MAX_ENTITIES];
    size_t count = tk_draw_list(world, sprites, MAX_ENTITIES);
    for (const tk_sprite *it = sprites; it < sprites + count; it++) {
        if (!TK_IS_NONE(tk_entity_actor(world, it->entity))) {
            continue; /* its actor is drawn */
        }
        double width = it->size.width;
        double height = it->size.height;
        double beam_start = it->shape.centered ? -it->shape.length / 2.0 : 0;
        page_sprite(pixels_of(it->corner.x) + width / 2,
                    pixels_of(it->corner.y) + height / 2 - pixels_of(it->height),
                    width * pixels_of(it->scale.x), height * pixels_of(it->scale.y),
                    it->facing * 360.0 / 65536, it->sprite, it->frame,
                    (double)it->opacity / TK_OPAQUE, it->tint, it->hurt,
                    pixels_of(it->shape.radius) * pixels_of(it->scale.y), beam_start,
                    beam_start + it->shape.length);
    }
}

/* Each bullet is four numbers: x, y, radius and sprite. */
static void describe_bullets(const tk_world *world) {
    static tk_bullet_sprite sprites[MAX_BULLETS];
    static float numbers[4 * MAX_BULLETS];
    size_t count = tk_bullet_draw_list(world, NULL, sprites, MAX_BULLETS);
    float *next = numbers;
    for (const tk_bullet_sprite *it = sprites; it < sprites + count; it++) {
        *next++ = pixels_of(it->position.x);
        *next++ = pixels_of(it->position.y);
        *next++ = pixels_of(tk_bullet_type_definition(world, it->type).radius);
        *next++ = it->sprite;
    }
    page_bullets(numbers, 4 * count);
}

static void describe_actors(const tk_world *world) {
    tk_actor actor = {0};
    for (int i = 0; i < MAX_ACTORS_SHOWN && !TK_IS_NONE(actor = tk_actor_next(world, actor)); i++) {
        tk_actor_info info = tk_actor_get(world, actor);
        if (!info.hidden) {
            page_actor(pixels_of(info.x), pixels_of(info.y), tk_facing_name(info.facing),
                       info.costume, info.walking ? (int)info.walked : 0);
        }
        if (info.line) {
            page_line(info.name, tk_actor_line(world, actor).text, !info.hidden, info.spot.x,
                      info.spot.y);
        }
    }
}

typedef struct task_list {
    const tk_world *world;
    int shown;
} task_list;

static void describe_task(const tk_task_info *task, uint32_t depth, void *user) {
    task_list *list = user;
    if (list->shown++ < MAX_TASKS_SHOWN) {
        double left =
            task->timed ? (double)(task->until - tk_group_now(list->world, task->group)) : -1;
        page_task(task->name, depth, task->paused, left / TK_JIFFIES_PER_SECOND, task->file,
                  task->line, project_revision_of(task->file));
    }
}

void view_describe(const tk_world *world, const adventure *painter) {
    if (painter) {
        describe_picture(painter);
    } else {
        describe_floor(world);
        describe_entities(world);
        describe_bullets(world);
        describe_actors(world);
        page_score(tk_score(world, 0));
    }
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        if (tk_choice_option(world, i)) {
            page_option(i, tk_choice_line(world, i).text);
        }
    }
    size_t tasks = tk_tasks_visit(world, describe_task, &(task_list){world, 0});
    page_summary(tasks, tk_in_cutscene(world));
}
