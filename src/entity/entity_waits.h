/* The entity layer's waits, each split into a begin and a close as in core/task/wait.h, so that
 * stackless tasks can use them. */
#ifndef TICKLET_ENTITY_ENTITY_WAITS_H
#define TICKLET_ENTITY_ENTITY_WAITS_H

#include "core/task/wait.h"

typedef struct tk_entity_wait_result {
    tk_hit hit;         /* after tk_begin_await_hit */
    uint32_t destroyed; /* after tk_begin_wave */
} tk_entity_wait_result;

void tk_begin_await_hit(tk_task_record *task, tk_entity entity, uint32_t kinds);
void tk_begin_await_power(tk_task_record *task, tk_entity entity, int32_t power);
void tk_begin_await_animation(tk_task_record *task, tk_entity entity);
void tk_begin_await_tween(tk_task_record *task, tk_entity entity, tk_property property);
void tk_begin_tween(tk_task_record *task, tk_entity entity, const tk_tween_def *def,
                    const char *call);
void tk_begin_tween_value(tk_task_record *task, int32_t *value, int32_t to, tk_duration duration,
                          tk_ease ease);
void tk_begin_follow(tk_task_record *task, tk_entity entity, const tk_path *path);
void tk_begin_wave(tk_task_record *task, const tk_wave_def *def);
void tk_begin_await_beat(tk_task_record *task, bool bar);

/* Call this after any of the waits above, as soon as the task resumes, whatever the outcome. It
 * stops and frees the action that the wait started. `result` may be null. */
void tk_close_entity_wait(tk_task_record *task, tk_entity_wait_result *result);

void tk_begin_linger(tk_task_record *task);
tk_cause tk_close_linger(tk_self *self); /* after tk_wait_close */

#endif
