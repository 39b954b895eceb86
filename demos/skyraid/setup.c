/* A game's setup as bytes, and the world that it makes. */
#include "setup.h"

#include "finale/finale.h"

/* The first byte is the stage, and the second has these. The oldest replays have no second. */
enum { HAS_FINALE = 1 << 0, FOR_TWO = 1 << 1, PAL = 1 << 2, ALL_FLAGS = (1 << 3) - 1 };

void sky_setup_write(const sky_setup *setup, uint8_t bytes[SKY_SETUP_SIZE]) {
    bytes[0] = setup->first_stage;
    bytes[1] = (uint8_t)((setup->has_finale ? HAS_FINALE : 0) | (setup->for_two ? FOR_TWO : 0) |
                         (setup->pal ? PAL : 0));
}

bool sky_setup_read(sky_setup *setup, const uint8_t *bytes, size_t size) {
    if (size == 0 || size > SKY_SETUP_SIZE) {
        return false;
    }
    int flags = size > 1 ? bytes[1] : 0;
    setup->first_stage = bytes[0];
    setup->has_finale = flags & HAS_FINALE;
    setup->for_two = flags & FOR_TWO;
    setup->pal = flags & PAL;
    return flags <= ALL_FLAGS && setup->first_stage <= SKY_STAGES + setup->has_finale;
}

tk_world *sky_setup_create_world(const sky_setup *setup, sky_finale *finale) {
    tk_world_def def = setup->has_finale ? sky_finale_world_def(finale) : sky_world_def();
    def.frame = setup->pal ? TK_PAL : TK_NTSC;
    def.seed = setup->seed;
    def.measure_stacks = true;
    if (setup->for_two) {
        sky_make_room_for_two(&def);
    }
    tk_world *world = tk_world_create(&def);
    if (world && setup->has_finale && !sky_finale_load(world)) {
        tk_world_destroy(world);
        return NULL;
    }
    return world;
}

void sky_setup_start(const sky_setup *setup, tk_world *world) {
    if (setup->for_two) {
        sky_add_second_player(world);
    }
    if (setup->first_stage) {
        sky_start_at_stage(world, setup->first_stage);
    } else {
        sky_start_at_title(world);
    }
}
