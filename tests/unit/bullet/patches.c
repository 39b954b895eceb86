/* A script's types of bullet, under a reload and under a load into changed code. */
#include <stdlib.h>

#include "support/cases.h"
#include "support/script.h"

#define BOSS "SUB WAIT Boss\n do\n petal.Ring 0, 0, 0, 10, 4\n delay 1 sec\n loop\nEND SUB\n"

static const tk_module *const modules[] = {&tk_core_module, &tk_entity_module, &tk_bullet_module};

/* The later script has a new type before the old one, and sets the old one up afresh. */
static const char *const sources[] = {
    "dim petal = BulletType(\"petal\", 1, 2, 0)\n" BOSS,
    "dim star = BulletType(\"star\", 5, 2, 0)\ndim petal = BulletType(\"petal\", 1, 2, 0)\n"
    "SUB AfterPatch\n petal = BulletType(\"petal\", 9, 2, 0)\nEND SUB\n" BOSS};

static void ignore_note(UNUSED tk_world *world, UNUSED const tk_patch_note *note) {
}

static tk_script_def def_of(int version, tk_bytecode *code) {
    *code = tk_compile(&(tk_compile_def){.path = "boss.tks",
                                         .source = sources[version],
                                         .modules = modules,
                                         .module_count = COUNT_OF(modules)});
    return (tk_script_def){.bytecode = code->bytes,
                           .bytecode_size = code->size,
                           .modules = modules,
                           .module_count = COUNT_OF(modules),
                           .on_patch = ignore_note};
}

static void check_patched(tk_world *world) {
    tk_bullet_sprite sprites[16];
    run_steps(world, 60);
    assert_int_equal(tk_bullet_type_named(world, "petal"), 1);
    assert_int_equal(tk_bullet_type_named(world, "star"), 2);
    assert_null(tk_bullet_type_definition(world, 3).name);
    assert_int_equal(tk_bullet_draw_list(world, NULL, sprites, COUNT_OF(sprites)), 8);
    assert_int_equal(sprites[0].sprite, 9);
    assert_int_equal(sprites[7].sprite, 9);
}

static void a_patch_neither_doubles_nor_loses_types(UNUSED void **state) {
    static char file[8192];
    tk_bytecode codes[2];
    tk_script_def defs[] = {def_of(0, &codes[0]), def_of(1, &codes[1])};
    tk_world *world = open_world(NULL);
    tk_script *script = tk_script_load(world, &defs[0]);
    tk_script_spawn(script, "Boss", NULL, 0);
    run_steps(world, 30);
    assert_int_equal(tk_save(world, NULL, file, sizeof file, NULL), TK_OK);
    assert_int_equal(tk_script_reload(script, &defs[1]), TK_OK);
    assert_int_equal(tk_script_reload(script, &defs[1]), TK_OK);
    check_patched(world);
    close_world(world);

    world = open_world(NULL);
    assert_non_null(tk_script_load(world, &defs[1]));
    assert_int_equal(tk_load(world, NULL, file, sizeof file), TK_OK);
    check_patched(world);
    close_world(world);
    tk_bytecode_free(codes[0]);
    tk_bytecode_free(codes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_patch_neither_doubles_nor_loses_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
