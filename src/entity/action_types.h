/* The records and kinds of the entity layer's actions and task resources that a save can hold. */
#ifndef TICKLET_ENTITY_ACTION_TYPES_H
#define TICKLET_ENTITY_ACTION_TYPES_H

#include "timed_action.h"

typedef struct tk_tween_action {
    TK_HASHED_SAVED tk_timed_action timed;
    /* from, to: a single number is in x */
    TK_HASHED_SAVED tk_vec from;
    TK_HASHED_SAVED tk_vec to;
    union {
        TK_TRANSIENT int32_t *value;      /* for tk_tween_value */
        TK_HASHED_SAVED tk_period period; /* of one way of a bounce; otherwise den is zero */
    };
    TK_HASHED_SAVED uint8_t ease;
} tk_tween_action;

typedef struct tk_path_action {
    TK_HASHED_SAVED tk_timed_action timed;
    /* before, from: where the last segment and this one start */
    TK_HASHED_SAVED tk_vec before;
    TK_HASHED_SAVED tk_vec from;
    TK_SAVED tk_vec curve[3]; /* this segment's factors of t, t^2 and t^3 */
    TK_HASHED_SAVED tk_fixed speed;
    TK_HASHED_SAVED uint16_t count; /* of points */
    TK_HASHED_SAVED uint16_t goal;  /* the index of the point where this segment ends */
    TK_HASHED_SAVED bool smooth;
    TK_HASHED_SAVED bool loop;
    TK_HASHED_SAVED bool turn;
    TK_HASHED_SAVED tk_vec points[];
} tk_path_action;

/* The waiters of the action itself wait for the next beat. */
typedef struct tk_beat_clock {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED tk_period period;   /* of a beat */
    TK_HASHED_SAVED uint32_t remainder; /* how far the next beat was rounded up, over period.den */
    TK_HASHED_SAVED uint32_t count;     /* beats since the start */
    TK_HASHED_SAVED uint32_t beats_per_bar;
    TK_HASHED_SAVED uint32_t beats_to_bar;
    TK_HASHED_SAVED tk_list bar_waiters;
} tk_beat_clock;

/* A task's wait for a hit. */
typedef struct tk_hit_watch {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED uint32_t kinds; /* those that count, or zero for all */
    /* the first hit, with the count and damage of all until the task resumes */
    TK_HASHED_SAVED tk_hit hit;
} tk_hit_watch;

/* A task's wait for an entity's power to fall. */
typedef struct tk_power_watch {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED int32_t below;
} tk_power_watch;

/* A copy of the def's args follows it, at the offset TK_WAVE_SIZE. */
typedef struct tk_wave_action {
    TK_HASHED_SAVED tk_entity_action action;
    TK_SAVED tk_task_def task;          /* of each member */
    TK_HASHED_SAVED tk_period gap;      /* between spawns */
    TK_HASHED_SAVED uint32_t remainder; /* how far the next spawn was rounded up, over gap.den */
    /* count, started, destroyed: members in all, spawned so far, and destroyed */
    TK_HASHED_SAVED uint32_t count;
    TK_HASHED_SAVED uint32_t started;
    TK_HASHED_SAVED uint32_t destroyed;
    TK_SAVED tk_list members; /* of tk_wave_member: those that have not ended */
} tk_wave_action;

#define TK_WAVE_SIZE ((sizeof(tk_wave_action) + TK_ALIGN - 1) / TK_ALIGN * TK_ALIGN)

/* Held by each task that a wave has spawned. */
typedef struct tk_wave_member {
    TK_HASHED_SAVED tk_resource resource;
    TK_HASHED_SAVED tk_link link; /* in the wave, until that ends */
    TK_DERIVED tk_ref task;
    TK_HASHED_SAVED uint32_t index;
} tk_wave_member;

/* A hold keeps an asset loaded while a task, or an entity, lasts. */
typedef struct tk_task_hold {
    TK_HASHED_SAVED tk_resource resource;
    TK_HASHED_SAVED uint16_t asset;
} tk_task_hold;

typedef struct tk_entity_hold {
    TK_HASHED_SAVED tk_entity_action action;
    TK_HASHED_SAVED uint16_t asset;
} tk_entity_hold;

extern const tk_entity_action_kind tk_tween_kind, tk_path_kind, tk_lifetime_kind, tk_vanishing_kind,
    tk_animation_watch_kind, tk_hit_watch_kind, tk_entity_hold_kind, tk_beat_clock_kind;

extern const tk_resource_kind tk_owned_entity_kind, tk_own_action_kind, tk_task_hold_kind,
    tk_wave_member_kind;

/* A load gives this kind to a restarted task's entities, until tk_appear has returned them. */
extern const tk_resource_kind tk_unclaimed_entity_kind;

static inline bool tk_is_owned_entity(const tk_resource *resource) {
    return resource->kind == &tk_owned_entity_kind || resource->kind == &tk_unclaimed_entity_kind;
}

extern const tk_entity_action_kind tk_value_tween_kind, tk_wave_kind, tk_power_watch_kind;

/* Counts a hold whose record the caller has made. False when the heap is full. */
bool tk_count_hold(tk_world *world, uint32_t asset);

#endif
