/* The fixes that changed what a game does. A replay runs under the rules that recorded it, so each
 * fix is listed here with the version of the rules that brought it, and the code that it replaced
 * stays behind `if (!tk_has_rule(...))`.
 *
 * A game builds its world before the first tk_replay_step sets the rules, and may play on after the
 * last. So test a rule where a step does the work, not where the host asks for it, and keep state
 * that is sound under either rule. */
#ifndef TICKLET_CORE_STATE_RULES_H
#define TICKLET_CORE_STATE_RULES_H

#include "world_state.h"

/* What a new world follows. Release 1.0 follows version 1. */
#define TK_RULES_VERSION 2

/* Each is the first version that has it. */
enum {
    /* Contacts follow what each entity did within a step, and are settled in order of impact. */
    TK_RULE_EXACT_CONTACTS = 2,

    /* Tweens, paths and animations carry their rounding into the task's next timed wait. */
    TK_RULE_EXACT_WAITS = 2,

    /* A smooth path through uneven points keeps its direction and its speed. */
    TK_RULE_EVEN_PATHS = 2,

    /* A walk ends on the floor, and is not slowed by being ordered again. */
    TK_RULE_STEADY_WALKS = 2,

    /* A route is sought only among the corners of walls, which may pick another of equal length. */
    TK_RULE_TAUT_ROUTES = 2,

    /* The hash covers which routine a timer, a job or a scene will call. */
    TK_RULE_HASH_ROUTINES = 2,

    /* tk_hash mixes in lanes. */
    TK_RULE_HASH_LANES = 2,

    /* Built-ins count against the instruction limit, and repeated firings against max_runs. */
    TK_RULE_COUNT_ALL_WORK = 2,

    /* A script's conversion to a long, such as Val, does not wrap. */
    TK_RULE_CONVERSIONS_FIT = 2,

    /* A script's Choose with nothing to offer gives 0. */
    TK_RULE_EMPTY_CHOICE = 2,

    /* A script is told why a walk or a line has failed. */
    TK_RULE_STAGE_REASONS = 2,

    /* Of two entities on one layer, EntityAt finds the one that is drawn in front. */
    TK_RULE_FRONTMOST_ENTITY = 2,

    /* A scene with no room for its task is refused, and a refused call leaves no trace. */
    TK_RULE_WHOLE_REFUSALS = 2
};

/* Bare metal plays no replays, so it has no code for older rules. */
static inline bool tk_has_rule(const tk_world *world, int rule) {
#if TK_BARE_METAL
    (void)world;
    return rule <= TK_RULES_VERSION;
#else
    return rule <= TK_RULES_VERSION - world->rules_behind;
#endif
}

/* Call when the game takes over from a replay: at a step of its own, or a load. */
static inline void tk_return_to_present_rules(tk_world *world) {
#if TK_BARE_METAL
    (void)world;
#else
    if (TK_UNLIKELY(world->rules_borrowed) && !world->in_recorded_step) {
        world->rules_behind = 0;
        world->rules_borrowed = false;
    }
#endif
}

#endif
