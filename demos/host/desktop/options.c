/* Parses a demo's command line from a table of options, and prints --help. */
#include "options.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void host_refuse_usage(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nTry '%s --help'.\n", program);
    va_end(arguments);
    exit(HOST_EXIT_USAGE);
}

static _Noreturn void show_help(const char *program, const char *about,
                                const host_option *options) {
    enum { HELP_COLUMN = 24 };
    printf("Usage: %s [OPTION]...\n%s\n\n", program, about);
    for (const host_option *option = options; option->name; option++) {
        int used = printf("  %s %s", option->name, option->value ? option->value : "");
        printf("%*s %s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 0, "", option->help);
    }
    printf("%-*s show this text\n", HELP_COLUMN, "  --help");
    exit(EXIT_SUCCESS);
}

bool host_read_number(const char *text, uint32_t *number) {
    if (!*text || text[strspn(text, "0123456789")] != '\0') {
        return false;
    }
    unsigned long long value = strtoull(text, NULL, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool is_one_of(const char *text, const char *choices) {
    for (const char *word = choices; *word;) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncmp(text, word, length) == 0) {
            return true;
        }
        word += length + (word[length] == '|');
    }
    return false;
}

static void set_value(const char *program, const host_option *option, const char *value) {
    if (!value || !*value || strncmp(value, "--", 2) == 0) {
        host_refuse_usage(program, "%s needs a value: %s %s", option->name, option->name,
                          option->value);
    }
    if (option->number) {
        if (!host_read_number(value, option->number)) {
            host_refuse_usage(program, "%s takes a whole number from 0 to 4294967295, not '%s'",
                              option->name, value);
        }
    } else if (strchr(option->value, '|') && !is_one_of(value, option->value)) {
        host_refuse_usage(program, "%s takes %s, not '%s'", option->name, option->value, value);
    } else {
        *option->text = value;
    }
}

void host_parse_options(int argc, char **argv, const char *program, const char *about,
                        const host_option *options) {
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            show_help(program, about, options);
        }
        size_t length = strcspn(argument, "=");
        const host_option *option = options;
        while (option->name &&
               (strlen(option->name) != length || strncmp(option->name, argument, length) != 0)) {
            option++;
        }
        if (!option->name) {
#ifdef __EMSCRIPTEN__ /* other sites add to a page's address, as in ?utm_source=x */
            continue;
#else
            host_refuse_usage(program, "unknown option '%s'", argument);
#endif
        }
        if (option->is_given) {
            *option->is_given = true;
        }
        if (!option->flag) {
            set_value(program, option, argument[length] ? argument + length + 1 : argv[++i]);
        } else if (argument[length]) {
            host_refuse_usage(program, "%s takes no value", option->name);
        } else {
            *option->flag = true;
        }
    }
}
