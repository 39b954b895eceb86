/* Usage: gba_runner ROM
 * Runs a ROM in libmgba with no display, and prints its log until it says "exit". */
#define _DEFAULT_SOURCE
#include <mgba/core/core.h>
#include <mgba/core/log.h>
#include <mgba/gba/core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 36000

static void print_log(struct mLogger *logger, int category, enum mLogLevel level,
                      const char *format, va_list arguments) {
    (void)logger;
    (void)level;
    if (strcmp(mLogCategoryId(category), "gba.debug") != 0) {
        return;
    }
    char line[300];
    (void)vsnprintf(line, sizeof line, format, arguments);
    if (strncmp(line, "exit ", 5) == 0) {
        exit(line[5] != '0');
    }
    (void)puts(line);
}

int main(int argc, char **argv) {
    static struct mLogger logger = {.log = print_log};
    mLogSetDefaultLogger(&logger);
    struct mCore *core = argc == 2 ? mCoreFind(argv[1]) : NULL;
    if (!core || !core->init(core) || !mCoreLoadFile(core, argv[1])) {
        (void)fputs("usage: gba_runner ROM\n", stderr);
        return 2;
    }
    mCoreInitConfig(core, NULL);
    core->reset(core);
    for (int frame = 0; frame < MOST_FRAMES; frame++) {
        core->runFrame(core);
    }
    (void)puts("the ROM never finished");
    return 2;
}
