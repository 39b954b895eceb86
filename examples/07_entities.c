/* Entities move and collide. A task that owns an entity runs its whole life, from entrance to
 * exit. */
#include <stdio.h>
#include <ticklet/ticklet.h>

enum { BALLOON = 1 };

static const tk_entity_def balloon_body = {
    .size = {12, 16}, .velocity = TK_VEC_INIT(0, -40), .kind = BALLOON, .power = 1, .score = 25};
static const tk_entity_def pin = {
    .size = {4, 2}, .hits = BALLOON, .damage = 1, .flags = TK_FLAG_SHOT};

static void balloon(tk_self *self, void *args) {
    (void)args;
    uint32_t number = tk_wave_index(self);
    tk_entity me = tk_appear_at(self, &balloon_body, TK_VEC(100 + 20 * number, 200));
    bool popped = tk_linger(self) == TK_CAUSE_DESTROYED;
    tk_vec at = tk_entity_position(tk_world_of(self), me);
    printf("balloon %u %s at %d, %d\n", (unsigned)number, popped ? "pops" : "floats away",
           (int)tk_fixed_round(at.x), (int)tk_fixed_round(at.y));
}

static void clown(tk_self *self, void *args) {
    (void)args;
    tk_world *world = tk_world_of(self);
    tk_entity me = tk_appear_at(self, &(tk_entity_def){.size = {16, 16}}, TK_VEC(-10, 100));
    tk_move_to(self, me, TK_VEC(20, 100), TK_SEC(1), TK_EASE_OUT_BACK);
    while (tk_wait(self, TK_MS(1100))) {
        tk_entity_launch(world, &pin, tk_entity_position(world, me), TK_VEC(200, 0));
    }
}

static void fair(tk_self *self, void *args) {
    (void)args;
    TK_SPAWN_CHILD(self, clown);
    uint32_t popped = 0;
    tk_wave(self, &(tk_wave_def){{TK_WITH(balloon)}, .count = 4, .gap = TK_MS(600)}, &popped);
    printf("%u of 4, for %d points\n", (unsigned)popped, (int)tk_score(tk_world_of(self), 0));
}

int main(void) {
    tk_world *world = tk_world_create(NULL);
    if (!world) {
        return 1;
    }
    tk_set_field(world, (tk_box){0, 0, 320, 200});
    for (tk_task task = TK_SPAWN(world, fair); tk_task_alive(world, task);) {
        tk_step(world);
    }
    tk_world_destroy(world);
    return 0;
}

/* It prints:
 *     balloon 0 pops at 100, 101
 *     balloon 2 pops at 140, 97
 *     balloon 1 floats away at 120, -9
 *     balloon 3 floats away at 160, -9
 *     2 of 4, for 50 points
 */
