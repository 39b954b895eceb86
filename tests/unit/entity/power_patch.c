/* A script's wait for power to fall, under a reload and under a load into changed code. */
#include "support/cases.h"
#include "support/script.h"

#define BOSS(lines)                                                                                \
    "SUB WAIT Boss\n dim body as entity\n body = Appear(1, 0, 0)\n body.Power = 100\n"             \
    " body.HitCapsule 2, 50\n body.SetData 0, 7\n" lines " Score = body.Data(0) + body.Power\n"    \
    "END SUB\n"

static const tk_module *const modules[] = {&tk_core_module, &tk_entity_module};

static void ignore_note(UNUSED tk_world *world, UNUSED const tk_patch_note *note) {
}

static tk_script_def def_of(const char *source, tk_bytecode *code) {
    *code = tk_compile(&(tk_compile_def){.path = "boss.tks",
                                         .source = source,
                                         .modules = modules,
                                         .module_count = COUNT_OF(modules)});
    return (tk_script_def){.bytecode = code->bytes,
                           .bytecode_size = code->size,
                           .modules = modules,
                           .module_count = COUNT_OF(modules),
                           .on_patch = ignore_note};
}

static void wear_down(tk_world *world, int score) {
    for (int hit = 0; hit < 9; hit++) {
        tk_entity_damage(world, tk_entity_next(world, (tk_entity){0}, 0), 10, 0);
        run_steps(world, 1);
    }
    assert_int_equal(tk_score(world, 0), score);
    close_world(world);
}

static void check_patch(const char *later, int score) {
    static char file[8192];
    tk_bytecode codes[2];
    tk_script_def defs[] = {def_of(BOSS(" wait body.PowerBelow 50\n"), &codes[0]),
                            def_of(later, &codes[1])};
    tk_world *world = open_world(NULL);
    tk_script *script = tk_script_load(world, &defs[0]);
    tk_script_spawn(script, "Boss", NULL, 0);
    run_steps(world, 3);
    assert_int_equal(tk_save(world, NULL, file, sizeof file, NULL), TK_OK);
    assert_int_equal(tk_script_reload(script, &defs[1]), TK_OK);
    wear_down(world, score);

    world = open_world(NULL);
    assert_non_null(tk_script_load(world, &defs[1]));
    assert_int_equal(tk_load(world, NULL, file, sizeof file), TK_OK);
    wear_down(world, score);
    tk_bytecode_free(codes[0]);
    tk_bytecode_free(codes[1]);
}

TEST(the_wait_survives_an_edit_around_it) {
    check_patch(BOSS(" body.Tint = 255\n wait body.PowerBelow 50\n body.SetData 0, 1000\n"), 1040);
}

TEST(an_edited_wait_takes_its_new_value) {
    check_patch(BOSS(" wait body.PowerBelow 80\n"), 77);
}

TEST(a_wait_that_is_taken_out_ends) {
    check_patch(BOSS(""), 97);
}
