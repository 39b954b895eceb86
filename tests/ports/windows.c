/* What only Windows asks of a port: exceptions on a task's stack, and paths in UTF-8. */
#include <stdio.h>
#include <string.h>

#include "harness.h"
#undef TEXT /* Windows has its own */
#include <windows.h>

#ifdef __GNUC__ /* GCC 12 takes NtCurrentTeb's small offset for a null pointer */
#pragma GCC diagnostic ignored "-Warray-bounds"
#endif

#define GAME_EXCEPTION 0xE0001234U

static bool is_on_the_threads_stack(const void *local) {
    const NT_TIB *thread = (const NT_TIB *)NtCurrentTeb();
    return (uintptr_t)local >= (uintptr_t)thread->StackLimit &&
           (uintptr_t)local < (uintptr_t)thread->StackBase;
}

static void check_bounds(tk_self *self, void *unused) {
    do {
        CHECK(is_on_the_threads_stack(&unused));
    } while (tk_next(self));
}

static void the_thread_knows_each_stack(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, check_bounds);
    TK_SPAWN(world, check_bounds);
    run_steps(world, 3);
    CHECK(is_on_the_threads_stack(&world));
    tk_world_destroy(world);
}

static int exceptions_heard;

#ifdef _MSC_VER
#ifdef __clang__
#pragma clang diagnostic ignored "-Wlanguage-extension-token"
#endif

static void raise_later(tk_self *self, DWORD code) {
    tk_next(self);
    tk_next(self);
    RaiseException(code, 0, 0, NULL);
}

TK_TASK(catcher, DWORD) {
    static void (*volatile call)(tk_self *, DWORD) = raise_later;
    __try {
        call(self, *args);
    } __except (GetExceptionCode() == *args) {
        exceptions_heard++;
    }
}

static void handlers_last_over_waits_and_rewinds(void) {
    tk_world *world = open_world((tk_world_def){0});
    TK_SPAWN(world, catcher, GAME_EXCEPTION);
    TK_SPAWN(world, catcher, GAME_EXCEPTION + 1);
    run_steps(world, 1);
    size_t size = tk_snapshot_size(world);
    CHECK(tk_snapshot(world, scratch, sizeof scratch) == TK_OK);
    exceptions_heard = 0;
    run_steps(world, 3);
    CHECK(tk_restore(world, scratch, size) == TK_OK);
    run_steps(world, 3);
    CHECK(exceptions_heard == 4 && tk_world_usage(world).tasks == 0);
    tk_world_destroy(world);
}
#endif

static LONG WINAPI report_crash(EXCEPTION_POINTERS *exception) {
    exceptions_heard += exception->ExceptionRecord->ExceptionCode == GAME_EXCEPTION;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void crasher(tk_self *self, void *unused) {
    (void)unused;
    tk_next(self);
    RaiseException(GAME_EXCEPTION, 0, 0, NULL);
}

static void a_crash_reporter_hears_a_task(void) {
    tk_world *world = open_world((tk_world_def){0});
    LPTOP_LEVEL_EXCEPTION_FILTER before = SetUnhandledExceptionFilter(report_crash);
    exceptions_heard = 0;
    TK_SPAWN(world, crasher);
    run_steps(world, 2);
    CHECK(exceptions_heard == 1 && tk_world_usage(world).tasks == 0);
    (void)SetUnhandledExceptionFilter(before);
    tk_world_destroy(world);
}

/* Latin, Japanese and an emoji, which no one code page has. */
#define NAME "\xC3\xA4\xE6\x97\xA5\xF0\x9F\x8E\xAE"
#define WIDE_NAME L"\x00E4\x65E5\xD83C\xDFAE"
#define PATH(ending) NAME "/" NAME ending
#define WIDE_PATH(ending) WIDE_NAME L"\\" WIDE_NAME ending

static void write_text(const wchar_t *path, const char *text) {
    FILE *file = _wfopen(path, L"wb");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool compiles(const char *path) {
    tk_bytecode code = tk_compile(&(tk_compile_def){.path = path});
    tk_bytecode_free(code);
    return code.size > 0;
}

static void paths_are_utf8(void) {
    (void)CreateDirectoryW(WIDE_NAME, NULL);
    write_text(WIDE_PATH(L".tks"), "INCLUDE \"" NAME "2.tks\"\nSUB Main()\nOther\nEND SUB\n");
    write_text(WIDE_PATH(L"2.tks"), "SUB Other()\nEND SUB\n");
    CHECK(compiles(PATH(".tks")));

    tk_world *world = open_world((tk_world_def){0});
    tk_save_def def = {.game = "ports"};
    CHECK(tk_save_file(world, &def, PATH(".sav")) == TK_OK);
    run_steps(world, 2);
    CHECK(tk_save_file(world, &def, PATH(".sav")) == TK_OK);
    tk_world_destroy(world);
    world = open_world((tk_world_def){0});
    CHECK(tk_load_file(world, &def, PATH(".sav")) == TK_OK && tk_frame(world) == 2);
    tk_world_destroy(world);

    world = open_world((tk_world_def){0});
    tk_recorder *recorder = tk_recorder_create(world, &(tk_recorder_def){.game = "ports"});
    tk_trace *written = tk_trace_start(world, PATH(".json"));
    run_steps(world, 2);
    CHECK(written && tk_trace_finish(written) == TK_OK);
    CHECK(tk_recorder_write(recorder, PATH(".rep")) == TK_OK);
    tk_recorder_destroy(recorder);
    tk_replay *replay = tk_replay_open(&(tk_replay_def){.path = PATH(".rep"), .game = "ports"});
    CHECK(replay != NULL);
    tk_replay_close(replay);
    tk_world_destroy(world);

    /* Each has its true name, and no temporary file is left. */
    CHECK(DeleteFileW(WIDE_PATH(L".tks")) && DeleteFileW(WIDE_PATH(L"2.tks")));
    CHECK(DeleteFileW(WIDE_PATH(L".sav")) && DeleteFileW(WIDE_PATH(L".rep")));
    CHECK(DeleteFileW(WIDE_PATH(L".json")) && RemoveDirectoryW(WIDE_NAME));
}

/* A game may pass on what main was given. */
static void a_path_in_the_code_page_opens(void) {
    const char path[] = "caf\xE9.tks";
    if (GetACP() == 1252) {
        write_text(L"caf\x00E9.tks", "SUB Main()\nEND SUB\n");
        CHECK(compiles(path) && DeleteFileA(path));
    } else {
        say("skipped: the code page is not 1252");
    }
}

int main(void) {
    static const test_case cases[] = {
        {"the_thread_knows_each_stack", the_thread_knows_each_stack},
#ifdef _MSC_VER
        {"handlers_last_over_waits_and_rewinds", handlers_last_over_waits_and_rewinds},
#endif
        {"a_crash_reporter_hears_a_task", a_crash_reporter_hears_a_task},
        {"paths_are_utf8", paths_are_utf8},
        {"a_path_in_the_code_page_opens", a_path_in_the_code_page_opens},
    };
    run_cases(cases, COUNT_OF(cases));
}
