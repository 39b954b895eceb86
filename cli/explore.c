/* `ticklet explore`: tries every pick of a story, breadth first, from a snapshot at each choice. It
 * steps the world just as `ticklet run` does, so the picks that it reports work there. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "explore.h"

#define DEFAULT_PICKS 100000U
#define DEFAULT_SECONDS 60U
#define MAX_SNAPSHOT_BYTES ((size_t)1 << 30)
#define LONGEST_STRETCH (60U * 60 * TK_JIFFIES_PER_SECOND) /* of game time with no choice */
#define MAX_TRIES 16 /* of one situation, each with other random numbers */

/* A choice whose picks are yet to be tried. */
typedef struct open_choice {
    uint32_t trail;
    void *snapshot;
    size_t size;
} open_choice;

typedef struct explorer {
    run_state run; /* first, since it is the world's user pointer */
    story_map map;
    tk_story_hasher *hasher;
    tk_task first_task;
    uint32_t trail; /* the one being played */
    bool has_failed;
    open_choice *queue;
    uint32_t queue_start, queue_end;
    size_t snapshot_bytes;
} explorer;

static void note_finding(explorer *self, tk_source_place place, const char *severity,
                         const char *message) {
    if (!self->run.is_closing) {
        add_finding(&self->map, place, severity, message, self->trail);
    }
}

static void note_fault(tk_world *world, const tk_fault *fault) {
    explorer *self = tk_user(world);
    self->has_failed = true;
    note_finding(self, fault->places[0], "error", fault->message);
}

static void note_warning(tk_world *world, const tk_fault *warning) {
    note_finding(tk_user(world), warning->places[0], "warning", warning->message);
}

static void note_refusal(tk_world *world, tk_status status, const char *message) {
    explorer *self = world ? tk_user(world) : NULL;
    if (self && self->hasher) {
        self->has_failed = true;
        note_finding(self, (tk_source_place){0}, "error", message);
    } else {
        report_api_error(world, status, message);
    }
}

static void note_line(explorer *self, const char *id) {
    story_line *line = find_story_line(&self->map, id);
    if (line && line->trail == NOWHERE) {
        line->trail = self->trail;
    }
}

static void note_speech(const tk_world *world, tk_actor actor, const char *text, void *user) {
    (void)text;
    note_line(user, tk_actor_line(world, actor).id);
}

static tk_source_place place_of_task(const tk_task_info *task) {
    return (tk_source_place){task->name, task->file, task->line, task->column};
}

static void look_for_chooser(const tk_task_info *task, uint32_t depth, void *user) {
    tk_source_place *place = user;
    (void)depth;
    if (!place->file && !task->paused && strstr(task->call, "Choose")) {
        *place = place_of_task(task);
    }
}

/* The last is the innermost, which is more telling than a task that only waits for it. */
static void look_for_last_waiter(const tk_task_info *task, uint32_t depth, void *user) {
    (void)depth;
    if (task->file) {
        *(tk_source_place *)user = place_of_task(task);
    }
}

static tk_source_place search_tasks(const tk_world *world, tk_task_visitor *look) {
    tk_source_place place = {0};
    (void)tk_tasks_visit(world, look, &place);
    return place;
}

/* Queues the choice that is open, unless it has been met before with the same random numbers. */
static void arrive_at_choice(explorer *self) {
    tk_world *world = self->run.world;
    uint32_t index = find_situation(&self->map, situation_key(world, self->hasher));
    situation *here = &self->map.situations[index];
    self->map.trails[self->trail].situation = index;
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        note_line(self, tk_choice_line(world, i).id);
    }
    if (here->tries == MAX_TRIES) {
        return;
    }
    size_t size = tk_snapshot_size(world);
    open_choice choice = {self->trail, allocate_zeroed(size, 1), size};
    (void)tk_snapshot(world, choice.snapshot, size);
    uint32_t random = tk_random(world);
    if (here->tries && random == here->last_random) {
        free(choice.snapshot);
        return;
    }
    here->tries++;
    here->last_random = random;
    here->place = search_tasks(world, look_for_chooser);
    self->snapshot_bytes += size;
    self->queue = grow_array(self->queue, self->queue_end, sizeof choice);
    self->queue[self->queue_end++] = choice;
}

/* Steps to the next choice, or to where the story ends, fails or is stuck. */
static void play_on(explorer *self) {
    run_state *run = &self->run;
    tk_time start = run->last_activity = tk_now(run->world);
    while (tk_step(run->world) == TK_OK && !self->has_failed) {
        if (run_is_idle(run)) {
            if (tk_tasks_visit(run->world, NULL, NULL)) {
                note_finding(self, search_tasks(run->world, look_for_last_waiter), "dead end",
                             "the story waits here, and nothing can wake it");
            }
            return;
        }
        if (choice_needs_answer(run)) {
            arrive_at_choice(self);
            return;
        }
        if (tk_now(run->world) - start >= LONGEST_STRETCH) {
            tk_task_info first = tk_task_get(run->world, self->first_task);
            if (first.file) { /* otherwise the story is over, and only its background goes on */
                note_finding(self, place_of_task(&first), "dead end",
                             "an hour of game time passes here with no choice and no ending");
            }
            return;
        }
    }
}

static void try_pick(explorer *self, uint32_t before, uint32_t pick) {
    run_state *run = &self->run;
    story_map *map = &self->map;
    const story_line *option = find_story_line(map, tk_choice_line(run->world, pick).id);
    self->trail = add_trail(map, before, pick);
    map->trails[self->trail].place = option ? place_of_line(&option->line)
                                            : map->situations[map->trails[before].situation].place;
    self->has_failed = false;
    run->passed_choice = 0;
    (void)(pick == PICK_WAIT ? leave_choice_to_time_out(run) : tk_input_pick(run->world, pick));
    play_on(self);
}

static const char *spent_budget(const explorer *self) {
    const options *opts = self->run.opts;
    if (self->map.trail_count > (opts->picks ? opts->picks : DEFAULT_PICKS)) {
        return "raise --picks";
    }
    if (clock() / CLOCKS_PER_SEC >= (clock_t)(opts->seconds ? opts->seconds : DEFAULT_SECONDS)) {
        return "raise --cpu-seconds";
    }
    return self->snapshot_bytes > MAX_SNAPSHOT_BYTES
               ? "the snapshots have filled 1 GiB; try a part, with --start"
               : NULL;
}

static void try_each_pick(explorer *self, open_choice choice) {
    tk_world *world = self->run.world;
    bool has_moved = true;
    for (uint32_t pick = 0; pick <= PICK_WAIT; pick++) {
        if (has_moved && tk_restore(world, choice.snapshot, choice.size) != TK_OK) {
            return;
        }
        has_moved = pick == PICK_WAIT ? !tk_world_at_rest(world) : !!tk_choice_option(world, pick);
        if (has_moved) {
            self->map.spent_budget = spent_budget(self);
            if (self->map.spent_budget) {
                return;
            }
            try_pick(self, choice.trail, pick);
        }
    }
    self->map.situations[self->map.trails[choice.trail].situation].is_explored = true;
}

/* Past the budget, the rest of the queue is only freed. */
static void search(explorer *self) {
    play_on(self);
    while (self->queue_start < self->queue_end) {
        open_choice choice = self->queue[self->queue_start++];
        if (!self->map.spent_budget) {
            try_each_pick(self, choice);
        }
        if (self->map.spent_budget) {
            self->map.situations[self->map.trails[choice.trail].situation].is_explored = false;
        }
        self->snapshot_bytes -= choice.size;
        free(choice.snapshot);
    }
    find_traps(&self->map);
}

/* False after printing an error, or noting one in the first value of a global. */
static bool open_story(explorer *self, tk_bytecode bytecode) {
    run_state *run = &self->run;
    tk_world_def world_def = run_world_def(run);
    world_def.on_error = note_refusal;
    run->world = tk_world_create(&world_def);
    if (!run->world || tk_set_speech_listener(run->world, note_speech, self) != TK_OK) {
        return false;
    }
    tk_script_def def = run_script_def();
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    def.stack_size = 0; /* a game's default, since each snapshot holds the whole stack */
    def.on_fault = note_fault;
    def.on_warning = note_warning;
    run->script = tk_script_load(run->world, &def);
    if (run->script) {
        const char *first = run->opts->start ? run->opts->start : "Main";
        self->first_task = tk_script_spawn(run->script, first, NULL, 0);
    }
    self->hasher = TK_IS_NONE(self->first_task) ? NULL : tk_story_hasher_create(run->script);
    return self->hasher != NULL;
}

int explore_command(const options *opts) {
    tk_bytecode bytecode = read_program(opts->files[0], !opts->start);
    if (!bytecode.bytes) {
        return EXIT_ERROR;
    }
    explorer self = {.run = {.opts = opts, .path = opts->files[0], .is_muted = true}};
    open_story_map(&self.map, self.run.path, bytecode);
    bool is_open = open_story(&self, bytecode);
    if (is_open) {
        search(&self);
    }
    bool is_sound = (is_open || self.has_failed) && report_story(&self.map);
    self.run.is_closing = true;
    tk_story_hasher_destroy(self.hasher);
    tk_world_destroy(self.run.world);
    close_story_map(&self.map);
    free(self.queue);
    tk_bytecode_free(bytecode);
    return is_sound ? EXIT_OK : EXIT_ERROR;
}
