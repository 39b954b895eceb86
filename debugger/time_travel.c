/* Records the world's steps, and goes back through them.
 *
 * A position is reached by a seek of the history to the frame before, and a count of events. To
 * find the last time that something happened, a stretch of the past is run again and searched. If
 * that finds nothing, a longer stretch is. */
#include <string.h>

#include "session.h"

#define DEFAULT_HISTORY_BUDGET ((size_t)256 << 20)

/* A seek runs no more than about this much again. A launched program's frames are nearly free, but
 * its snapshots are over a megabyte. */
#define FRAMES_PER_KEYFRAME 60
#define LAUNCHED_FRAMES_PER_KEYFRAME 1200
#define EVENTS_PER_KEYFRAME 200000

#define SEARCH_GROWTH 8

/* A launched world has no host to change it, so it is spared the hash. */
static tk_dbg_world_marks marks_of_world(const tk_debugger *d) {
    const tk_world *world = d->world;
    return (tk_dbg_world_marks){world->restores, world->loads, world->script_loads,
                                world->code_changes, d->owns_world ? 0 : tk_hash(world)};
}

/* After a jump or a change of code, the past is no longer this program's. Any other change is kept
 * by a keyframe, so the game need not mark its own. */
void tk_dbg_note_host_changes(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    tk_dbg_world_marks marks = marks_of_world(d);
    bool has_jumped = memcmp(&marks, &time->seen, offsetof(tk_dbg_world_marks, hash)) != 0;
    if (has_jumped) {
        tk_dbg_refresh_programs(d);
        time->floor = tk_frame(d->world);
        time->furthest = (tk_dbg_position){0};
        time->trail.size = 0;
    }
    if (has_jumped || marks.hash != time->seen.hash ||
        time->events_since_keyframe > EVENTS_PER_KEYFRAME) {
        time->events_since_keyframe = 0;
        (void)tk_history_mark(time->history);
    }
    time->seen = marks;
}

static void begin_frame(tk_debugger *d, const tk_frame_input *input) {
    d->time.in_step = true;
    d->time.input = *input;
    d->time.now = (tk_dbg_position){tk_frame(d->world) + 1, 0};
    d->time.step_serial++;
    d->has_answered = false;
}

/* A game that rolls back runs frames again itself, and those are not followed. */
static bool is_followed_step(const tk_debugger *d) {
    return !d->world->stepping_again || d->time.is_travelling;
}

static void before_all_observers(tk_observer *observer) {
    tk_debugger *d = TK_CONTAINER(observer, tk_debugger, time.first);
    if (is_followed_step(d)) {
        tk_dbg_note_host_changes(d);
    }
}

static tk_status ignore_end_of_step(tk_observer *observer) {
    (void)observer;
    return TK_OK;
}

static void before_the_step(tk_observer *observer) {
    tk_debugger *d = TK_CONTAINER(observer, tk_debugger, time.last);
    if (is_followed_step(d)) {
        tk_frame_input input = tk_frame_input_of(d->world);
        begin_frame(d, &input);
    }
}

static tk_status after_all_observers(tk_observer *observer) {
    tk_debugger *d = TK_CONTAINER(observer, tk_debugger, time.last);
    tk_dbg_timeline *time = &d->time;
    if (time->hidden) {
        d->world->observers = time->hidden;
        d->world->stepping_again = time->is_travelling;
        time->hidden = NULL;
    }
    if (time->in_step) {
        time->in_step = false;
        time->seen.hash = marks_of_world(d).hash;
        tk_dbg_travel(d);
    }
    return TK_OK;
}

bool tk_dbg_start_timeline(tk_debugger *d, tk_world *world) {
    tk_dbg_timeline *time = &d->time;
    tk_history_def def = {.budget = d->history_budget ? d->history_budget : DEFAULT_HISTORY_BUDGET,
                          .keyframe_every =
                              d->owns_world ? LAUNCHED_FRAMES_PER_KEYFRAME : FRAMES_PER_KEYFRAME};
    *time = (tk_dbg_timeline){
        .first = {.before_step = before_all_observers, .after_step = ignore_end_of_step},
        .last = {.before_step = before_the_step, .after_step = after_all_observers},
        .history = tk_history_create(world, &def),
        .floor = tk_frame(world)};
    if (!time->history) {
        return false;
    }
    d->world = world;
    tk_add_observer(world, &time->first);
    tk_observer **end = &world->observers;
    while (*end) {
        end = &(*end)->next;
    }
    *end = &time->last;
    time->seen = marks_of_world(d);
    return true;
}

void tk_dbg_end_timeline(tk_debugger *d) {
    static const char call[] = "tk_debugger_destroy";
    (void)tk_remove_observer(d->world, &d->time.first, call);
    (void)tk_remove_observer(d->world, &d->time.last, call);
    tk_history_destroy(d->time.history);
    tk_buffer_free(&d->time.trail);
}

/* The earliest frame whose end can be returned to. */
static uint32_t oldest_frame(const tk_debugger *d) {
    uint32_t oldest = tk_history_get(d->time.history).oldest;
    return oldest > d->time.floor ? oldest : d->time.floor;
}

const char *tk_dbg_why_no_travel(const tk_debugger *d) {
    if (!d->time.in_step && d->event.call.frame) {
        return "the game made this call between steps, so it cannot be run again";
    }
    return d->time.in_step && oldest_frame(d) >= d->time.now.frame
               ? "there is no history, since the world is too big for its budget"
               : NULL;
}

/* The other observers must not record what an abandoned step leaves behind. A step that the history
 * runs has none. */
void tk_dbg_begin_journey(tk_debugger *d, tk_dbg_journey journey) {
    tk_dbg_timeline *time = &d->time;
    time->journey = journey;
    d->is_stopped = false;
    if (tk_dbg_is_before(time->furthest, time->now)) {
        time->furthest = time->now;
    }
    if (time->in_step && d->mode != TK_DBG_ABANDONING) {
        d->mode = TK_DBG_ABANDONING;
        d->world->stepping_again = true;
        if (d->world->observers) {
            time->hidden = d->world->observers;
            time->owed_frame = time->now.frame;
            d->world->observers = &time->last;
        }
    }
}

static void note_found(tk_debugger *d, tk_dbg_position position, const tk_dbg_cause *cause) {
    tk_dbg_search *search = &d->time.search;
    if (tk_dbg_is_before(search->found, position)) {
        search->found = position;
        d->time.arrival = *cause;
    }
}

static void search_watchpoints(tk_debugger *d) {
    tk_dbg_cause cause;
    tk_dbg_position writer;
    if (d->time.search.journey == TK_DBG_RUN_BACK && tk_dbg_check_watchpoints(d, &cause, &writer) &&
        writer.frame) {
        note_found(d, writer, &cause);
    }
}

/* Before a task's first statement comes the last one that ran without it, which started it. */
static bool precedes_in_task(const tk_debugger *d, tk_task task) {
    return TK_IS_NONE(task) || TK_IS_SAME(d->event.call.task, task) ||
           !tk_find_task(d->world, task);
}

/* The same visit to the same line, or else the last; failing that, the task's first statement. */
static void search_for_anchor(tk_debugger *d) {
    tk_dbg_search *search = &d->time.search;
    const tk_dbg_point *point = d->event.point;
    if (point == search->point && point->visits <= d->sources.anchor.visits) {
        search->found = d->time.now;
    }
    if (!search->second.frame && TK_IS_SAME(d->event.call.task, d->sources.anchor.task)) {
        search->second = d->time.now;
    }
}

void tk_dbg_search_event(tk_debugger *d) {
    tk_dbg_search *search = &d->time.search;
    bool is_statement = d->event.point && d->event.point->is_statement;
    tk_dbg_cause cause;
    search_watchpoints(d);
    if (!tk_dbg_is_before(d->time.now, search->limit)) {
        d->mode = TK_DBG_ABANDONING;
    } else if (search->journey == TK_DBG_RELOAD) {
        if (is_statement) {
            search_for_anchor(d);
        }
    } else {
        search->second = is_statement && !search->second.frame ? d->time.now : search->second;
        if (search->journey == TK_DBG_RUN_BACK && tk_dbg_check_breakpoints(d, &cause)) {
            note_found(d, d->time.now, &cause);
        } else if (search->journey == TK_DBG_STEP_BACK && is_statement &&
                   precedes_in_task(d, search->task)) {
            search->found = d->time.now;
        }
    }
}

static bool guide_search(void *debugger, const tk_frame_input *input) {
    tk_debugger *d = debugger;
    tk_dbg_position next = {tk_frame(d->world) + 1, 0};
    d->time.in_step = false;
    if (d->mode == TK_DBG_SEEKING) { /* the seek has just ended */
        d->mode = TK_DBG_SEARCHING;
        d->previous_at = (tk_dbg_position){0};
        tk_dbg_reset_watchpoints(d);
    } else if (d->mode == TK_DBG_SEARCHING) {
        search_watchpoints(d);
    }
    if (d->mode == TK_DBG_ABANDONING || !input || !tk_dbg_is_before(next, d->time.search.limit)) {
        return false;
    }
    begin_frame(d, input);
    return true;
}

static void replay_from(tk_debugger *d, uint32_t frame, tk_replay_guide *guide) {
    d->mode = TK_DBG_SEEKING;
    (void)tk_history_replay(d->time.history, frame, guide, d);
    d->time.in_step = false;
    d->time.seen.restores = d->world->restores;
}

/* Returns where to go, and sets what to say there. */
static tk_dbg_position search_the_past(tk_debugger *d, tk_dbg_journey journey) {
    tk_dbg_timeline *time = &d->time;
    tk_dbg_search *search = &time->search;
    uint32_t oldest = oldest_frame(d);
    uint32_t latest = time->now.frame - 1;
    *search = (tk_dbg_search){.journey = journey, .task = search->task, .limit = time->now};
    time->arrival = (tk_dbg_cause){.reason = "step"};
    for (uint64_t span = 1; !search->found.frame; span *= SEARCH_GROWTH) {
        uint32_t from = span - 1 < latest - oldest ? latest - (uint32_t)(span - 1) : oldest;
        search->second = (tk_dbg_position){0};
        replay_from(d, from, guide_search);
        if (!search->found.frame && from == oldest) {
            time->arrival = (tk_dbg_cause){"entry", 0, "The history goes back no further"};
            return search->second.frame ? search->second : search->limit;
        }
    }
    return search->found;
}

static tk_dbg_position undo_step_or_search(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    tk_dbg_position last = {0};
    if (time->trail.size) {
        time->trail.size -= sizeof last;
        memcpy(&last, time->trail.bytes + time->trail.size, sizeof last);
    }
    time->arrival = (tk_dbg_cause){.reason = "step"};
    return last.frame > oldest_frame(d) ? last : search_the_past(d, TK_DBG_STEP_BACK);
}

/* Goes to the start of the step and reloads. Then runs the step once, unseen, to find the position
 * of the statement that it had stopped at. */
static tk_dbg_position reload_and_find_place(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    const tk_dbg_anchor *anchor = &d->sources.anchor;
    tk_dbg_position origin = time->now;
    tk_frame_input input = time->input;
    d->mode = TK_DBG_FORWARD;
    (void)tk_history_seek(time->history, origin.frame - 1);
    time->seen.restores = d->world->restores;
    if (!tk_dbg_load_edit(d)) {
        time->arrival = (tk_dbg_cause){.reason = "pause"};
        return origin;
    }
    time->owed_frame = 0;
    time->search =
        (tk_dbg_search){.journey = TK_DBG_RELOAD,
                        .point = tk_dbg_point_at_line(&d->programs[d->sources.script_index],
                                                      anchor->key ? anchor->key : "", anchor->line),
                        .limit = {origin.frame + 1, 0}};
    d->mode = TK_DBG_SEARCHING;
    (void)tk_set_frame_input(d->world, &input);
    (void)tk_step_again(d->world);
    time->arrival = (tk_dbg_cause){.reason = "reload"};
    time->furthest = time->search.found.frame    ? time->search.found
                     : time->search.second.frame ? time->search.second
                                                 : time->search.limit;
    return time->furthest;
}

void tk_dbg_seek_event(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    if (!tk_dbg_is_before(time->now, time->target)) {
        d->mode = TK_DBG_FORWARD;
        time->furthest = d->owns_world ? time->now : time->furthest;
        d->world->stepping_again = tk_dbg_is_before(time->now, time->furthest);
        if (d->channel.is_open) {
            tk_dbg_stop(d, &time->arrival);
        }
    }
}

/* A game goes on through the input that it had, up to the present. A launched program's only input
 * is its choices, and those are asked again. */
static bool guide_to_target(void *debugger, const tk_frame_input *input) {
    tk_debugger *d = debugger;
    tk_dbg_position next = {tk_frame(d->world) + 1, 0};
    d->time.in_step = false;
    if (d->mode == TK_DBG_SEEKING && !tk_dbg_is_before(next, d->time.target)) {
        return false;
    }
    if (!input || d->mode == TK_DBG_ABANDONING || (d->mode == TK_DBG_FORWARD && d->owns_world)) {
        return false;
    }
    begin_frame(d, input);
    return true;
}

/* The abandoned step has now been run to its true end, if the world is at that frame. */
static void settle_with_observers(tk_debugger *d) {
    bool is_owed = d->time.owed_frame && d->time.owed_frame == tk_frame(d->world);
    d->time.owed_frame = 0;
    for (tk_observer *observer = d->world->observers; is_owed && observer != &d->time.last;
         observer = observer->next) {
        (void)observer->after_step(observer);
    }
}

void tk_dbg_travel(tk_debugger *d) {
    tk_dbg_timeline *time = &d->time;
    if (time->is_travelling || time->journey == TK_DBG_STAY) {
        return;
    }
    if (d->mode != TK_DBG_ABANDONING) {
        tk_dbg_note_host_changes(d);
    }
    time->is_travelling = true;
    while (time->journey != TK_DBG_STAY) {
        tk_dbg_journey journey = time->journey;
        time->journey = TK_DBG_STAY;
        time->target = journey == TK_DBG_RELOAD      ? reload_and_find_place(d)
                       : journey == TK_DBG_STEP_BACK ? undo_step_or_search(d)
                                                     : search_the_past(d, journey);
        d->pick = d->shown_choice = 0;
        replay_from(d, time->target.frame - 1, guide_to_target);
        if (d->mode == TK_DBG_SEEKING) { /* the target is between steps */
            d->pause_reason = time->arrival.reason;
        }
    }
    time->is_travelling = false;
    time->seen.hash = marks_of_world(d).hash;
    d->mode = TK_DBG_FORWARD;
    settle_with_observers(d);
}

const char *tk_dbg_step_back(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)body;
    if (tk_dbg_why_no_travel(d)) {
        return tk_dbg_why_no_travel(d);
    }
    d->time.search.task = tk_dbg_task_of_thread(d, arguments);
    if (tk_dbg_thread_id(d, d->time.search.task) != tk_dbg_stopped_thread(d)) {
        d->time.trail.size = 0;
    }
    tk_dbg_begin_journey(d, TK_DBG_STEP_BACK);
    return NULL;
}

const char *tk_dbg_reverse_continue(tk_debugger *d, json_t *arguments, json_t *body) {
    (void)arguments, (void)body;
    if (tk_dbg_why_no_travel(d)) {
        return tk_dbg_why_no_travel(d);
    }
    d->time.trail.size = 0;
    tk_dbg_begin_journey(d, TK_DBG_RUN_BACK);
    return NULL;
}
