#include "cli.h"

const tk_module *const cli_modules[] = {&tk_core_module, &tk_timer_module, &tk_scene_module,
                                        &tk_string_module, &tk_math_module};
const size_t cli_module_count = sizeof cli_modules / sizeof *cli_modules;

void stage_open(session *run) {
    (void)run;
}

tk_status stage_step(session *run) {
    return tk_step(run->world);
}

bool stage_busy(const session *run) {
    (void)run;
    return false;
}
