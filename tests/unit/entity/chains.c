/* Long chains of attached entities, whose places are cached, against a plain sum of offsets. */
#include "entity/entity_state.h"
#include "rig.h"

enum { LINKS = 60 };

static void assert_placed(const tk_world *world, tk_entity entity) {
    const tk_entity_record *record = tk_find_entity(world, entity);
    if (record) {
        assert_vec(record->current, tk_entity_position(world, entity));
    }
}

static void change_link(tk_world *world, uint32_t *dice, tk_entity link, tk_entity other) {
    tk_vec vec = TK_VEC((int32_t)roll(dice, 9), (int32_t)roll(dice, 9));
    uint32_t change = roll(dice, 40);
    if (change < 8) {
        tk_entity_set_position(world, link, vec);
    } else if (change < 12) {
        tk_entity_teleport(world, link, vec);
        assert_placed(world, link);
    } else if (change == 12) {
        tk_entity_set_velocity(world, link, vec);
    } else if (change == 13) {
        tk_tween_start(world, link, &(tk_tween_def){.position = vec, .duration = TK_MS(40)});
    } else if (change == 14) {
        tk_entity_detach(world, link);
    } else if (change == 15) {
        tk_entity_attach(world, link, other, vec);
    } else if (change == 16) {
        tk_entity_remove(world, link);
    }
}

TEST_IN(links_are_placed_where_their_offsets_add_up, .on_error = ignore_refusal) {
    for (uint32_t seed = 1; seed <= 60; seed++) {
        uint32_t dice = seed;
        tk_entity links[LINKS] = {{0}};
        for (uint32_t i = 1; i < LINKS; i++) {
            tk_entity parent = links[roll(&dice, 8) ? i - 1 : roll(&dice, i)];
            tk_entity_def def = {.position = TK_VEC((int32_t)i, 1)};
            def.parent = tk_entity_alive(world, parent) ? parent : links[0];
            links[i] = tk_entity_create(world, &def);
            assert_placed(world, links[i]);
            change_link(world, &dice, links[roll(&dice, i + 1)], links[roll(&dice, i + 1)]);
            if (i % 10 == 9) {
                run_steps(world, 1);
                for (uint32_t j = 1; j <= i; j++) {
                    assert_placed(world, links[j]);
                }
            }
        }
        tk_scene_change(world, &(tk_scene_def){0});
    }
}

/* The second link's offset is changed behind the library's back, so a walk that reads it shows. */
TEST(a_new_link_does_not_walk_the_chain) {
    tk_entity links[LINKS] = {{0}};
    for (int32_t i = 1; i < LINKS; i++) {
        links[i] = tk_entity_create(
            world, &(tk_entity_def){.parent = links[i - 1], .position = TK_VEC(1, 0)});
        assert_int_equal(tk_find_entity(world, links[i])->current.x, TK_FIXED(i));
        if (i == 5) {
            tk_find_entity(world, links[2])->body.x.at.whole = TK_FIXED(100);
        }
    }
}
