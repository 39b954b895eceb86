/* Parses a text file of player actions, and plays the adventure from it. */
#include "clicks.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 20, LONGEST_WAIT = 216000 };
enum {
    ACTION_WAIT,
    ACTION_CLICK,
    ACTION_PICK,
    ACTION_NEXT,
    ACTION_SKIP,
    ACTION_SAVE,
    ACTION_LOAD,
    ACTION_LANGUAGE,
    ACTION_NONE
};

static const struct {
    const char *word, *usage;
    int count;
    long low, high[2];
} forms[] = {
    {"wait", "wait takes a number of frames, 0 to 216000", 1, 0, {LONGEST_WAIT}},
    {"click",
     "click takes x, 0 to 319, and y, 0 to 199",
     2,
     0,
     {ADVENTURE_WIDTH - 1, ADVENTURE_HEIGHT - 1}},
    {"pick", "pick takes the number of an option, 1 to 9", 1, 1, {9}},
    {"next", "next takes no number", 0, 0, {0}},
    {"skip", "skip takes no number", 0, 0, {0}},
    {"save", "save takes no number", 0, 0, {0}},
    {"load", "load takes no number", 0, 0, {0}},
    {"language", "language takes no number", 0, 0, {0}},
};

typedef struct action {
    int kind;
    long numbers[2];
} action;

static const char *after_gap(const char *text) {
    return text + strspn(text, " \t,");
}

static bool ends_line(char character) {
    return strchr("#\r\n", character) != NULL;
}

static const char *after_word(const char *text, const char *word) {
    for (; *word; word++, text++) {
        if (tolower((unsigned char)*text) != *word) {
            return NULL;
        }
    }
    return isalpha((unsigned char)*text) ? NULL : text;
}

/* Returns what is wrong with the line, or null. */
static const char *parse_action(const char *text, action *parsed) {
    const char *rest = NULL;
    text = after_gap(text);
    for (parsed->kind = 0; parsed->kind < ACTION_NONE; parsed->kind++) {
        if ((rest = after_word(text, forms[parsed->kind].word)) != NULL) {
            break;
        }
    }
    for (const char *at = text; !ends_line(*at); at++) {
        if ((unsigned char)*at > '~') {
            return "a character here is not plain ASCII; is it a non-breaking space?";
        }
    }
    if (!rest) {
        return ends_line(*text) ? NULL
                                : "expected wait, click, pick, next, skip, save, load or language";
    }
    for (int i = 0; i < forms[parsed->kind].count; i++) {
        char *end = NULL;
        rest = after_gap(rest);
        long number = isdigit((unsigned char)*rest) ? strtol(rest, &end, 10) : -1;
        if (!end || number < forms[parsed->kind].low || number > forms[parsed->kind].high[i]) {
            return forms[parsed->kind].usage;
        }
        parsed->numbers[i] = number;
        rest = end;
    }
    return ends_line(*after_gap(rest)) ? NULL : forms[parsed->kind].usage;
}

/* Waits count the world's frames, so a list means the same whether cutscenes are skipped or not. */
static const char *perform(adventure *game, const action *act) {
    if (act->kind == ACTION_SAVE || act->kind == ACTION_LOAD) {
        return (act->kind == ACTION_SAVE ? adventure_save : adventure_load)(game) ? NULL
                                                                                  : game->notice;
    }
    if (act->kind == ACTION_LANGUAGE) {
        return adventure_switch_language(game) ? NULL : game->notice;
    }
    host_input input = {.pointer_x = game->pointer_x, .pointer_y = game->pointer_y};
    uint32_t end =
        tk_frame(game->world) + (act->kind == ACTION_WAIT ? (uint32_t)act->numbers[0] : 1);
    if (act->kind == ACTION_CLICK) {
        input = (host_input){.pressed = HOST_CLICK,
                             .pointer_x = (int)act->numbers[0],
                             .pointer_y = (int)act->numbers[1]};
    } else if (act->kind == ACTION_PICK) {
        if (adventure_option_in_row(game->world, (int)act->numbers[0] - 1) == TK_MAX_OPTIONS) {
            return "no such option is on offer now";
        }
        input.key_pressed['0' + act->numbers[0]] = true;
    }
    input.pressed |= act->kind == ACTION_NEXT ? HOST_RIGHT_CLICK : 0;
    input.key_pressed[HOST_KEY_ESCAPE] = act->kind == ACTION_SKIP;
    while (tk_frame(game->world) != end) {
        adventure_step(game, &input, end - tk_frame(game->world));
    }
    return NULL;
}

/* With a null game, it only checks the actions. */
static bool go_through(adventure *game, const char *text, const char *path) {
    for (unsigned line = 1; *text; line++) {
        action act = {0};
        const char *fault = parse_action(text, &act);
        if (!fault && game && act.kind != ACTION_NONE) {
            fault = perform(game, &act);
        }
        if (fault) {
            fprintf(stderr, "%s:%u: error: %s\n", path, line, fault);
            return false;
        }
        text += strcspn(text, "\r\n");
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    return true;
}

bool play_clicks(adventure *game, const char *path) {
    static char text[LARGEST_FILE + 2];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, LARGEST_FILE + 1, file) : 0;
    const char *fault = !file || ferror(file) ? strerror(errno) : NULL;
    if (file) {
        fclose(file);
    }
    text[size] = '\0';
    if (!fault && size > LARGEST_FILE) {
        fault = "it is larger than 1 MiB";
    } else if (!fault && strlen(text) != size) {
        fault = "it is UTF-16 or not text; save it as UTF-8";
    }
    if (fault) {
        fprintf(stderr, "%s: error: %s\n", path, fault);
        return false;
    }
    const char *start = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    return go_through(NULL, start, path) && go_through(game, start, path);
}
