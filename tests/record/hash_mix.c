/* Tests that tk_hash is the mix that docs/formats.md states, of the stream that any visitor gets.
 */
#include "core/debug/state_visitor.h"
#include "support/fixture.h"
#include "unit/record/duel.h"

typedef struct stated_mix {
    tk_state_visitor visitor;
    uint32_t lanes[4], count, serial;
} stated_mix;

static void add_field(tk_state_visitor *out, const char *name, uint32_t value) {
    (void)name;
    stated_mix *mix = (stated_mix *)out;
    uint32_t *lane = &mix->lanes[mix->count++ % 4];
    *lane = ((*lane ^ value) << 15 | (*lane ^ value) >> 17) * 0x9E3779B1U;
    mix->serial = tk_hash_mix(mix->serial, value);
}

static void add_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    add_field(out, name, slot ^ (uint32_t)kind[0] << 24);
}

static void both_versions_are_as_stated(void **state) {
    (void)state;
    tk_world_def def = duel_def(3);
    tk_world *world = start_duel(open_world(&def));
    while (tk_frame(world) < 300) {
        assert_int_equal(step_duel(world), TK_OK);
        stated_mix mix = {.visitor = {.object = add_object, .field = add_field},
                          .lanes = {0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}};
        tk_visit_world(world, &mix.visitor);
        uint32_t hash = 0;
        for (uint32_t i = 0; i < 4; i++) {
            hash = tk_hash_mix(hash, mix.lanes[(mix.count + i) % 4]);
        }
        assert_int_equal(tk_hash(world), hash);
        assert_int_equal(tk_serial_hash(world), mix.serial);
    }
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_versions_are_as_stated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
