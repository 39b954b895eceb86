/* Lists a script's choices in the editor's console, and takes the answer from there. */
#include <stdlib.h>
#include <string.h>

#include "core/base/crc32.h"
#include "session.h"

/* Zero if no choice is open. */
static uint32_t hash_of_choice(const tk_world *world) {
    uint32_t hash = 0;
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        const char *option = tk_choice_option(world, i) ? tk_choice_option(world, i) : "";
        hash = tk_crc32(hash, (const uint8_t *)option, strlen(option) + 1) | 1;
    }
    return hash;
}

void tk_dbg_attend_to_choice(tk_debugger *d) {
    tk_world *world = d->world;
    if (d->pick && tk_choice_option(world, d->pick - 1)) {
        d->has_answered = tk_input_pick(world, d->pick - 1) == TK_OK;
    }
    d->pick = 0;
    uint32_t hash = d->has_answered ? 0 : hash_of_choice(world);
    if (hash && hash != d->shown_choice) {
        for (size_t i = 0; i < tk_choice_count(world); i++) {
            if (tk_choice_option(world, i)) {
                tk_dbg_say(d, "console", "  %lu. %s", (unsigned long)i + 1,
                           tk_choice_option(world, i));
            }
        }
        tk_dbg_say(d, "console", "To choose, type an option's number or its text.");
    }
    d->shown_choice = hash;
}

/* The number is tried first, in case one option's text is another's number. */
const char *tk_dbg_answer_choice(tk_debugger *d, const char *answer) {
    static const char blanks[] = " \t\r\n";
    char *end = NULL;
    answer += strspn(answer, blanks);
    size_t length = strlen(answer);
    while (length && strchr(blanks, answer[length - 1])) {
        length--;
    }
    size_t index = strtoul(answer, &end, 10) - 1;
    if (end != answer + length || !tk_choice_option(d->world, index)) {
        for (index = 0; index < tk_choice_count(d->world); index++) {
            const char *option = tk_choice_option(d->world, index);
            if (option && tk_is_same_word(answer, length, option)) {
                break;
            }
        }
    }
    const char *option = tk_choice_option(d->world, index);
    d->pick = option ? index + 1 : d->pick;
    return option;
}
