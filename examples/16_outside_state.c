/* State outside the world. A small entity system keeps its components in memory from malloc. Three
 * callbacks make it rewind with the world, and let the sync test name a bug in it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ticklet/ticklet.h>

typedef struct {
    uint32_t id;
    int32_t height, speed;
} ball;

/* It grows, and never shrinks. So there is always room to restore what it once held. */
typedef struct {
    ball *balls;
    uint32_t count, capacity, next_id;
    int32_t gusts; /* the bug: `save` forgets this, which matters once it is windy */
    bool windy;
} ball_system;

static void add_ball(ball_system *system, int32_t speed) {
    if (system->count == system->capacity) {
        system->capacity = 2 * system->capacity + 1;
        ball *balls = realloc(system->balls, system->capacity * sizeof *balls);
        if (!balls) {
            abort();
        }
        system->balls = balls;
    }
    system->balls[system->count++] = (ball){.id = system->next_id++, .speed = speed};
}

static void move_balls(ball_system *system) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->count; i++) {
        ball moved = system->balls[i];
        moved.height += moved.speed-- + (system->windy ? system->gusts++ % 7 : 0);
        if (moved.height > 0) {
            system->balls[kept++] = moved;
        }
    }
    system->count = kept;
}

static size_t save_balls(void *buffer, size_t capacity, void *user) {
    const ball_system *system = user;
    size_t size = sizeof system->next_id + system->count * sizeof(ball);
    if (buffer && size <= capacity) {
        memcpy(buffer, &system->next_id, sizeof system->next_id);
        if (system->count) {
            memcpy((char *)buffer + sizeof system->next_id, system->balls,
                   system->count * sizeof(ball));
        }
    }
    return size;
}

static void restore_balls(const void *bytes, size_t size, void *user) {
    ball_system *system = user;
    memcpy(&system->next_id, bytes, sizeof system->next_id);
    system->count = (uint32_t)((size - sizeof system->next_id) / sizeof(ball));
    if (system->count) {
        memcpy(system->balls, (const char *)bytes + sizeof system->next_id,
               system->count * sizeof(ball));
    }
}

static void hash_balls(tk_hasher *hasher, void *user) {
    const ball_system *system = user;
    tk_hasher_field(hasher, "next_id", system->next_id);
    for (uint32_t i = 0; i < system->count; i++) {
        tk_hasher_object(hasher, "ball", system->balls[i].id);
        tk_hasher_field(hasher, "height", (uint32_t)system->balls[i].height);
        tk_hasher_field(hasher, "speed", (uint32_t)system->balls[i].speed);
    }
}

/* The system changes only inside a step, so a frame that is run again changes it again. */
static void run_physics(tk_self *self, void *args) {
    (void)args;
    while (tk_next(self)) {
        move_balls(tk_user(tk_world_of(self)));
    }
}

static void juggler(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    while (tk_wait(self, TK_MS(250))) {
        add_ball(tk_user(world), tk_random_between(world, 20, 40));
    }
}

static void show(const tk_world *world, const ball_system *system) {
    printf("frame %u, heights:", (unsigned)tk_frame(world));
    for (uint32_t i = 0; i < system->count; i++) {
        printf(" %d", (int)system->balls[i].height);
    }
    putchar('\n');
}

static void print_error(tk_world *world, tk_status status, const char *message) {
    (void)world, (void)status;
    printf("%.*s\n", (int)strcspn(message, ";"), message); /* without the advice that follows */
}

int main(void) {
    ball_system system = {0};
    tk_world *world = tk_world_create(&(tk_world_def){.user = &system, .on_error = print_error});
    if (!world) {
        return 1;
    }
    tk_outside_attach(world, &(tk_outside_def){.name = "juggling",
                                               .user = &system,
                                               .save = save_balls,
                                               .restore = restore_balls,
                                               .hash = hash_balls});
    TK_SPAWN(world, run_physics);
    TK_SPAWN(world, juggler);
    tk_history *history = tk_history_create(world, NULL);
    tk_sync_test *test = tk_sync_test_create(world, NULL);
    if (!history || !test) {
        return 1;
    }

    while (tk_frame(world) < 200 && tk_step(world) == TK_OK) {
        if (tk_frame(world) % 100 == 0) {
            show(world, &system);
        }
    }
    tk_history_rewind(history, 100);
    show(world, &system);

    system.windy = true;
    tk_step(world);

    tk_sync_test_destroy(test);
    tk_history_destroy(history);
    tk_world_destroy(world);
    free(system.balls);
    return 0;
}

/* It prints:
 *     frame 100, heights: 369 403 253
 *     frame 200, heights: 510 234 210 177
 *     frame 100, heights: 369 403 253
 *     sync test: frame 101 differs: ball 3 (juggling): height is 360, and was 357
 */
