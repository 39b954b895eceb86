/* A world with no script that does, at random, everything that a save can hold. It needs no libc.
 * The committed save was made from it, so it must not change. */
#ifndef TESTS_RECORD_WORKSHOP_H
#define TESTS_RECORD_WORKSHOP_H

#include <ticklet/ticklet.h>

typedef struct workshop {
    uint32_t trail;  /* of all that has run, in its order */
    uint32_t *tally; /* from tk_alloc */
    tk_group group;
    tk_signal signal;
    tk_actor actor;
    tk_task task;
    tk_timer timer;
    tk_entity entities[4];
} workshop;

static inline uint32_t hash_workshop(const void *state, uint32_t hash) {
    const workshop *shop = state;
    return tk_hash_mix(tk_hash_mix(hash, shop->trail), shop->tally ? *shop->tally : 0);
}

static inline void archive_workshop(tk_archive *archive, void *state) {
    workshop *shop = state;
    tk_archive_u32(archive, &shop->trail);
    shop->tally = tk_archive_block(archive, shop->tally, sizeof *shop->tally);
    if (shop->tally) {
        tk_archive_u32(archive, shop->tally);
    } else {
        tk_archive_fail(archive, "the tally is missing");
    }
    TK_ARCHIVE_HANDLE(archive, shop->group);
    TK_ARCHIVE_HANDLE(archive, shop->signal);
    TK_ARCHIVE_HANDLE(archive, shop->actor);
    TK_ARCHIVE_HANDLE(archive, shop->task);
    TK_ARCHIVE_HANDLE(archive, shop->timer);
    for (int i = 0; i < 4; i++) {
        TK_ARCHIVE_HANDLE(archive, shop->entities[i]);
    }
}

static inline void leave_trail(tk_world *world, intptr_t data) {
    workshop *shop = tk_state(world);
    shop->trail = tk_hash_mix(shop->trail, (uint32_t)data + tk_now(world));
}

static inline bool touch(tk_world *world, tk_entity hitter, tk_entity target) {
    leave_trail(world, (intptr_t)hitter.slot * 64 + (intptr_t)target.slot);
    return true;
}

static inline uint32_t roll(tk_world *world, uint32_t sides) {
    return (tk_random(world) >> 8) % sides;
}

static inline tk_duration some_time(tk_world *world) {
    return (tk_duration){7 + roll(world, 900), 7};
}

static inline tk_vec some_place(tk_world *world) {
    tk_fixed x = (tk_fixed)roll(world, 64 << 16);
    return (tk_vec){x, (tk_fixed)roll(world, 64 << 16)};
}

static inline void archive_rounds(tk_archive *archive, void *args) {
    tk_archive_u8(archive, args);
}

static inline void take_up_something(tk_self *self) {
    tk_world *world = tk_world_of(self);
    workshop *shop = tk_state(world);
    switch (roll(world, 7)) {
    case 0:
        tk_defer(self, leave_trail, -5);
        break;
    case 1:
        tk_appear(self, &(tk_entity_def){.name = "tool"});
        break;
    case 2:
        tk_timer_start(world, &(tk_timer_def){.period = some_time(world),
                                              .handler = leave_trail,
                                              .owner = tk_task_of(self)});
        break;
    case 3:
        shop->signal = tk_signal_create_owned(world, tk_task_of(self));
        break;
    case 4:
        tk_asset_hold(self, roll(world, 20));
        break;
    default:
        tk_cutscene_begin(self);
    }
}

static inline void worker(tk_self *self, void *args) {
    tk_world *world = tk_world_of(self);
    const workshop *shop = tk_state(world);
    uint8_t *rounds = args;
    for (intptr_t message = 0; ++*rounds < 5; message = 0) {
        take_up_something(self);
        if (roll(world, 2)) {
            tk_try_receive(self, &message);
        }
        leave_trail(world, message + tk_why(self) + (intptr_t)tk_task_of(self).generation);
        uint32_t wait = roll(world, 7);
        if (wait == 0 && !TK_IS_NONE(shop->signal)) {
            tk_await(tk_within(self, some_time(world)), shop->signal, NULL);
        } else if (wait == 1 && tk_task_alive(world, shop->task) &&
                   shop->task.slot != tk_task_of(self).slot) {
            tk_join(self, shop->task);
        } else if (wait == 2) {
            tk_await_walk(self, shop->actor);
        } else if (wait < 5) {
            tk_next(self);
        } else {
            tk_wait(self, some_time(world));
        }
    }
}

static inline void meddle_with_tasks(tk_world *world, workshop *shop) {
    uint8_t rounds = 0;
    tk_task_def def = {.fn = worker, .name = "worker", .args = &rounds, .args_size = 1};
    uint32_t choice = roll(world, 8);
    if (choice < 3 && tk_world_usage(world).tasks < 6) {
        def.priority = (int)roll(world, 3) - 1;
        def.parent = choice && tk_task_alive(world, shop->task) ? shop->task : def.parent;
        def.joinable = choice == 1 && !TK_IS_NONE(def.parent);
        def.group = choice == 2 ? shop->group : def.group;
        def.time_limit = (tk_duration){roll(world, 2) * 150, 1};
        def.mailbox_size = 20;
        shop->task = tk_spawn(world, &def);
    } else if (choice == 3) {
        tk_send(world, shop->task, -(intptr_t)roll(world, 1000));
    } else if (choice == 4) {
        tk_signal_emit(world, shop->signal, 9);
    } else if (choice == 5 && roll(world, 3) == 0) {
        (roll(world, 2) ? tk_kill : tk_dismiss)(world, shop->task);
    }
}

static inline void meddle_with_time(tk_world *world, workshop *shop) {
    tk_timer_def def = {.delay = some_time(world), .handler = leave_trail, .data = 77};
    switch (roll(world, 9)) {
    case 0:
        tk_timer_cancel(world, shop->timer);
        def.period = (tk_duration){3, 2};
        def.once_per_step = roll(world, 2);
        def.group = shop->group;
        shop->timer = tk_timer_start(world, &def);
        break;
    case 1:
        def.delay = (tk_duration){64 - tk_now(world) % 64, 1}; /* with others, so order matters */
        def.data = (intptr_t)tk_frame(world);
        tk_timer_start(world, &def);
        break;
    case 2:
        (roll(world, 2) ? tk_timer_pause : tk_timer_resume)(world, shop->timer);
        break;
    case 3:
        (roll(world, 2) ? tk_group_pause : tk_group_resume)(world, shop->group);
        break;
    case 4:
        tk_group_set_speed(world, shop->group, 1 + roll(world, 7), 3);
        break;
    case 5:
        tk_event_set_repeat(world, (int)roll(world, 2), def.delay, def.delay, leave_trail, 3);
        break;
    case 6:
        tk_beat_start(world, def.delay, 3);
        break;
    default:
        ++*shop->tally;
    }
}

static inline void make_something(tk_world *world, workshop *shop, tk_entity *entity) {
    tk_animation animation = {.count = 5, .rate = {7, 2}, .play = (tk_play)roll(world, 5)};
    tk_entity_def def = {.name = "part",
                         .size = {20, 20},
                         .kind = 1,
                         .hits = 1,
                         .power = 3,
                         .damage = 1,
                         .score = 5};
    tk_entity_remove(world, *entity);
    def.position = some_place(world);
    def.velocity = some_place(world);
    def.layer = (uint8_t)roll(world, 2);
    def.animation = &animation;
    def.lifetime = (tk_duration){roll(world, 2) * 400, 1};
    def.group = roll(world, 2) ? shop->group : def.group;
    def.drag = roll(world, 3) ? 0 : TK_FIXED(2);
    def.climb = def.gravity = roll(world, 3) ? 0 : TK_FIXED(50);
    if (roll(world, 2) && tk_entity_alive(world, shop->entities[0])) {
        def.parent = shop->entities[0];
    }
    *entity = tk_entity_create(world, &def);
}

static inline void meddle_with_entities(tk_world *world, workshop *shop) {
    tk_entity *entity = &shop->entities[roll(world, 4)];
    tk_vec points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = some_place(world);
    }
    tk_tween_def tween = {.position = points[0], .value = 100, .duration = some_time(world)};
    tween.property = (tk_property)roll(world, 6);
    tween.ease = (tk_ease)roll(world, 9);
    tween.bounce = roll(world, 2);
    uint32_t choice = roll(world, 5);
    if (choice == 0) {
        tk_tween_start(world, *entity, &tween);
    } else if (choice == 1) {
        tk_path_start(world, *entity,
                      &(tk_path){points, 3, TK_FIXED(300), .smooth = tween.bounce, .turn = true});
    } else if (choice == 2) {
        tk_entity_hold_asset(world, *entity, 4);
    } else {
        make_something(world, shop, entity);
    }
}

static inline void meddle_with_the_stage(tk_world *world, workshop *shop) {
    uint32_t choice = roll(world, 12);
    if (choice < 3) {
        tk_actor_start_walk(world, shop->actor, (tk_goal){.box = 1 + (int32_t)roll(world, 2)});
    } else if (choice == 3) {
        tk_actor_start_line(world, shop->actor, "Mind the gap.");
    } else if (choice == 4) {
        tk_actor_remove(world, shop->actor);
        shop->actor = tk_actor_create(world, &(tk_actor_def){.name = "Wil", .persistent = true});
    }
}

static inline void lay_floor(tk_world *world, intptr_t data) {
    static const tk_spot corners[] = {{40, 0}, {70, 60}, {40, 50}};
    tk_walkbox_set(world, 1, 0, 0, 40, (int32_t)data);
    tk_walkbox_set_polygon(world, 2, corners, 3);
}

static inline void foreman(tk_world *world, intptr_t data) {
    static const tk_scene_def break_room = {
        .name = "break", .enter = lay_floor, .exit = leave_trail, .data = 4};
    workshop *shop = tk_state(world);
    (void)data;
    meddle_with_tasks(world, shop);
    meddle_with_time(world, shop);
    meddle_with_entities(world, shop);
    meddle_with_the_stage(world, shop);
    tk_effect_emit(world, 1, (int32_t)shop->trail);
    if (tk_frame(world) % 150 == 100) {
        tk_scene_push(world, &break_room);
    } else if (tk_frame(world) % 150 == 140) {
        tk_scene_pop(world);
    }
}

static const tk_save_name workshop_names[] = {
    TK_SAVE_HANDLER(foreman), TK_SAVE_HANDLER(leave_trail), TK_SAVE_CONTACT_HANDLER(touch),
    TK_SAVE_LOOP(worker, 1, archive_rounds)};

static const tk_save_def workshop_save = {.game = "workshop",
                                          .version = 2,
                                          .names = workshop_names,
                                          .name_count = 4,
                                          .state = archive_workshop};

static inline tk_world_def workshop_def(void) {
    return (tk_world_def){.start = 0xFFFFFE00U,
                          .state_size = sizeof(workshop),
                          .hash_state = hash_workshop,
                          .max_tasks = 8,
                          .max_timers = 32,
                          .max_signals = 16,
                          .max_entities = 24};
}

static inline void start_workshop(tk_world *world) {
    workshop *shop = tk_state(world);
    shop->tally = tk_alloc(world, sizeof *shop->tally);
    shop->group = tk_group_create(world, &(tk_group_def){.persistent = true});
    shop->actor = tk_actor_create(world, &(tk_actor_def){.name = "Wil", .persistent = true});
    tk_set_field(world, (tk_box){0, 0, 100, 100});
    tk_set_contact_handler(world, touch);
    lay_floor(world, 9);
    tk_timer_start(
        world, &(tk_timer_def){
                   .delay = TK_NTSC, .period = TK_NTSC, .handler = foreman, .persistent = true});
}

/* It leaves work queued for the next step. */
static inline tk_status step_workshop(tk_world *world) {
    tk_status status = tk_step(world);
    uint32_t dice = tk_hash_mix(0, tk_frame(world));
    tk_set_input(world, 3, dice & 3);
    for (int job = 0; job < (int)(dice >> 4 & 3); job++) {
        tk_post(world, job % 2, leave_trail, job);
    }
    if (dice % 11 == 0) {
        tk_input_next_line(world);
    }
    meddle_with_tasks(world, tk_state(world));
    return status;
}

#endif
