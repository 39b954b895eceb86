/* Usage: write_programs OUTPUT.c LIST FIRST_SEED SEEDS [SCRIPT...]
 * Translates random scripts, each of these that compiles, and one with a very long routine, into
 * one file with LIST_programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "programs.h"

static FILE *output;
static char list[1 << 17];
static size_t list_length;

static void ignore_diagnostic(const tk_diagnostic *diagnostic, void *user) {
    (void)diagnostic;
    (void)user;
}

static void print_error(const tk_diagnostic *diagnostic, void *user) {
    (void)user;
    if (!diagnostic->is_warning) {
        (void)fprintf(stderr, "%s\n", diagnostic->text);
    }
}

static bool write_program(const char *path, const char *source, const char *args) {
    static int count;
    bool may_fail = strstr(path, "/scripts/") != NULL; /* some test the compiler's errors */
    tk_bytecode bytecode =
        tk_compile(&(tk_compile_def){.path = path,
                                     .source = source,
                                     .modules = all_modules,
                                     .module_count = MODULE_COUNT,
                                     .on_diagnostic = may_fail ? ignore_diagnostic : print_error});
    if (!bytecode.bytes) {
        return may_fail;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "program_%d", count++);
    (void)fprintf(output, "\nstatic const unsigned char %s[] = {", name);
    for (size_t i = 0; i < bytecode.size; i++) {
        (void)fprintf(output, i % 32 ? "%u," : "\n%u,", bytecode.bytes[i]);
    }
    char *native =
        tk_native_source(&(tk_native_source_def){bytecode.bytes, bytecode.size, name, true});
    bool written = native && fprintf(output, "};\n%s", native) > 0;
    list_length += (size_t)snprintf(list + list_length, sizeof list - list_length,
                                    "    {\"%s\", \"%s\", %s, sizeof %s, &%s_native},\n",
                                    strrchr(path, '/') + 1, args, name, name, name);
    tk_source_free(native);
    tk_bytecode_free(bytecode);
    return written && list_length < sizeof list;
}

/* Table is too long to translate, and is called twice. */
static bool write_long_routine(void) {
    static char source[8000] =
        "sub wait Main\nprint Table(1)\ndelay(1)\nprint Table(2) + 1\nend sub\n"
        "function Table(n as long) as long\ndim items = [n";
    size_t length = strlen(source);
    for (int i = 0; i < 1500; i++) {
        length += (size_t)snprintf(source + length, sizeof source - length, ",%d", i % 100);
    }
    (void)snprintf(source + length, sizeof source - length, "]\nreturn items(n)\nend function\n");
    return write_program("./long.tks", source, "");
}

static bool write_script(const char *path) {
    char line[256];
    char args[256] = "";
    FILE *file = fopen(path, "rb");
    while (file && fgets(line, sizeof line, file)) {
        (void)sscanf(line, "'args: %200[^\r\n]", args);
    }
    return file && fclose(file) == 0 && write_program(path, NULL, args);
}

int main(int argc, char **argv) {
    output = argc >= 5 ? fopen(argv[1], "w") : NULL;
    if (!output) {
        (void)fputs("usage: write_programs OUTPUT.c LIST FIRST_SEED SEEDS [SCRIPT...]\n", stderr);
        return 2;
    }
    bool written = fputs("#include \"programs.h\"\n", output) >= 0;
    unsigned long seed = strtoul(argv[3], NULL, 10);
    for (unsigned long end = seed + strtoul(argv[4], NULL, 10); seed < end && written; seed++) {
        char path[32];
        (void)snprintf(path, sizeof path, "./seed-%lu.tks", seed);
        written = write_program(path, random_script((uint32_t)seed), "");
    }
    for (int i = 5; i < argc && written; i++) {
        written = write_script(argv[i]);
    }
    written = written && write_long_routine();
    (void)fprintf(output, "\nconst program %s_programs[] = {\n%s    {0}};\n", argv[2], list);
    return fclose(output) != 0 || !written;
}
