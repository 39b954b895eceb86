/* `ticklet check` and `ticklet build`. Both compile; build also writes bytecode or C. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "lsp/main_script.h"

#define BYTES_PER_ROW 16

typedef struct build_output {
    tk_bytecode bytecode;
    char name[128]; /* of the C array */
    bool is_header; /* the array is then static */
    char *native;   /* the script as C, or null */
} build_output;

/* Compiling checks source, but a file that is already bytecode has to be verified. */
tk_bytecode read_checked_program(const char *path) {
    tk_bytecode bytecode = read_program(path, false);
    const char *fault = bytecode.bytes ? tk_bytecode_error(bytecode.bytes, bytecode.size) : NULL;
    if (fault) {
        (void)fprintf(stderr, "%s: error: %s\n", path, fault);
        tk_bytecode_free(bytecode);
        return (tk_bytecode){0};
    }
    return bytecode;
}

/* A path under the current folder is shortened, to keep the messages short. */
static char *main_script_of(const char *path) {
    char *found = tk_find_main_script(path, NULL, NULL);
    char *folder = tk_absolute_path(".");
    size_t size = strlen(folder);
    if (!strncmp(found, folder, size) && found[size] == '/') {
        memmove(found, found + size + 1, strlen(found + size));
    }
    free(folder);
    return found;
}

/* One room of a game, checked alone, does not know the names of the rest. */
static void suggest_whole_game(const char *path) {
    char *found = main_script_of(path);
    char *game = tk_absolute_path(found);
    char *file = tk_absolute_path(path);
    if (strcmp(game, file) != 0) {
        (void)fprintf(stderr, "%s: note: it is part of %s; to check it there, add --game\n", path,
                      found);
    }
    free(found);
    free(game);
    free(file);
}

static int check_files(const options *opts) {
    language_file language;
    bool has_language = open_language(opts->language, &language);
    int status = has_language ? EXIT_OK : EXIT_ERROR;
    for (int i = 0; i < opts->file_count; i++) {
        tk_bytecode bytecode = read_checked_program(opts->files[i]);
        if (!bytecode.bytes && !opts->whole_game) {
            suggest_whole_game(opts->files[i]);
        }
        if (!bytecode.bytes ||
            (opts->language && has_language && !check_language(&language, bytecode))) {
            status = EXIT_ERROR;
        }
        tk_bytecode_free(bytecode);
    }
    close_language(&language);
    return status;
}

/* Each game is checked once, however many of its files are named. */
static int check_games(const options *opts) {
    options games = *opts;
    games.files = tk_must_realloc(NULL, (size_t)opts->file_count * sizeof *games.files);
    games.file_count = 0;
    for (int i = 0; i < opts->file_count; i++) {
        char *found = games.files[games.file_count] = main_script_of(opts->files[i]);
        int first = 0;
        while (strcmp(games.files[first], found) != 0) {
            first++;
        }
        if (first == games.file_count) {
            games.file_count++;
        } else {
            free(found);
        }
    }
    int status = check_files(&games);
    for (int i = 0; i < games.file_count; i++) {
        free(games.files[i]);
    }
    free(games.files);
    return status;
}

int check_command(const options *opts) {
    return opts->whole_game ? check_games(opts) : check_files(opts);
}

static bool write_bytes(FILE *file, const void *data) {
    const tk_bytecode *bytecode = &((const build_output *)data)->bytecode;
    return fwrite(bytecode->bytes, 1, bytecode->size, file) == bytecode->size;
}

static bool write_c_array(FILE *file, const void *data) {
    const build_output *output = data;
    unsigned long size = (unsigned long)output->bytecode.size;
    (void)fputs("/* Ticklet bytecode, made by ticklet build. */\n", file);
    if (output->is_header) {
        (void)fprintf(file, "static const unsigned long %s_size = %lu;\nstatic ", output->name,
                      size);
    } else {
        (void)fprintf(file, "const unsigned long %s_size = %lu;\n", output->name, size);
    }
    (void)fprintf(file, "const unsigned char %s[%lu] = {", output->name, size);
    for (size_t i = 0; i < size; i++) {
        (void)fprintf(file, "%s0x%02x,", i % BYTES_PER_ROW ? " " : "\n    ",
                      output->bytecode.bytes[i]);
    }
    return fputs("\n};\n", file) >= 0 && fputs(output->native ? output->native : "", file) >= 0 &&
           !ferror(file);
}

/* "levels/2-cave.c" gives script_2_cave. The prefix keeps it from being a keyword. */
static void name_array_after(const char *path, build_output *output) {
    const char *start = path + strlen(path);
    while (start > path && start[-1] != '/' && start[-1] != '\\') {
        start--;
    }
    (void)snprintf(output->name, sizeof output->name, "script_%.*s", (int)strlen(start) - 2, start);
    for (char *at = output->name; *at; at++) {
        *at = (char)(isalnum((unsigned char)*at) ? *at : '_');
    }
}

int build_command(const options *opts) {
    if (!opts->output) {
        return usage_error("build needs -o and the file to write");
    }
    const char *extension = strrchr(opts->output, '.');
    extension = extension ? extension : "";
    bool is_header = !strcmp(extension, ".h");
    bool is_c = is_header || !strcmp(extension, ".c") || opts->array_name;
    if (opts->native && !is_c) {
        return usage_error("--native writes C, so the name after -o must end in .c or .h");
    }
    build_output output = {.bytecode = read_checked_program(opts->files[0]),
                           .is_header = is_header};
    if (opts->array_name) {
        (void)snprintf(output.name, sizeof output.name, "%s", opts->array_name);
    } else {
        name_array_after(opts->output, &output);
    }
    if (opts->native && output.bytecode.bytes) {
        output.native = tk_native_source(&(tk_native_source_def){
            output.bytecode.bytes, output.bytecode.size, output.name, is_header});
    }
    bool built = output.bytecode.bytes && (output.native || !opts->native) &&
                 write_file(opts->output, is_c ? write_c_array : write_bytes, &output);
    tk_source_free(output.native);
    tk_bytecode_free(output.bytecode);
    return built ? EXIT_OK : EXIT_ERROR;
}
