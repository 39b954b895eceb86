/* A small game for the debugger's tests to attach to. It has input, a C task, a recorder, and calls
 * into its script between steps. It prints its port first, and its hash last.
 *
 * Usage: dap_game SCRIPT plain|waits|runs
 * `runs` goes on until the script prints "bye". The others play a fixed number of frames. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <ticklet/debugger.h>
#include <ticklet/ticklet.h>

enum { FRAMES = 200, POKE_EVERY = 50, MOST_FRAMES = 60000 };

static void nap(tk_self *self, tk_host_call *call) {
    if (tk_wait(self, TK_MS(50)) && tk_arg_bool(call, 0)) {
        tk_host_fail(call, "a bad dream");
    }
}

static const tk_binding bindings[] = {TK_BIND_TASK("Nap(fails as bool)", nap),
                                      TK_BIND_CONSTANT("ANSWER as long", 42)};
static const tk_module game_module = TK_MODULE(bindings);
static const tk_module *const modules[] = {&tk_core_module, &game_module};

static void hear_print(tk_world *world, const char *line, size_t length) {
    (void)length;
    *(bool *)tk_user(world) |= strcmp(line, "bye") == 0;
    (void)puts(line);
}

static void ignore_fault(tk_world *world, const tk_fault *fault) {
    (void)world, (void)fault;
}

static void play_frame(tk_world *world, tk_script *script) {
    uint32_t frame = tk_frame(world);
    if (frame % POKE_EVERY == POKE_EVERY - 1) {
        (void)tk_script_call(script, "Poke", NULL, 0, NULL);
    }
    (void)tk_set_input(world, 0, frame / 3 % 5);
    (void)tk_step(world);
}

static unsigned hash_of_recording(tk_recorder *recorder) {
    size_t size = 0;
    const unsigned char *bytes = tk_recorder_bytes(recorder, &size);
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++) {
        hash = hash * 31 + bytes[i];
    }
    return hash;
}

int main(int argc, char **argv) {
    bool is_over = false;
    if (argc != 3) {
        return 2;
    }
    bool runs = strcmp(argv[2], "runs") == 0;
    tk_bytecode bytecode =
        tk_compile(&(tk_compile_def){.path = argv[1], .modules = modules, .module_count = 2});
    tk_world *world = tk_world_create(&(tk_world_def){.user = &is_over});
    tk_script *script = tk_script_load(world, &(tk_script_def){.bytecode = bytecode.bytes,
                                                               .bytecode_size = bytecode.size,
                                                               .modules = modules,
                                                               .module_count = 2,
                                                               .on_print = hear_print,
                                                               .on_fault = ignore_fault});
    if (!script || TK_IS_NONE(tk_script_spawn(script, "Main", NULL, 0))) {
        return 1;
    }
    tk_recorder *recorder = tk_recorder_create(world, NULL);
    tk_debugger *debugger =
        strcmp(argv[2], "plain") == 0
            ? NULL
            : tk_debugger_create(world, &(tk_debugger_def){.wait_for_editor = !runs});
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    (void)printf("127.0.0.1:%u\n", debugger ? (unsigned)tk_debugger_port(debugger) : 0U);
    for (int frame = 0; !is_over && frame < (runs ? MOST_FRAMES : FRAMES); frame++) {
        tk_debugger_poll(debugger);
        play_frame(world, script);
        (void)usleep(runs ? 1000 : 0);
    }
    (void)printf("frames=%u hash=%08x recording=%08x\n", (unsigned)tk_frame(world),
                 (unsigned)tk_hash(world), runs ? 0 : hash_of_recording(recorder));
    tk_recorder_destroy(recorder);
    tk_world_destroy(world);
    tk_debugger_destroy(debugger);
    tk_bytecode_free(bytecode);
    return 0;
}
