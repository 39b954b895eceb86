/* A script with much under way, and an edited copy of it, for the targets of saves and patches. */
#include "scripts.h"
#include "support/edits.h"

static const char source[] = "type Pet\n"
                             "    age as long\n"
                             "    toys(1) as string\n"
                             "end type\n"
                             "dim pets(1) as Pet, chore as routine, names(2) as string\n"
                             "sub Feed\n"
                             "    pets(1).toys(0) = \"ball\" & Now\n"
                             "end sub\n"
                             "function wait Count(n as long, s as signal) as string\n"
                             "    defer print n\n"
                             "    delay 30 ms\n"
                             "    if n > 0\n"
                             "        names(1) = wait Count(n - 1, s)\n"
                             "    end if\n"
                             "    wait s\n"
                             "    return \"a\" & n\n"
                             "end function\n"
                             "sub wait Play\n"
                             "    Walkbox 1, 0, 0, 100, 40\n"
                             "    dim a = NewActor(\"Ann\", 10, 10)\n"
                             "    dim e = NewEntity(0, 0, 0)\n"
                             "    dim b = BulletType(\"b\", 1, 2, 1)\n"
                             "    b.Turn = 90\n"
                             "    b.Ring 9, 9, 0, 99, 3\n"
                             "    cutscene\n"
                             "        all\n"
                             "            a.WalkToXY 12, 10\n"
                             "            e.MoveTo 9, 9, 50 ms\n"
                             "            e.Follow 600, 0, 0, 20, 0\n"
                             "            e.Play 4, 3, 60 hz\n"
                             "        end all\n"
                             "        start a.Say \"Well\"\n"
                             "        dim n = wait Choose(\"Yes\", \"No\")\n"
                             "    end cutscene\n"
                             "end sub\n"
                             "sub wait Main\n"
                             "    chore = Feed\n"
                             "    Every 10 ms, chore\n"
                             "    start Play\n"
                             "    dim s = NewSignal()\n"
                             "    dim t = start Count(2, s)\n"
                             "    for i = 1 to 2\n"
                             "        delay(3)\n"
                             "    next\n"
                             "    wait t\n"
                             "end sub\n";

static text_edit edits[] = {{"age as long", "name as string\nyears as fixed was age", 0},
                            {"sub Feed", "dim bowls = [1, 2]\nsub Groom was Feed", 0},
                            {"= Feed", "= Groom", 0},
                            {"    delay 30 ms", "dim more(2) as Pet\ndelay 30 ms", 0},
                            {"    wait s\n", "", 0},
                            {"\"No\"", "\"Maybe\"", 0},
                            {"MoveTo 9, 9", "MoveTo 9, 8", 0}};

tk_bytecode fuzz_game(bool edited) {
    static tk_bytecode versions[2];
    static char text[2 * sizeof source];
    if (!versions[edited].bytes) {
        REQUIRE(apply_edits(source, edits, edited ? sizeof edits / sizeof *edits : 0, text,
                            sizeof text));
        versions[edited] = fuzz_compile((const uint8_t *)text, strlen(text));
        REQUIRE(versions[edited].bytes);
    }
    return versions[edited];
}

static void print_nothing(tk_world *world, const char *line, size_t length) {
    (void)world, (void)line, (void)length;
}

static void read_note(tk_world *world, const tk_patch_note *note) {
    (void)world;
    REQUIRE(strlen(note->message) + strlen(note->fix) > 0);
}

tk_script_def fuzz_script_def(tk_bytecode bytecode) {
    return (tk_script_def){.bytecode = bytecode.bytes,
                           .bytecode_size = bytecode.size,
                           .modules = fuzz_modules,
                           .module_count = FUZZ_MODULE_COUNT,
                           .on_print = print_nothing,
                           .stack_size = 2048,
                           .max_instructions = 2000,
                           .on_patch = read_note};
}
