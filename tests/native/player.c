/* Runs a program much as `ticklet run` does. */
#include "player.h"

#include <stdio.h>
#include <string.h>

static void tell(tk_world *world, const char *text, size_t length) {
    player *p = tk_user(world);
    for (size_t i = 0; i < length; i++) {
        p->told = tk_hash_mix(p->told, (uint8_t)text[i]);
    }
    p->told = tk_hash_mix(p->told, (uint32_t)length);
    (void)snprintf(p->latest, sizeof p->latest, "%.*s", (int)length, text);
}

static void tell_fault(tk_world *world, const tk_fault *fault) {
    for (size_t i = fault->place_count; i-- > 0;) {
        char text[400];
        const tk_source_place *place = &fault->places[i];
        (void)snprintf(text, sizeof text, "%s:%u:%u: %s, %zu deep", place->routine,
                       (unsigned)place->line, (unsigned)place->column, fault->message,
                       fault->depth);
        tell(world, text, strlen(text));
    }
    ((player *)tk_user(world))->faults++;
}

/* A place warns again after a load. */
static void ignore_warning(tk_world *world, const tk_fault *warning) {
    (void)world;
    (void)warning;
}

static void tell_patch(tk_world *world, const tk_patch_note *note) {
    tell(world, tk_patch_kind_name(note->kind), strlen(tk_patch_kind_name(note->kind)));
}

static void tell_refusal(tk_world *world, tk_status status, const char *message) {
    (void)status;
    tell(world, message, strlen(message));
}

tk_script_def script_def_of(const program *source, bool is_native) {
    return (tk_script_def){.bytecode = source->bytecode,
                           .bytecode_size = source->size,
                           .modules = all_modules,
                           .module_count = MODULE_COUNT,
                           .on_print = tell,
                           .on_fault = tell_fault,
                           .on_patch = tell_patch,
                           .on_warning = ignore_warning,
                           .native = is_native ? source->native : NULL};
}

void open_player(player *p, const program *source, bool is_native, player_limits limits) {
    *p = (player){.program = source};
    p->world = tk_world_create(
        &(tk_world_def){.frame = strstr(source->args, "--rate pal") ? TK_PAL : TK_NTSC,
                        .max_bullets = 4096,
                        .heap_size = limits.heap ? limits.heap : 1 << 20,
                        .stack_memory = TK_OFF,
                        .user = p,
                        .on_error = tell_refusal});
    assert_non_null(p->world);
    tk_script_def def = script_def_of(source, is_native);
    def.max_instructions = limits.instructions ? limits.instructions : 1000000;
    def.stack_size = limits.stack;
    p->script = tk_script_load(p->world, &def);
    assert_true(!p->script || tk_script_is_native(p->script) == is_native);
}

void close_player(player *p) {
    tk_world_destroy(p->world);
}

void start_player(player *p) {
    char first[32] = "Main";
    (void)sscanf(p->program->args, "--start %31s", first);
    if (strstr(p->program->args, "--skip")) {
        (void)tk_input_skip_all(p->world, true);
    }
    if (p->script) {
        (void)tk_script_spawn(p->script, first, NULL, 0);
    }
}

void step_player(player *p) {
    size_t count = tk_choice_count(p->world);
    size_t pick = count ? tk_hash_mix(tk_now(p->world), 0) % (2 * count) : 0;
    if (pick < count && tk_choice_option(p->world, pick)) {
        (void)tk_input_pick(p->world, pick);
    }
    (void)tk_step(p->world);
}
