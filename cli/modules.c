/* The binding modules that scripts can use under the ticklet command. */
#include "cli.h"

const tk_module *const cli_modules[] = {&tk_core_module,   &tk_timer_module, &tk_scene_module,
                                        &tk_string_module, &tk_math_module,  &tk_entity_module,
                                        &tk_bullet_module, &tk_stage_module, &tk_room_module};
const size_t cli_module_count = sizeof cli_modules / sizeof *cli_modules;
