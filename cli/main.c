/* The ticklet command's entry point: prints the help, or picks the subcommand. */
#include <stdarg.h>
#include <string.h>

#include "cli.h"

static const char usage[] =
    "usage: ticklet run FILE [--rate ntsc|pal|HZ] [--settle-every HZ] [--frames N] [--seed N]\n"
    "                        [--skip] [--start ROUTINE] [--trace F] [--save F] [--load F]\n"
    "                        [--watch] [--lang MO]\n"
    "       ticklet check FILE... [--game] [--lang MO]\n"
    "       ticklet fmt FILE... [--check]\n"
    "       ticklet explore FILE [--picks N] [--cpu-seconds N] [--seed N] [--start ROUTINE]\n"
    "       ticklet build FILE -o OUT [--name NAME] [--native]\n"
    "       ticklet strings FILE [-o OUT] [--tag]\n"
    "       ticklet diff OLD NEW\n"
    "       ticklet lsp\n"
    "       ticklet dap\n";

static const char help[] =
    "\n"
    "run    steps a script or its bytecode from Main, with no window, as fast as it can\n"
    "  --rate HZ    frames a second, such as 144, 59.94 or 60000/1001; ntsc (60) by default\n"
    "  --settle-every HZ\n"
    "               settle contacts and scene changes this often, not at each frame's end\n"
    "  --frames N   stop after N frames, rather than when nothing is left to run\n"
    "  --seed N     the random seed; 0 by default\n"
    "  --trace F    write what ran and when, as JSON that Perfetto opens\n"
    "  --skip       skip every cutscene\n"
    "  --start R    begin with the routine R, which has no parameters, rather than Main\n"
    "  --save F     save whenever the script calls RequestSave, and where --frames stops it;\n"
    "               with neither, at the end\n"
    "  --load F     go on from a save of this script or an older one, by default at its rates\n"
    "  --watch      run in real time, and reload the script whenever a file of it is saved\n"
    "  --lang MO    show lines and options in the language of a gettext .mo file\n"
    "check  reports the errors in scripts, and runs nothing\n"
    "  --game       check the whole game that each file is part of\n"
    "  --lang MO    also report the lines that this translation lacks or has wrong\n"
    "fmt    lays scripts out in place, changing only their blanks\n"
    "  --check      change nothing, but name the files that need it, and fail if any does\n"
    "explore\n"
    "       tries every pick, and reports lines never reached, dead ends and run-time errors;\n"
    "       --seed and --start are as for run\n"
    "  --picks N    stop after N picks; 100000 by default\n"
    "  --cpu-seconds N  stop after N seconds of processor time; 60 by default\n"
    "build  writes bytecode or, if OUT ends in .c or .h, a C array of it\n"
    "  --name NAME  the array's name; by default it comes from OUT\n"
    "  --native     also translate the script to C, as NAME_native, which runs faster\n"
    "strings\n"
    "       writes the lines and options to OUT: a .pot for translators, or a .csv for voice "
    "actors\n"
    "  --tag        write an id into the source for each line that has none\n"
    "diff   lists what saves of OLD would lose or run again in NEW, and fails if NEW would\n"
    "       refuse one\n"
    "lsp    serves an editor, by the Language Server Protocol on standard input and output\n"
    "dap    debugs scripts for an editor, by the Debug Adapter Protocol on standard input\n"
    "       and output\n"
    "\n"
    "Exit status: 0; 1 for an error in the script or in a file; 2 for wrong usage.\n";

static const command commands[] = {
    {"run", 1, run_command},         {"check", 0, check_command},
    {"build", 1, build_command},     {"explore", 1, explore_command},
    {"strings", 1, strings_command}, {"diff", 2, diff_command},
    {"fmt", 0, fmt_command},         {"lsp", NO_FILES, lsp_command},
    {"dap", NO_FILES, dap_command},
};

int usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("ticklet: ", stderr);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\n%s", usage);
    return EXIT_USAGE;
}

static int dispatch(int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (!strcmp(arguments[i], "--help") || !strcmp(arguments[i], "-h") ||
            !strcmp(arguments[0], "help")) {
            (void)printf("%s%s", usage, help);
            return EXIT_OK;
        }
    }
    if (count < 1) {
        return usage_error("no command");
    }
    if (!strcmp(arguments[0], "--version")) {
        (void)printf("ticklet %d.%d.%d\n", TK_VERSION_MAJOR, TK_VERSION_MINOR, TK_VERSION_PATCH);
        return EXIT_OK;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (!strcmp(arguments[0], commands[i].name)) {
            options parsed = {0};
            return parse_options(&commands[i], count - 1, arguments + 1, &parsed)
                       ? commands[i].run(&parsed)
                       : EXIT_USAGE;
        }
    }
    return usage_error("unknown command '%s'", arguments[0]);
}

int main(int argc, char **argv) {
    use_utf8_console();
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)fputs("ticklet: error: cannot write to standard output\n", stderr);
        return EXIT_ERROR;
    }
    return status;
}
