/* tk_story_hash. It is in this layer because it needs the symbols, which tell a live variable from
 * a spent temporary, and a visit counter from the writer's own globals. */
#include <ticklet/story_hash.h>

#include "core/state/visitor.h"
#include "symbol_reader.h"
#include "vm/frame.h"
#include "vm/object.h"
#include "vm/opcodes.h"

struct tk_story_hasher {
    tk_patch_job job; /* owns this struct too */
    const tk_script *script;
    tk_bytecode_reader bytecode;
    tk_sym_program program;
    uint8_t *reads; /* for each global word, how many instructions read it, up to two */
};

typedef struct story_sum {
    tk_state_visitor visitor;
    uint64_t hash;
} story_sum;

static void add_story_field(tk_state_visitor *out, const char *name, uint32_t value) {
    story_sum *sum = (story_sum *)out;
    (void)name;
    sum->hash = (sum->hash ^ value) * 0x9E3779B97F4A7C15U + 1;
    sum->hash ^= sum->hash >> 29;
}

static void add_story_object(tk_state_visitor *out, const char *kind, uint32_t slot,
                             const char *name) {
    (void)kind;
    add_story_field(out, name, slot);
}

static story_sum new_story_sum(void) {
    return (story_sum){{.object = add_story_object, .field = add_story_field}, 1};
}

static void count_global_reads(tk_story_hasher *hasher) {
    const uint8_t *code = hasher->bytecode.sections[TK_SECTION_CODE];
    uint32_t size = (uint32_t)tk_section_size(&hasher->bytecode, TK_SECTION_CODE);
    for (uint32_t at = 0, routine = 0; at < size; at++) {
        while (routine + 1 < hasher->program.routine_count &&
               at >= tk_code_start_of(&hasher->program, routine + 1)) {
            routine++;
        }
        if (code[at] == TK_OP_GET_GLOBAL && tk_is_instruction_of(&hasher->bytecode, routine, at)) {
            uint8_t *reads = &hasher->reads[tk_read16(code + at + 2)];
            *reads = *reads ? 2 : 1;
        }
    }
}

static bool read_story_symbols(tk_story_hasher *hasher) {
    tk_sym_program *program = &hasher->program;
    *program = (tk_sym_program){.job = &hasher->job, .bytecode = &hasher->bytecode};
    if (!hasher->bytecode.symbols) {
        tk_job_fail(&hasher->job, TK_ERR_FORMAT,
                    "the bytecode has no symbols; build it again from its source");
        return false;
    }
    bool sound = tk_read_program(program);
    for (uint32_t i = 0; sound && i < program->routine_count; i++) {
        sound = tk_read_routine(program, &program->routines[i]);
    }
    hasher->reads =
        TK_JOB_ARRAY(&hasher->job, uint8_t, tk_global_words(&hasher->bytecode), TK_FOR_JOB);
    return sound && hasher->reads;
}

tk_story_hasher *tk_story_hasher_create(const tk_script *script) {
    tk_patch_job job;
    tk_job_begin(&job, NULL, 0, 0);
    tk_story_hasher *hasher = TK_JOB_ARRAY(&job, tk_story_hasher, 1, TK_FOR_JOB);
    if (hasher) {
        *hasher = (tk_story_hasher){.job = job, .script = script, .bytecode = script->bytecode};
        if (read_story_symbols(hasher)) {
            count_global_reads(hasher);
            return hasher;
        }
        job = hasher->job;
    }
    tk_job_end(&job);
    (void)tk_refuse_at_length(script->world, job.status, "tk_story_hasher_create", job.fault);
    return NULL;
}

void tk_story_hasher_destroy(tk_story_hasher *hasher) {
    if (hasher) {
        tk_patch_job job = hasher->job;
        tk_job_end(&job);
    }
}

/* A room that is entered again makes its actors again, so a handle's generation never repeats. */
static void add_story_words(story_sum *sum, const tk_sym_type *type, const uint32_t *words) {
    add_story_field(&sum->visitor, NULL, words[0]);
    if (tk_words_of(type) == 2) {
        add_story_field(&sum->visitor, NULL,
                        type->kind == TK_VALUE_HANDLE ? words[1] != 0 : words[1]);
    }
}

static void add_story_global(const tk_story_hasher *hasher, story_sum *sum,
                             const tk_sym_variable *global) {
    const tk_script *script = hasher->script;
    if (tk_is_reference(&global->type)) {
        tk_visit_ref(script, script->global_refs[global->slot],
                     tk_byte_list_word(tk_global_ref_types(&script->bytecode), global->slot),
                     &sum->visitor);
    } else if (tk_present_name(&global->names)[0] != TK_VISITS_PREFIX[0]) {
        add_story_words(sum, &global->type, &script->global_words[global->slot]);
    } else if (hasher->reads[global->slot] > 1) { /* one read is the counting itself */
        uint32_t visits = script->global_words[global->slot];
        add_story_field(&sum->visitor, NULL,
                        visits < TK_MAX_HASHED_VISITS ? visits : TK_MAX_HASHED_VISITS);
    }
}

static void add_story_local(const tk_script *script, story_sum *sum, uint32_t *frame,
                            const tk_sym_variable *local) {
    if (tk_is_reference(&local->type)) {
        const uint8_t *entry = tk_routine_at(&script->bytecode, tk_frame_routine(frame));
        tk_byte_list types = tk_data_at(&script->bytecode, entry + TK_ROUTINE_REF_TYPES);
        tk_visit_ref(script, *tk_frame_ref(frame, local->slot),
                     tk_byte_list_word(types, local->slot), &sum->visitor);
    } else {
        add_story_words(sum, &local->type, &frame[local->slot]);
    }
}

static void add_story_frame(const tk_story_hasher *hasher, story_sum *sum, uint32_t *frame) {
    const tk_sym_routine *routine = &hasher->program.routines[tk_frame_routine(frame)];
    uint32_t at = frame[TK_FRAME_POSITION] - tk_code_start_of(&hasher->program, routine->index);
    add_story_field(&sum->visitor, NULL, frame[TK_FRAME_POSITION]);
    for (uint32_t i = 0; i < routine->local_count; i++) {
        const tk_sym_local *local = &routine->locals[i];
        if (local->start <= at && at <= local->end) {
            add_story_local(hasher->script, sum, frame, &local->variable);
        }
    }
    for (uint32_t i = 0; i < routine->wait_count; i++) {
        const tk_sym_wait *wait = &routine->waits[i];
        for (uint32_t k = 0; k < wait->pending_count && wait->at <= at && at <= wait->after; k++) {
            add_story_local(hasher->script, sum, frame, &wait->pendings[k].variable);
        }
    }
}

/* Zero for a task of another script. */
static uint64_t hash_story_task(const tk_story_hasher *hasher, const tk_task_record *task) {
    const tk_world *world = hasher->script->world;
    const tk_script_state *state = tk_stackless_state(task->self);
    story_sum sum = new_story_sum();
    for (uint32_t *frame = tk_top_frame(world, state); frame; frame = tk_frame_caller(frame)) {
        if (tk_script_of(world, frame) != hasher->script) {
            return 0;
        }
        add_story_frame(hasher, &sum, frame);
    }
    add_story_field(&sum.visitor, NULL, (uint32_t)state->wait_err);
    return sum.hash;
}

uint64_t tk_story_hash(const tk_story_hasher *hasher) {
    const tk_world *world = hasher->script->world;
    story_sum sum = new_story_sum();
    if (hasher->script->bytecode.header != hasher->bytecode.header) {
        return 0;
    }
    for (uint32_t i = 0; i < hasher->program.global_count; i++) {
        add_story_global(hasher, &sum, &hasher->program.globals[i].variable);
    }
    /* Tasks are added, not mixed, since which slot each has does not matter. */
    TK_EACH_RECORD (const tk_task_record, task, world, TK_TASKS(world)) {
        if (tk_is_alive(task) && tk_is_script_task(task)) {
            sum.hash += hash_story_task(hasher, task);
        }
    }
    return sum.hash;
}
