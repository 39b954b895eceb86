/* The records of groups and scenes. */
#ifndef TICKLET_CORE_STATE_GROUP_STATE_H
#define TICKLET_CORE_STATE_GROUP_STATE_H

#include "core/base/pool.h"

#define TK_WHEEL_BITS (TK_BARE_METAL ? 4 : 6)
#define TK_WHEEL_SLOTS (1U << TK_WHEEL_BITS)
#define TK_WHEEL_LEVELS ((32 + TK_WHEEL_BITS - 1) / TK_WHEEL_BITS)
#define TK_NO_SCENE 0xFF

typedef struct tk_group_record {
    TK_HASHED_SAVED tk_record record; /* in the world's list of groups, oldest first */
    TK_HASHED_SAVED tk_time now;      /* the group's own clock, in ticks: jiffies at normal speed */
    TK_DERIVED tk_duration dt;        /* one frame at the group's speed */
    TK_HASHED_SAVED uint16_t speed_whole; /* ticks in a jiffy: whole + part / den */
    TK_HASHED_SAVED uint16_t speed_part;
    TK_HASHED_SAVED uint16_t speed_den;
    TK_HASHED_SAVED uint16_t phase;    /* the fraction of a tick carried over, over speed_den */
    TK_TRANSIENT uint16_t extra_ticks; /* still to run in this jiffy, above normal speed */
    TK_HASHED_SAVED uint8_t scene;     /* its scene's depth, or TK_NO_SCENE if it is persistent */
    TK_HASHED_SAVED bool paused;
    TK_DERIVED bool running;         /* neither paused nor under a pushed scene */
    TK_DERIVED bool built_in;        /* a scene's own, or the persistent one */
    TK_TRANSIENT bool ending;        /* the next tk_clean_up frees it and its contents */
    TK_HASHED_SAVED tk_list held;    /* nodes that became ready while it was not running */
    TK_DERIVED tk_list held_runners; /* its tasks in tk_next, while it is not running */
    TK_TRANSIENT tk_ref next_due;    /* chains the groups that have something due in one jiffy */
    TK_DERIVED tk_list wheel[TK_WHEEL_LEVELS * TK_WHEEL_SLOTS];
} tk_group_record;

typedef struct tk_scene_record {
    TK_HASHED_SAVED tk_scene_def def;
    TK_SAVED tk_ref group;                      /* its built-in group */
    TK_DERIVED tk_ref numbered[TK_TIMER_COUNT]; /* its numbered timers, or zeroes */
} tk_scene_record;

typedef enum tk_scene_action { TK_SCENE_CHANGE, TK_SCENE_PUSH, TK_SCENE_POP } tk_scene_action;

typedef struct tk_scene_request {
    TK_SAVED tk_scene_def def;
    TK_HASHED_SAVED uint8_t action; /* a tk_scene_action */
} tk_scene_request;

static inline tk_group_record *tk_group_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_group_record, record.link);
}

#endif
