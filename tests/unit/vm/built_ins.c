/* Scripts and bytecode may use every built-in that built_ins.txt lists, so none may go or change.
 * A new one gets a line there. With --print it prints the lines of today's modules. */
#include "support/script.h"

static char present[32768];

static void list_built_ins(void) {
    static const char *const kinds[] = {"",         "type",     "constant", "object",
                                        "function", "property", "wait",     "wait"};
    const struct {
        const char *name;
        const tk_module *module;
    } modules[] = {
        {"core", &tk_core_module},     {"timer", &tk_timer_module}, {"scene", &tk_scene_module},
        {"string", &tk_string_module}, {"math", &tk_math_module},   {"entity", &tk_entity_module},
        {"bullet", &tk_bullet_module}, {"stage", &tk_stage_module}, {"room", &tk_room_module}};
    size_t length = 0;
    for (size_t m = 0; m < sizeof modules / sizeof *modules; m++) {
        for (size_t i = 0; i < modules[m].module->count; i++) {
            const tk_binding *binding = &modules[m].module->bindings[i];
            bool is_writable = binding->kind == TK_PRIVATE_BINDING_PROPERTY && binding->set;
            char value[16] = "";
            if (binding->kind == TK_PRIVATE_BINDING_CONSTANT) {
                (void)snprintf(value, sizeof value, " = %d", (int)binding->value);
            }
            length += (size_t)snprintf(present + length, sizeof present - length, "%s: %s%s %s%s\n",
                                       modules[m].name, is_writable ? "writable " : "",
                                       kinds[binding->kind], binding->declaration, value);
            assert_true(length < sizeof present);
        }
    }
}

static unsigned count_lines_missing(const char *wanted, const char *among, const char *complaint) {
    unsigned missing = 0;
    for (size_t length = 0; *wanted; wanted += length) {
        char line[512];
        length = strcspn(wanted, "\n");
        length += wanted[length] != '\0';
        (void)snprintf(line, sizeof line, "%.*s", (int)length, wanted);
        if (!strstr(among, line)) {
            print_error("%s: %s", complaint, line);
            missing++;
        }
    }
    return missing;
}

static void the_modules_are_as_listed(void **state) {
    static char listed[sizeof present];
    (void)state;
    read_beside(__FILE__, "built_ins.txt", listed, sizeof listed);
    list_built_ins();
    assert_int_equal(count_lines_missing(listed, present, "gone or changed"), 0);
    assert_int_equal(count_lines_missing(present, listed, "not yet listed"), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_modules_are_as_listed)};
    if (argc == 2 && strcmp(argv[1], "--print") == 0) {
        list_built_ins();
        return fputs(present, stdout) == EOF;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
