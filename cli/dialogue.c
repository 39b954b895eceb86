/* Dialogue at a terminal: speech goes to standard output, and choices come from standard input. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static void print_speech(const tk_world *world, tk_actor actor, const char *text, void *user) {
    const char *name = tk_actor_get(world, actor).name;
    const run_state *run = user;
    if (!run->is_closing && !run->is_muted) {
        (void)printf("%s%s%s\n", name, *name ? ": " : "", text);
    }
}

void dialogue_open(run_state *run) {
    (void)tk_set_speech_listener(run->world, print_speech, run);
    if (run->opts->skip || run->opts->load) { /* override the save's own setting */
        (void)tk_input_skip_all(run->world, run->opts->skip);
    }
}

/* Reads one line, trimmed and cut to fit. Returns false at the end of the input. */
static bool read_answer(char *answer, size_t capacity) {
    size_t length = 0;
    int character = getchar();
    bool any = character != EOF;
    for (; character != EOF && character != '\n' && character != '\r'; character = getchar()) {
        if (length + 1 < capacity && (length || !isspace(character))) {
            answer[length++] = (char)character;
        }
        if (length == 3 && memcmp(answer, "\xEF\xBB\xBF", 3) == 0) {
            length = 0;
        }
    }
    while (length && isspace((unsigned char)answer[length - 1])) {
        length--;
    }
    answer[length] = '\0';
    return any;
}

static bool equals_ignoring_case(const char *a, const char *b) {
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

/* Returns the index of the option with this number or text, or an index past the last. The number
 * is tried first, in case one option's text is another's number. */
static size_t find_choice_option(const tk_world *world, const char *answer) {
    char *end = NULL;
    size_t index = strtoul(answer, &end, 10) - 1;
    if (!*end && tk_choice_option(world, index)) {
        return index;
    }
    for (index = 0; index < tk_choice_count(world); index++) {
        if (tk_choice_option(world, index) &&
            equals_ignoring_case(tk_choice_option(world, index), answer)) {
            break;
        }
    }
    return index;
}

static tk_status prompt_for_choice(run_state *run) {
    char answer[TK_MAX_STAGE_TEXT + 1] = "";
    (void)fflush(stdout);
    for (size_t i = 0; i < tk_choice_count(run->world); i++) {
        if (tk_choice_option(run->world, i)) {
            (void)fprintf(stderr, "  %zu. %s\n", i + 1, tk_choice_option(run->world, i));
        }
    }
    for (;;) {
        if (!await_input_or_reload(run)) {
            return TK_OK; /* the options may have changed, so they are shown again */
        }
        if (!read_answer(answer, sizeof answer)) {
            break;
        }
        size_t index = find_choice_option(run->world, answer);
        if (tk_choice_option(run->world, index)) {
            return tk_input_pick(run->world, index);
        }
        if (*answer) {
            (void)fprintf(stderr, "\"%.60s\" is not an option; give one's number or its text\n",
                          answer);
        }
    }
    (void)fprintf(stderr,
                  "%s: error: standard input ended while a choice was waiting for an answer\n",
                  run->path);
    return TK_ERR_STATE;
}

tk_status step_with_dialogue(run_state *run) {
    tk_status status = tk_choice_count(run->world) ? prompt_for_choice(run) : TK_OK;
    return status == TK_OK ? tk_step(run->world) : status;
}
