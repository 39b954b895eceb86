/* Dialogue at a terminal: speech goes to standard output, and choices come from standard input. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

/* How long a choice is left to time out before the player is asked again. */
#define LONGEST_TIMEOUT (10U * 60 * TK_JIFFIES_PER_SECOND)

static void print_speech(const tk_world *world, tk_actor actor, const char *text, void *user) {
    const char *name = tk_actor_get(world, actor).name;
    run_state *run = user;
    (void)text;
    if (!run->is_closing && !run->is_muted) {
        /* The saved run has printed a line that a load announces, so it is only a reminder. */
        FILE *out = run->is_loading ? stderr : stdout;
        (void)fprintf(out, "%s%s", translated(&run->language, name), *name ? ": " : "");
        (void)fprintf(out, "%s\n", translated(&run->language, tk_actor_line(world, actor).message));
    }
}

void dialogue_open(run_state *run) {
    (void)tk_set_speech_listener(run->world, print_speech, run);
    if (run->opts->skip || run->opts->load) { /* override the save's own setting */
        (void)tk_input_skip_all(run->world, run->opts->skip);
    }
    for (tk_actor actor = {0}; !TK_IS_NONE(actor = tk_actor_next(run->world, actor));) {
        (void)tk_input_hold_line(run->world, actor, false); /* a game's save may await its audio */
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
 * is tried first, in case one option's text is another's number, and the source's text last. */
static size_t find_choice_option(run_state *run, const char *answer) {
    char *end = NULL;
    size_t index = strtoul(answer, &end, 10) - 1;
    size_t count = tk_choice_count(run->world);
    if (!*end && tk_choice_option(run->world, index)) {
        return index;
    }
    for (int in_source = 0; in_source <= 1; in_source++) {
        for (index = 0; index < count; index++) {
            tk_line option = tk_choice_line(run->world, index);
            if (option.text &&
                equals_ignoring_case(
                    in_source ? option.text : translated(&run->language, option.message), answer)) {
                return index;
            }
        }
    }
    return count;
}

static uint32_t serial_of_choice(const tk_world *world) {
    size_t index = 0;
    while (index < tk_choice_count(world) && !tk_choice_option(world, index)) {
        index++;
    }
    return tk_choice_line(world, index).serial;
}

static void look_for_race(const tk_task_info *task, uint32_t depth, void *found) {
    (void)depth;
    *(bool *)found |= task->activity == TK_ACTIVITY_RACE && !task->paused;
}

static bool a_race_is_on(const tk_world *world) {
    bool found = false;
    (void)tk_tasks_visit(world, look_for_race, &found);
    return found;
}

tk_status leave_choice_to_time_out(run_state *run) {
    run->passed_choice = serial_of_choice(run->world);
    run->passed_at = tk_now(run->world);
    return TK_OK;
}

static void list_options(run_state *run) {
    (void)fflush(stdout);
    for (size_t i = 0; i < tk_choice_count(run->world); i++) {
        const char *message = tk_choice_line(run->world, i).message;
        if (message) {
            (void)fprintf(stderr, "  %zu. %s\n", i + 1, translated(&run->language, message));
        }
    }
    if (a_race_is_on(run->world)) {
        (void)fputs("  (or type wait, to let time pass)\n", stderr);
    }
}

static tk_status prompt_for_choice(run_state *run) {
    char answer[TK_MAX_STAGE_TEXT + 1] = "";
    list_options(run);
    for (;;) {
        if (!await_input_or_reload(run)) {
            return TK_OK; /* the options may have changed, so they are shown again */
        }
        if (!read_answer(answer, sizeof answer)) {
            break;
        }
        size_t index = find_choice_option(run, answer);
        if (tk_choice_option(run->world, index)) {
            return tk_input_pick(run->world, index);
        }
        if (equals_ignoring_case(answer, "wait")) {
            return leave_choice_to_time_out(run);
        }
        if (*answer) {
            (void)fprintf(stderr, "\"%.60s\" is not an option; give one's number or its text\n",
                          answer);
        }
    }
    if (run->passed_choice != serial_of_choice(run->world) && a_race_is_on(run->world)) {
        return leave_choice_to_time_out(run);
    }
    (void)fprintf(stderr,
                  "%s: error: standard input ended while a choice was waiting for an answer\n",
                  run->path);
    return TK_ERR_STATE;
}

static bool choice_may_yet_time_out(const run_state *run) {
    return run->passed_choice == serial_of_choice(run->world) && !tk_world_at_rest(run->world) &&
           tk_now(run->world) - run->passed_at < LONGEST_TIMEOUT;
}

bool choice_needs_answer(const run_state *run) {
    return tk_choice_count(run->world) && !choice_may_yet_time_out(run);
}

tk_status step_with_dialogue(run_state *run) {
    tk_status status = choice_needs_answer(run) ? prompt_for_choice(run) : TK_OK;
    return status == TK_OK ? tk_step(run->world) : status;
}
