/* A scenario of dialogue in script, shown through .mo files of both byte orders at odd addresses.
 */
#include "../support/mo_builder.h"
#include "scenarios.h"
#include "script.h"

static void trace_in_each_language(const tk_world *world, tk_line line) {
    static const mo_message messages[] = {
        MO_POLISH, MO_MESSAGE("count\4Count them.", "Policz."),
        MO_MESSAGE("left\4{slices} slice at {1:2}.\0{slices} slices at {1:2}.",
                   "Po {1:1}: {slices} plaster.\0Po {1:1}: {slices} plastry.\0Po {1:1}: {slices} "
                   "plastrow.")};
    trace(world, "#%s %s", line.id, line.text);
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        tk_language language = {0};
        char text[40];
        size_t size = build_mo(scratch + 1, messages, COUNT_OF(messages), big_endian);
        CHECK(tk_language_init(&language, scratch + 1, size - 1) != NULL);
        CHECK(tk_language_init(&language, scratch + 1, size) == NULL);
        CHECK(tk_translate(&language, line.message, text, sizeof text) < sizeof text);
        trace(world, "%s", text);
    }
}

void a_story_is_translated(void) {
    tk_world *world = open_world((tk_world_def){.max_entities = 2});
    tk_script_spawn(load_script(world, bytecode_file), "Story", NULL, 0);
    run_steps(world, 1);
    trace_in_each_language(world, tk_choice_line(world, 0));
    CHECK(tk_input_pick(world, 0) == TK_OK);
    run_steps(world, 1);
    tk_actor narrator = tk_actor_next(world, (tk_actor){0});
    trace_in_each_language(world, tk_actor_line(world, narrator));
    CHECK(tk_input_hold_line(world, narrator, true) == TK_OK);
    run_steps(world, 130);
    trace_hash(world);
    CHECK(tk_input_hold_line(world, narrator, false) == TK_OK);
    run_steps(world, 1);
    CHECK(!tk_actor_alive(world, narrator) && tk_world_usage(world).tasks == 0);
    close_world(world);
}
