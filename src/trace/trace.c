/* Writes a profile as Chrome's trace-event JSON. The file is whole after each event, so a crash
 * loses nothing.
 *
 * The timeline is game time, so that waits have their true length. Within a jiffy it moves on by
 * the real time that has passed, so that runs have their true cost. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/state/error.h"
#include "port/files.h"
#include "port/port.h"

#define TK_E_TRACE_FILE TK_ERR_FILE, "tk_trace_start: cannot write %s: %s"
#define TK_E_TRACE_MEMORY TK_ERR_CAPACITY, "tk_trace_start: out of memory"

#define TRACE_NS_PER_SECOND 1000000000U
#define TRACE_ENDING "]\n"

enum { TRACK_STEPS = 1, TRACK_SCENES, TRACK_HANDLERS, TRACK_SIGNALS, FIRST_TASK_TRACK };

typedef struct task_track {
    uint32_t generation; /* of the task that has this track, or zero */
    uint32_t id;         /* the track's thread id in the file */
    bool waiting;        /* a slice is open for its wait */
} task_track;

struct tk_trace {
    tk_world *world; /* null once it is destroyed */
    FILE *file;
    bool in_step;
    tk_time now;         /* tk_now at the last event */
    uint64_t jiffies;    /* since the start, forward even across restores */
    uint64_t at;         /* the timeline, in nanoseconds */
    uint64_t real_time;  /* when the last event had been written */
    uint32_t next_track; /* the id for the next new task */
    uint32_t
        running_track;   /* kept here, as the task may end and lose its slot before the run ends */
    task_track tracks[]; /* indexed by task slot */
};

/* What the host does between steps is not on the timeline. */
static void advance_timeline(tk_trace *trace, tk_profile_kind kind) {
    uint64_t real_time = tk_port_nanoseconds();
    trace->at += trace->in_step && real_time > trace->real_time ? real_time - trace->real_time : 1;
    if (kind == TK_PROFILE_STEP_BEGIN || kind == TK_PROFILE_STEP_END) {
        trace->in_step = kind == TK_PROFILE_STEP_BEGIN;
    }
    if (kind != TK_PROFILE_RESTORED) {
        trace->jiffies += (tk_time)(tk_now(trace->world) - trace->now);
    }
    trace->now = tk_now(trace->world);
    uint64_t game_time =
        trace->jiffies * (TRACE_NS_PER_SECOND / 100) / (TK_JIFFIES_PER_SECOND / 100);
    trace->at = game_time > trace->at ? game_time : trace->at;
}

/* The length of the UTF-8 character that begins here, or zero if there is none. */
static size_t trace_character_length(const unsigned char *text) {
    unsigned lead = text[0];
    size_t length = lead < 0x80   ? 1
                    : lead < 0xC2 ? 0
                    : lead < 0xE0 ? 2
                    : lead < 0xF0 ? 3
                    : lead < 0xF5 ? 4
                                  : 0;
    unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (text[i] < low || text[i] > high) {
            return 0;
        }
    }
    return length;
}

static void write_json_text(FILE *file, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = trace_character_length(at);
        if (length == 0) {
            fputs("\\ufffd", file);
        } else if (*at < ' ' || *at == '"' || *at == '\\') {
            fprintf(file, "\\u%04x", *at);
        } else {
            fwrite(at, 1, length, file);
        }
        at += length ? length : 1;
    }
}

/* The caller may add arguments, and then closes with close_trace_event. */
static void open_trace_event(tk_trace *trace, char phase, uint32_t track, const char *name) {
    fprintf(trace->file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%" PRIu32 ",\"ts\":%" PRIu64 ".%03u",
            phase, track, trace->at / 1000, (unsigned)(trace->at % 1000));
    fputs(",\"name\":\"", trace->file);
    write_json_text(trace->file, name);
    fputs(phase == 'i' ? "\",\"s\":\"t\",\"args\":{" : "\",\"args\":{", trace->file);
}

static void close_trace_event(tk_trace *trace) {
    fputs("}}", trace->file);
}

static void write_bare_event(tk_trace *trace, char phase, uint32_t track, const char *name) {
    open_trace_event(trace, phase, track, name);
    close_trace_event(trace);
}

static void end_slice(tk_trace *trace, uint32_t track) {
    fprintf(trace->file, ",\n{\"ph\":\"E\",\"pid\":1,\"tid\":%" PRIu32 ",\"ts\":%" PRIu64 ".%03u}",
            track, trace->at / 1000, (unsigned)(trace->at % 1000));
}

static void name_track(tk_trace *trace, uint32_t track, const char *name) {
    open_trace_event(trace, 'M', track, "thread_name");
    fputs("\"name\":\"", trace->file);
    write_json_text(trace->file, name);
    fputc('"', trace->file);
    close_trace_event(trace);
}

static void end_wait_slice(tk_trace *trace, task_track *track) {
    if (track->waiting) {
        track->waiting = false;
        end_slice(trace, track->id);
    }
}

static task_track *track_of_task(tk_trace *trace, tk_task task, const char *name) {
    task_track *track = &trace->tracks[task.slot];
    if (track->generation != task.generation) {
        *track = (task_track){.generation = task.generation, .id = trace->next_track++};
        name_track(trace, track->id, name);
    }
    return track;
}

/* tk_next gets no slice: it is the gap between two runs, and would double the file. */
static void begin_wait_slice(const tk_task_info *info, uint32_t depth, void *data) {
    tk_trace *trace = data;
    (void)depth;
    if (!*info->call || info->activity == TK_ACTIVITY_NEXT) {
        return;
    }
    task_track *track = track_of_task(trace, info->task, info->name);
    track->waiting = true;
    open_trace_event(trace, 'B', track->id, info->call);
    fprintf(trace->file, "\"jiffy\":%" PRIu32, trace->now);
    if (info->activity == TK_ACTIVITY_SIGNAL) {
        fprintf(trace->file, ",\"signal\":%" PRIu32, info->signal.slot);
    } else if (info->activity == TK_ACTIVITY_JOIN) {
        fputs(",\"joins\":\"", trace->file);
        write_json_text(trace->file, tk_task_name(trace->world, info->joined));
        fputc('"', trace->file);
    }
    if (info->file) {
        fputs(",\"at\":\"", trace->file);
        write_json_text(trace->file, info->file);
        fprintf(trace->file, ":%" PRIu32 "\"", info->line);
    }
    close_trace_event(trace);
}

static void begin_scene_slice(tk_trace *trace) {
    const char *name = tk_scene_name(trace->world);
    write_bare_event(trace, 'B', TRACK_SCENES, *name ? name : "(unnamed)");
}

static void begin_lasting_slices(tk_trace *trace) {
    begin_scene_slice(trace);
    (void)tk_tasks_visit(trace->world, begin_wait_slice, trace);
}

static void end_lasting_slices(tk_trace *trace) {
    end_slice(trace, TRACK_SCENES);
    for (size_t slot = 0; slot < TK_TASKS(trace->world)->capacity; slot++) {
        end_wait_slice(trace, &trace->tracks[slot]);
    }
}

/* After a restore, a handle from after the snapshot may be issued again, to another task. */
static void reset_stale_tracks(tk_trace *trace) {
    for (uint32_t slot = 0; slot < TK_TASKS(trace->world)->capacity; slot++) {
        if (!tk_task_alive(trace->world, (tk_task){slot, trace->tracks[slot].generation})) {
            trace->tracks[slot].generation = 0;
        }
    }
}

/* Writes an event on the task's track, and returns the track's id. */
static uint32_t mark_task(tk_trace *trace, const tk_profile_event *event, char phase,
                          const char *name) {
    task_track *track = track_of_task(trace, event->task, event->name);
    end_wait_slice(trace, track);
    write_bare_event(trace, phase, track->id, name);
    return track->id;
}

static void mark_numbered(tk_trace *trace, char phase, uint32_t track, const char *kind,
                          uint32_t slot, intptr_t value) {
    char name[32];
    snprintf(name, sizeof name, "%s %" PRIu32, kind, slot);
    open_trace_event(trace, phase, track, name);
    fprintf(trace->file, "\"jiffy\":%" PRIu32 ",\"value\":%" PRIdPTR, trace->now, value);
    close_trace_event(trace);
}

/* The game's code runs next, and may never come back. Some viewers need the array's closing
 * bracket, so it is written each time, for the next event to overwrite. A pipe cannot seek, and
 * gets it only at the end. */
static void flush_trace(tk_trace *trace) {
    fpos_t end_of_events;
    bool can_seek = fgetpos(trace->file, &end_of_events) == 0;
    if (can_seek) {
        fputs(TRACE_ENDING, trace->file);
    }
    if (fflush(trace->file) == 0 && can_seek) {
        (void)fsetpos(trace->file, &end_of_events);
    }
}

static void write_trace_event(const tk_world *world, const tk_profile_event *event, void *data) {
    tk_trace *trace = data;
    tk_task_info info;
    advance_timeline(trace, event->kind);
    switch (event->kind) {
    case TK_PROFILE_STEP_BEGIN:
        open_trace_event(trace, 'B', TRACK_STEPS, "step");
        fprintf(trace->file, "\"frame\":%" PRIu32, tk_frame(world));
        close_trace_event(trace);
        break;
    case TK_PROFILE_STEP_END:
        end_slice(trace, TRACK_STEPS);
        break;
    case TK_PROFILE_RUN_BEGIN:
        trace->running_track = mark_task(trace, event, 'B', event->name);
        break;
    case TK_PROFILE_RUN_END:
        end_slice(trace, trace->running_track);
        info = tk_task_get(world, event->task);
        if (!TK_IS_NONE(info.task)) {
            begin_wait_slice(&info, 0, trace);
        }
        break;
    case TK_PROFILE_TASK_ENDED:
        (void)mark_task(trace, event, 'i',
                        event->outcome == TK_DONE      ? "returned"
                        : event->outcome == TK_ABORTED ? "aborted"
                                                       : "killed");
        break;
    case TK_PROFILE_TIMER_BEGIN:
        mark_numbered(trace, 'B', TRACK_HANDLERS, "timer", event->timer.slot, event->value);
        break;
    case TK_PROFILE_JOB_BEGIN:
        write_bare_event(trace, 'B', TRACK_HANDLERS, "job");
        break;
    case TK_PROFILE_TIMER_END:
    case TK_PROFILE_JOB_END:
        end_slice(trace, TRACK_HANDLERS);
        break;
    case TK_PROFILE_SIGNAL:
        mark_numbered(trace, 'i', TK_IS_NONE(event->task) ? TRACK_SIGNALS : trace->running_track,
                      "signal", event->signal.slot, event->value);
        break;
    case TK_PROFILE_SCENE:
        end_slice(trace, TRACK_SCENES);
        begin_scene_slice(trace);
        break;
    case TK_PROFILE_RESTORED:
        end_lasting_slices(trace);
        write_bare_event(trace, 'i', TRACK_STEPS, "restored");
        reset_stale_tracks(trace);
        begin_lasting_slices(trace);
        break;
    case TK_PROFILE_DESTROYED:
        end_lasting_slices(trace);
        trace->world = NULL;
        break;
    }
    flush_trace(trace);
    trace->real_time = tk_port_nanoseconds();
}

static void begin_trace_file(tk_trace *trace) {
    fputs("[{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"Ticklet\"}}",
          trace->file);
    name_track(trace, TRACK_STEPS, "steps");
    name_track(trace, TRACK_SCENES, "scenes");
    name_track(trace, TRACK_HANDLERS, "timers and jobs");
    name_track(trace, TRACK_SIGNALS, "signals from outside tasks");
    begin_lasting_slices(trace);
    flush_trace(trace);
}

tk_trace *tk_trace_start(tk_world *world, const char *path) {
    if (!path) {
        tk_refuse(world, TK_E_NULL, "tk_trace_start", "path");
        return NULL;
    }
    tk_trace *trace = calloc(1, sizeof *trace + TK_TASKS(world)->capacity * sizeof *trace->tracks);
    if (!trace) {
        tk_refuse(world, TK_E_TRACE_MEMORY);
        return NULL;
    }
    if (tk_profiler_add(world, write_trace_event, trace) != TK_OK) {
        free(trace);
        return NULL;
    }
    trace->file = tk_port_open(path, "wb");
    if (!trace->file) {
        int cause = errno;
        (void)tk_profiler_remove(world, write_trace_event, trace);
        free(trace);
        tk_refuse(world, TK_E_TRACE_FILE, path, strerror(cause));
        return NULL;
    }
    trace->world = world;
    trace->now = tk_now(world);
    trace->next_track = FIRST_TASK_TRACK;
    begin_trace_file(trace);
    return trace;
}

tk_status tk_trace_finish(tk_trace *trace) {
    if (!trace) {
        return TK_OK;
    }
    if (trace->world) {
        if (!tk_require_idle(trace->world, "tk_trace_finish")) {
            return TK_ERR_STATE;
        }
        (void)tk_profiler_remove(trace->world, write_trace_event, trace);
        end_lasting_slices(trace);
    }
    fputs(TRACE_ENDING, trace->file);
    bool complete = !ferror(trace->file);
    complete = fclose(trace->file) == 0 && complete;
    free(trace);
    return complete ? TK_OK : TK_ERR_FILE;
}
