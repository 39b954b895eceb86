/* Groups. A group is a clock of its own for some tasks, timers, jobs and entities. */
#ifndef TICKLET_GROUP_H
#define TICKLET_GROUP_H

#include "duration.h"

/* Whatever a task or a handler creates joins the creator's group, unless the def names another.
 * Whatever the host creates joins the group of its parent or owner, or else the top scene's own
 * group.
 *
 * A group and its members belong to the scene in which the group was created. */
typedef struct tk_group_def {
    bool paused;     /* the group starts paused */
    bool persistent; /* the group and its members belong to no scene */
} tk_group_def;

#define TK_MAX_GROUP_SPEED 256 /* times normal */

TK_BEGIN_DECLS

/* A null def picks all defaults. */
TK_API tk_group tk_group_create(tk_world *world, const tk_group_def *def);

/* Kills or cancels every member, as tk_kill does. A scene's own group cannot be destroyed. */
TK_API void tk_group_destroy(tk_world *world, tk_group group);

TK_API bool tk_group_alive(const tk_world *world, tk_group group);

/* Nothing in a paused group runs, and its waits keep the time they had left. A member that is woken
 * or dismissed meanwhile runs after the resume. A task that pauses its own group goes on to its
 * next wait. Pauses do not nest.
 *
 * If a group is paused while its members are taking their tk_next turns, the remaining members miss
 * their turn in that step, even if the group is resumed at once. */
TK_API void tk_group_pause(tk_world *world, tk_group group);
TK_API void tk_group_resume(tk_world *world, tk_group group);
TK_API bool tk_group_paused(const tk_world *world, tk_group group);

/* Runs the group's clock at num / den of normal speed, so 1 / 2 is half speed. `num` and `den` are
 * each 1 to 65535. */
TK_API tk_status tk_group_set_speed(tk_world *world, tk_group group, uint32_t num, uint32_t den);

/* Jiffies on the group's clock since it was created. Zero if the handle is stale. */
TK_API tk_time tk_group_now(const tk_world *world, tk_group group);

/* The group that something created now would join. */
TK_API tk_group tk_group_current(const tk_world *world);

TK_END_DECLS

#endif
