/* What actors say, and what the player chooses. Text is UTF-8, and is copied. */
#ifndef TICKLET_DIALOGUE_H
#define TICKLET_DIALOGUE_H

#include "actor.h"
#include "duration.h"

#define TK_MAX_STAGE_TEXT 4096 /* bytes in a name, a line or an option */
#define TK_MAX_OPTIONS 16
#define TK_MAX_HELD_LINES 16

/* Called as each line begins, on the host's stack, unless a cutscene is being skipped. A load
 * calls it for each line that was being spoken at the save. It serves
 * output such as voices or a transcript, and must not change the world. */
typedef void tk_speech_listener(const tk_world *world, tk_actor actor, const char *text,
                                void *user);

/* A line that is being spoken, or an option. The strings last until the next call that changes the
 * world. */
typedef struct tk_line {
    const char *id;      /* for finding its audio; "" for plain text. Never null */
    const char *text;    /* in the source's language; null if there is no such line */
    const char *message; /* for tk_translate; null if there is no such line */
    uint32_t serial;     /* differs for each line or choice that a script begins; zero for C's */
} tk_line;

TK_BEGIN_DECLS

/* Says a line, replacing any that the actor is saying, and returns true when it is over. The line's
 * length decides how long it lasts. If the wait ends early, or the task ends, the actor falls
 * silent. */
TK_API bool tk_say(tk_self *self, tk_actor actor, const char *text);

/* Begins a line that belongs to no task. True if the actor is now speaking. */
TK_API bool tk_actor_start_line(tk_world *world, tk_actor actor, const char *text);

TK_API void tk_actor_hush(tk_world *world, tk_actor actor);

/* What the actor is saying. A script's narration is spoken by a hidden actor with an empty name,
 * who lasts for that line. */
TK_API tk_line tk_actor_line(const tk_world *world, tk_actor actor);

/* Sets how long new lines last: `base`, plus `per_character` for each code point. Default: 1 s,
 * plus 50 ms. */
TK_API tk_status tk_set_speech_pace(tk_world *world, tk_duration base, tk_duration per_character);

/* Sets the world's one speech listener. Null removes it. */
TK_API tk_status tk_set_speech_listener(tk_world *world, tk_speech_listener *listener, void *user);

/* Waits for the player to pick an option, and writes its index. An option that is null or empty is
 * not offered, and the others keep their indexes. `picked` may be null. */
TK_API bool tk_choose(tk_self *self, const char *const *options, size_t count, size_t *picked);

/* Returns the number of options in the choice to show, or 0 if there is no choice. The choice to
 * show is the oldest whose task is not paused. */
TK_API size_t tk_choice_count(const tk_world *world);

/* Returns an option's text, or null if the option is not offered. The text lasts until the next
 * call that changes the world. */
TK_API const char *tk_choice_option(const tk_world *world, size_t index);

/* The same option, with its id and its message. */
TK_API tk_line tk_choice_line(const tk_world *world, size_t index);

TK_END_DECLS

#endif
