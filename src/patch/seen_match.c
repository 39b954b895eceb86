/* Matches the hidden globals that remember each `once`, `vary` and `option once`. They have no
 * names that a writer chose, so the evidence is their ids, their texts and the lines inside them.
 */
#include "core/base/c_string.h"
#include "name_match.h"
#include "patch_plan.h"
#include "vm/edit_distance.h"

/* How many leftovers of a routine each leftover is compared with. */
#define SEEN_WINDOW (TK_SMALL ? 16 : 64)
#define SAMPLE_SIZE 8

enum { BY_ID = 1, BY_ROUTINE = 2, BY_TEXT = 4, BY_SAMPLES = 8, ONLY_TAGGED = 16 };

typedef struct seen_thing {
    const char *kind, *id, *routine, *text, *samples;
    uint32_t global;
    uint32_t next;                /* the next thing with the same key, plus one */
    uint16_t is_tagged, is_taken; /* as bytes, GCC walks the list by an odd address on the 68000 */
} seen_thing;

typedef struct seen_list {
    seen_thing *things;
    uint32_t count;
} seen_list;

typedef struct seen_matcher {
    tk_patch *patch;
    seen_list old, new;
} seen_matcher;

const char *tk_id_of_seen(const tk_sym_names *names) {
    if (names->count != TK_SEEN_NAME_COUNT || names->texts[0][0] != ' ') {
        return NULL;
    }
    const char *id = names->texts[0] + 1;
    while (*id && *id++ != ' ') {
    }
    return id + (*id == '#');
}

static seen_list list_seen(tk_patch_job *job, const tk_sym_program *program) {
    seen_list list = {0};
    for (uint32_t i = 0; i < program->global_count; i++) {
        list.count += tk_id_of_seen(&program->globals[i].variable.names) != NULL;
    }
    list.things = list.count ? TK_JOB_ARRAY(job, seen_thing, list.count, TK_FOR_NOW) : NULL;
    list.count = 0;
    for (uint32_t i = 0; list.things && i < program->global_count; i++) {
        const tk_sym_variable *variable = &program->globals[i].variable;
        const char *id = tk_id_of_seen(&variable->names);
        const char *const *texts = variable->names.texts;
        if (id && variable->type.kind == TK_VALUE_LONG) {
            list.things[list.count++] = (seen_thing){.kind = texts[0],
                                                     .id = id,
                                                     .routine = texts[1],
                                                     .text = texts[2],
                                                     .samples = texts[3],
                                                     .global = i,
                                                     .is_tagged = id[-1] == '#'};
        }
    }
    return list;
}

static bool is_option(const seen_thing *thing) {
    return thing->kind[1] == 'o' && thing->kind[2] == 'p';
}

/* Two ids that a writer gave are the last word. */
static bool may_be_same(const seen_thing *old, const seen_thing *new) {
    return !old->is_taken && !new->is_taken && old->kind[1] == new->kind[1] &&
           is_option(old) == is_option(new) &&
           (!old->is_tagged || !new->is_tagged || tk_same_name(old->id, new->id));
}

static void pair_seen(const seen_matcher *m, seen_thing *old, seen_thing *new) {
    old->is_taken = new->is_taken = true;
    m->patch->global_sources[new->global] = old->global;
    m->patch->from.globals[old->global].variable.unmatched = false;
}

static uint32_t key_of_seen(const seen_thing *thing, unsigned by) {
    const char *parts[] = {thing->id, thing->routine, thing->text, thing->samples};
    uint32_t key = (uint8_t)thing->kind[1] + (is_option(thing) ? 256U : 0U);
    for (unsigned i = 0; i < 4; i++) {
        key = tk_hash_mix(key, by >> i & 1 ? tk_hash_of_name(parts[i]) : 0);
    }
    return key;
}

static bool agree_in(const seen_thing *old, const seen_thing *new, unsigned by) {
    return (!(by & BY_ID) || tk_same_name(old->id, new->id)) &&
           (!(by & BY_ROUTINE) || tk_same_name(old->routine, new->routine)) &&
           (!(by & BY_TEXT) || tk_same_name(old->text, new->text));
}

/* Chains the old things that are left by their keys, in order. */
static tk_hash_map index_seen(const seen_matcher *m, unsigned by) {
    tk_hash_map first = {.job = m->patch->job, .lifetime = TK_FOR_NOW};
    for (uint32_t i = m->old.count; i-- > 0;) {
        seen_thing *old = &m->old.things[i];
        if (!old->is_taken && (old->is_tagged || !(by & ONLY_TAGGED))) {
            old->next = tk_map_get(&first, key_of_seen(old, by));
            tk_map_put(&first, key_of_seen(old, by), i + 1);
        }
    }
    return first;
}

/* Twins are paired in their order. */
static void match_equal_seen(const seen_matcher *m, unsigned by) {
    tk_job_mark mark = tk_job_mark_now(m->patch->job);
    tk_hash_map first = index_seen(m, by);
    for (uint32_t j = 0; j < m->new.count; j++) {
        seen_thing *new = &m->new.things[j];
        uint32_t at = new->is_taken ? 0 : tk_map_get(&first, key_of_seen(new, by));
        seen_thing *old = at ? &m->old.things[at - 1] : NULL;
        if (old && may_be_same(old, new) && agree_in(old, new, by)) {
            pair_seen(m, old, new);
            tk_map_put(&first, key_of_seen(new, by), old->next ? old->next : at);
        }
    }
    tk_job_rewind(m->patch->job, mark);
}

/* Zero unless the texts differ by no more than a typo or two. */
static size_t likeness_of_texts(const char *a, const char *b) {
    size_t a_length = tk_text_length(a);
    size_t b_length = tk_text_length(b);
    if (a_length > TK_SEEN_TEXT || b_length > TK_SEEN_TEXT) {
        return 0;
    }
    size_t most = a_length < 3 ? 0 : 1 + a_length / 16;
    size_t distance = tk_edit_distance(a, a_length, b, b_length, most + 1);
    return distance <= most ? 1 + most - distance : 0;
}

static size_t count_shared_samples(const char *a, const char *b) {
    size_t shared = 0;
    size_t a_count = tk_text_length(a) / SAMPLE_SIZE;
    size_t b_count = tk_text_length(b) / SAMPLE_SIZE;
    for (size_t i = 0; i < a_count && i < TK_SEEN_SAMPLES; i++) {
        size_t same = 0;
        for (size_t j = 0; j < b_count && j < TK_SEEN_SAMPLES && same < SAMPLE_SIZE; j++) {
            for (same = 0;
                 same < SAMPLE_SIZE && a[i * SAMPLE_SIZE + same] == b[j * SAMPLE_SIZE + same];) {
                same++;
            }
        }
        shared += same == SAMPLE_SIZE;
    }
    return shared;
}

/* Zero if they are not the same thing. Without a like text, most of the lines inside must be the
 * same: that is a block with a new first line, or an option in other words. */
static size_t likeness_of_seen(const seen_thing *old, const seen_thing *new) {
    if (!may_be_same(old, new) || !agree_in(old, new, BY_ROUTINE)) {
        return 0;
    }
    size_t text = likeness_of_texts(old->text, new->text);
    size_t shared = count_shared_samples(old->samples, new->samples);
    bool keeps_lines = shared && 2 * shared * SAMPLE_SIZE >= tk_text_length(old->samples);
    return text || keeps_lines ? text * (TK_SEEN_SAMPLES + 1) + shared : 0;
}

/* Takes the things that have been paired out of a chain, from this link on, up to the first left.
 */
static seen_thing *first_left(const seen_list *list, uint32_t *link) {
    while (*link && list->things[*link - 1].is_taken) {
        *link = list->things[*link - 1].next;
    }
    return *link ? &list->things[*link - 1] : NULL;
}

/* The one in the same routine that is most like the thing, or null if none or several are. */
static seen_thing *most_like(const seen_list *list, tk_hash_map *chains, const seen_thing *thing,
                             bool thing_is_old) {
    uint32_t key = key_of_seen(thing, BY_ROUTINE);
    uint32_t head = tk_map_get(chains, key);
    seen_thing *other = first_left(list, &head);
    seen_thing *best = NULL;
    size_t most = 0;
    if (head) {
        tk_map_put(chains, key, head);
    }
    for (int tried = 0; other && tried < SEEN_WINDOW;
         other = first_left(list, &other->next), tried++) {
        size_t likeness =
            thing_is_old ? likeness_of_seen(thing, other) : likeness_of_seen(other, thing);
        best = likeness > most ? other : likeness == most ? NULL : best;
        most = likeness > most ? likeness : most;
    }
    return best;
}

/* Each must be the other's best, so that a doubt moves nothing. */
static void match_edited_seen(const seen_matcher *m) {
    tk_hash_map olds = index_seen(m, BY_ROUTINE);
    tk_hash_map news = index_seen(&(seen_matcher){m->patch, m->new, m->old}, BY_ROUTINE);
    for (uint32_t j = 0; j < m->new.count; j++) {
        seen_thing *new = &m->new.things[j];
        seen_thing *old = new->is_taken ? NULL : most_like(&m->old, &olds, new, false);
        if (old && most_like(&m->new, &news, old, true) == new) {
            pair_seen(m, old, new);
        }
    }
}

void tk_match_seen(tk_patch *patch) {
    static const uint8_t passes[] = {BY_ID | BY_ROUTINE | ONLY_TAGGED, BY_ID | BY_SAMPLES,
                                     BY_TEXT | BY_SAMPLES | BY_ROUTINE, BY_ID,
                                     BY_TEXT | BY_SAMPLES};
    seen_matcher m = {patch, list_seen(patch->job, &patch->from),
                      list_seen(patch->job, &patch->to)};
    if (m.old.count && m.new.count) {
        for (size_t i = 0; i < sizeof passes; i++) {
            match_equal_seen(&m, passes[i]);
        }
        match_edited_seen(&m);
    }
}
