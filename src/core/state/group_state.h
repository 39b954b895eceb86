/* The records of groups and scenes. */
#ifndef TICKLET_CORE_STATE_GROUP_STATE_H
#define TICKLET_CORE_STATE_GROUP_STATE_H

#include "core/base/pool.h"

#define TK_WHEEL_BITS (TK_BARE_METAL ? 4 : 6)
#define TK_WHEEL_SLOTS (1U << TK_WHEEL_BITS)
#define TK_WHEEL_LEVELS ((32 + TK_WHEEL_BITS - 1) / TK_WHEEL_BITS)
#define TK_NO_SCENE 0xFF

typedef struct tk_group_record {
    tk_record record; /* in the world's ring of groups, oldest first */
    tk_time now;
    tk_duration dt;
    uint16_t speed_whole, speed_part, speed_den, phase;
    uint16_t extra_ticks; /* still to run in this jiffy, above normal speed */
    uint8_t scene;        /* its depth, or TK_NO_SCENE */
    bool paused;
    bool running;  /* neither paused nor under a pushed scene */
    bool built_in; /* a scene's own, or the persistent one */
    bool ending;
    tk_list held;         /* nodes that became ready while it was not running */
    tk_list held_runners; /* tasks in tk_next, likewise */
    tk_ref next_due;      /* chains the groups that have something due in one jiffy */
    tk_list wheel[TK_WHEEL_LEVELS * TK_WHEEL_SLOTS];
} tk_group_record;

typedef struct tk_scene_record {
    tk_scene_def def;
    tk_ref group;
    tk_ref numbered[TK_TIMER_COUNT];
} tk_scene_record;

typedef enum tk_scene_action { TK_SCENE_CHANGE, TK_SCENE_PUSH, TK_SCENE_POP } tk_scene_action;

typedef struct tk_scene_request {
    tk_scene_def def;
    uint8_t action;
} tk_scene_request;

static inline tk_group_record *tk_group_of_link(tk_link *link) {
    return TK_CONTAINER(link, tk_group_record, record.link);
}

#endif
