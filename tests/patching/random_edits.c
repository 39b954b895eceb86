/* Patches random programs at random frames, and compares what each task then prints with a model.
 * The model walks the edited tree, so it knows which statement is which without matching any. */
#include <stdlib.h>

#include "random_program.h"
#include "support/script.h"

#define CASES_PER_STYLE 150
#define JIFFIES_PER_FRAME 5
#define JIFFIES_AFTER 900 /* how long the tasks are followed after the patch */
#define MAX_ACTIVE 32

typedef struct transcript {
    char text[1 << 16];
    size_t length;
} transcript;

static void add_line(transcript *t, const char *line, size_t length) {
    if (t->length + length + 2 < sizeof t->text) {
        memcpy(t->text + t->length, line, length);
        t->length += length;
        t->text[t->length++] = '\n';
        t->text[t->length] = '\0';
    }
}

typedef enum outcome { KEPT, RERUN, SKIPPED, LOST, ENDED, OUTCOMES } outcome;

/* One task of the model. */
typedef struct model {
    const program *p;
    int me, version, now, patch_time;
    int shared[VARIABLES];               /* its globals and fields */
    const statement *active[MAX_ACTIVE]; /* the blocks, calls and wait that it is in */
    int depth;
    const statement *unwinds_to; /* which the patch has changed or removed */
    outcome outcome;
    transcript printed;
} model;

typedef struct model_frame {
    int given, locals[VARIABLES];
} model_frame;

static bool has_stopped(const model *m) {
    return m->unwinds_to || m->outcome == LOST || m->now > m->patch_time + JIFFIES_AFTER;
}

/* The table of outcomes in docs/patching.md. The outermost statement that differs decides. */
static void apply_patch(model *m) {
    m->version = NEW;
    m->outcome = KEPT;
    for (int i = 0; i < m->depth; i++) {
        const statement *s = m->active[i];
        bool changed =
            s->kind == DELAY ? s->number[OLD] != s->number[NEW] : s->callee[OLD] != s->callee[NEW];
        bool removed = !s->in[NEW] && !s->is_wrapper;
        if ((s->kind == CALL && m->p->routines[s->callee[OLD]].is_removed) ||
            (s->kind == FOR && !s->in[OLD] && !m->unwinds_to)) {
            m->outcome = LOST;
            return;
        }
        if (!m->unwinds_to && (removed || changed)) {
            m->unwinds_to = s;
            m->outcome = removed ? SKIPPED : RERUN;
            m->now = m->patch_time;
        }
    }
}

static void run_block(model *m, model_frame *frame, const statement *s);

static void run_routine(model *m, int index, int given) {
    model_frame frame = {.given = given};
    for (int i = 0; i < VARIABLES; i++) {
        frame.locals[i] = m->p->variables[i].first_value;
    }
    run_block(m, &frame, m->p->routines[index].body);
}

static void run_statement(model *m, model_frame *frame, const statement *s) {
    int number = s->number[m->version];
    int *value = m->p->variables[s->variable].kind == LOCAL ? frame->locals : m->shared;
    if (!s->in[m->version]) {
        run_block(m, frame, s->is_wrapper ? s->body : NULL);
    } else if (s->kind == PRINT) {
        char line[80];
        int length = snprintf(line, sizeof line, "%d %d %d %d %d", m->me, number, m->now,
                              frame->given, value[s->variable]);
        add_line(&m->printed, line, (size_t)length);
    } else if (s->kind == ADD) {
        value[s->variable] = frame->given + number;
    } else if (s->kind == DELAY) {
        m->now += number;
        if (m->version == OLD && m->now > m->patch_time) {
            apply_patch(m);
        }
    } else if (s->kind == CALL) {
        run_routine(m, s->callee[m->version], number);
    } else if (s->kind == IF) {
        run_block(m, frame, (m->now + number) % 3 > 0 ? s->body : s->otherwise);
    } else {
        for (int i = 0; i < 2 && s->in[m->version]; i++) {
            run_block(m, frame, s->body);
        }
    }
}

static void run_block(model *m, model_frame *frame, const statement *s) {
    while (s && !has_stopped(m)) {
        assert_true(m->depth < MAX_ACTIVE);
        m->active[m->depth++] = s;
        run_statement(m, frame, s);
        m->depth--;
        bool again = m->unwinds_to == s && s->in[NEW];
        m->unwinds_to = m->unwinds_to == s ? NULL : m->unwinds_to;
        s = again ? s : s->next;
    }
}

/* What the library did. */
static struct {
    transcript printed[TASKS];
    bool warned; /* the report has a note on a task's place */
} actual;

static void keep_printed(UNUSED tk_world *world, const char *line, size_t length) {
    add_line(&actual.printed[line[0] - '0'], line, length);
}

static void keep_note(UNUSED tk_world *world, const tk_patch_note *note) {
    actual.warned |= note->kind != TK_PATCH_DROPPED && note->kind != TK_PATCH_DEFAULTED;
}

static void ignore_warnings(const tk_diagnostic *diagnostic, UNUSED void *user) {
    if (!diagnostic->is_warning) {
        print_error("%s", diagnostic->text);
    }
}

static tk_script_def def_of_version(const program *p, int version) {
    tk_script_def def = def_with_modules(NULL);
    tk_bytecode code = tk_compile(&(tk_compile_def){.source = write_program(p, version),
                                                    .modules = def.modules,
                                                    .module_count = def.module_count,
                                                    .on_diagnostic = ignore_warnings});
    assert_non_null(code.bytes);
    def.bytecode = code.bytes;
    def.bytecode_size = code.size;
    def.on_print = keep_printed;
    def.on_patch = keep_note;
    return def;
}

static tk_world *new_world(void) {
    return tk_world_create(&(tk_world_def){.max_tasks = 4,
                                           .max_timers = 1,
                                           .max_entities = 1,
                                           .heap_size = 1 << 17,
                                           .on_error = ignore_refusal});
}

/* Each task starts one frame after the one before. Returns whether the patch was accepted. */
static bool play(const tk_script_def def[2], uint32_t frames, bool by_load) {
    static char save[1 << 16];
    tk_world *world = new_world();
    tk_script *script = tk_script_load(world, &def[OLD]);
    for (int me = 0; me < TASKS; me++) {
        tk_script_spawn(script, "R0", (tk_value[]){tk_long_value(me), tk_long_value(me)}, 2);
        run_steps(world, 1);
    }
    run_steps(world, frames - TASKS);
    size_t size = 0;
    if (by_load) {
        assert_int_equal(tk_save(world, NULL, save, sizeof save, &size), TK_OK);
        tk_world_destroy(world);
        world = new_world();
        assert_non_null(tk_script_load(world, &def[NEW]));
    }
    uint32_t before = fingerprint(world);
    tk_status status =
        by_load ? tk_load(world, NULL, save, size) : tk_script_reload(script, &def[NEW]);
    if (status == TK_OK) {
        run_steps(world, JIFFIES_AFTER / JIFFIES_PER_FRAME);
    } else {
        assert_int_equal(fingerprint(world), before);
    }
    tk_world_destroy(world);
    return status == TK_OK;
}

typedef struct tally {
    unsigned outcomes[OUTCOMES], elsewhere;
} tally;

/* Whether the library did what the model does. */
static bool agrees(const program *p, uint32_t frames, bool accepted, tally *seen, bool explain) {
    static model m;
    bool same = true;
    bool lost = false;
    for (int me = 0; me < TASKS; me++) {
        m = (model){
            p, me, OLD, me * JIFFIES_PER_FRAME, (int)frames * JIFFIES_PER_FRAME, .outcome = ENDED};
        run_routine(&m, 0, me);
        seen->outcomes[m.outcome]++;
        lost |= m.outcome == LOST;
        if (accepted && strcmp(m.printed.text, actual.printed[me].text) != 0) {
            same = false;
            if (explain) {
                (void)fprintf(stderr, "Expected:\n%sGot:\n%s", m.printed.text,
                              actual.printed[me].text);
            }
        }
    }
    return same && accepted == !lost;
}

static void check_case(uint32_t seed, edit_style style, tally *seen) {
    static program p;
    make_program(&p, seed, style);
    tk_script_def def[] = {def_of_version(&p, OLD), def_of_version(&p, NEW)};
    uint32_t frames =
        TASKS +
        roll(&p.dice, 1 + roll(&p.dice, style >= MARKED_TWINS && style != MIXTURE ? 6 : 30));
    memset(&actual, 0, sizeof actual);
    bool accepted = play(def, frames, seed % 2);
    bool said_yes = tk_script_diff(&(tk_script_diff_def){def[OLD].bytecode, def[OLD].bytecode_size,
                                                         def[NEW].bytecode, def[NEW].bytecode_size,
                                                         .on_note = NULL});
    bool right = agrees(&p, frames, accepted, seen, false);
    bool excused = style >= MIXTURE && (actual.warned || !accepted);
    seen->elsewhere += !right;
    if ((!right && !excused) || (said_yes && !accepted)) {
        (void)fprintf(stderr, "%s-----\n%s", write_program(&p, OLD), write_program(&p, NEW));
        (void)agrees(&p, frames, accepted, seen, true);
        fail_msg("seed %u, style %d, patched at %u", seed, style, frames * JIFFIES_PER_FRAME);
    }
    for (int version = OLD; version <= NEW; version++) {
        tk_bytecode_free((tk_bytecode){(uint8_t *)(uintptr_t)def[version].bytecode, 0});
    }
}

/* PATCH_CASES=20000 tries more. */
static tally check_style(edit_style style) {
    const char *wanted = getenv("PATCH_CASES");
    uint32_t count = wanted ? (uint32_t)strtoul(wanted, NULL, 10) : CASES_PER_STYLE;
    tally seen = {0};
    for (uint32_t seed = 0; seed < count; seed++) {
        check_case(seed, style, &seen);
    }
    print_message("tasks: %u kept, %u rerun, %u skipped, %u lost; %u cases reported a doubt and "
                  "went elsewhere\n",
                  seen.outcomes[KEPT], seen.outcomes[RERUN], seen.outcomes[SKIPPED],
                  seen.outcomes[LOST], seen.elsewhere);
    assert_true(seen.outcomes[KEPT] > count / 2);
    return seen;
}

TEST(insertions_leave_each_task_where_it_was) {
    assert_true(check_style(INSERTIONS).outcomes[LOST] > 0);
}

TEST(a_task_goes_on_from_where_a_removed_statement_stood) {
    tally seen = check_style(REMOVALS);
    assert_true(seen.outcomes[SKIPPED] > 0 && seen.outcomes[LOST] > 0);
}

TEST(a_changed_wait_runs_again) {
    assert_true(check_style(CHANGES).outcomes[RERUN] > 0);
}

TEST(marks_tell_twins_apart) {
    (void)check_style(MARKED_TWINS);
}

TEST(where_there_is_doubt_no_task_goes_astray_in_silence) {
    for (int style = MIXTURE; style < EDIT_STYLES; style++) {
        (void)check_style((edit_style)style);
    }
}
