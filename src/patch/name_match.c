/* Matching by name. A `was` may name something that the new script also has, as when two names are
 * swapped. So a rename is followed first, unless the old script had already made it. */
#include "name_match.h"

#include "hash_map.h"

/* The old things by their present names. */
typedef struct name_index {
    tk_named_list list;
    tk_hash_map first; /* a name's hash, to the first place with that hash, plus one */
    uint32_t *next;    /* the next place with the same hash, plus one */
    bool *taken;
} name_index;

bool tk_same_name(const char *a, const char *b) {
    while (*a && tk_ascii_lower(*a) == tk_ascii_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

uint32_t tk_hash_of_name(const char *name) {
    uint32_t hash = 0;
    while (*name) {
        hash = (hash << 5) + hash + (uint8_t)tk_ascii_lower(*name++);
    }
    return hash;
}

static const tk_sym_names *names_at(const tk_named_list *list, uint32_t place) {
    size_t index = list->picks ? list->picks[place] : place;
    return (const tk_sym_names *)(const void *)((const char *)list->items + index * list->stride);
}

static bool is_matchable(const tk_sym_names *names) {
    return (uint8_t)tk_present_name(names)[0] > ' ';
}

static void index_names(name_index *index) {
    tk_map_reserve(&index->first, index->list.count);
    for (uint32_t place = index->list.count; place-- > 0;) {
        const tk_sym_names *names = names_at(&index->list, place);
        if (is_matchable(names)) {
            uint32_t hash = tk_hash_of_name(names->texts[0]);
            index->next[place] = tk_map_get(&index->first, hash);
            tk_map_put(&index->first, hash, place + 1);
        }
    }
}

static bool was_called(const tk_sym_names *names, const char *name) {
    for (uint32_t i = 1; i < names->count; i++) {
        if (tk_same_name(names->texts[i], name)) {
            return true;
        }
    }
    return false;
}

/* Takes the first old thing with this name that is free and, if `earlier` is set, says `was` that.
 */
static uint32_t take_named(name_index *index, const char *name, const char *earlier) {
    for (uint32_t at = tk_map_get(&index->first, tk_hash_of_name(name)); at;
         at = index->next[at - 1]) {
        const tk_sym_names *names = names_at(&index->list, at - 1);
        if (!index->taken[at - 1] && tk_same_name(names->texts[0], name) &&
            (!earlier || was_called(names, earlier))) {
            index->taken[at - 1] = true;
            return at - 1;
        }
    }
    return TK_NO_INDEX;
}

/* With `by_history`, an old thing counts only if its own `was` agrees with the new one's. */
static uint32_t take_source(name_index *index, const tk_sym_names *names, bool by_history) {
    uint32_t source = TK_NO_INDEX;
    for (uint32_t i = 0; i < names->count && source == TK_NO_INDEX; i++) {
        bool has_earlier = by_history && i + 1 < names->count;
        source = take_named(index, names->texts[i], has_earlier ? names->texts[i + 1] : NULL);
    }
    return source;
}

uint32_t *tk_match_names(tk_patch_job *job, tk_named_list from, tk_named_list to,
                         tk_lifetime lifetime) {
    uint32_t *sources = tk_job_indexes(job, to.count, lifetime);
    tk_job_mark mark = tk_job_mark_now(job);
    name_index index = {.list = from, .first = {.job = job, .lifetime = TK_FOR_NOW}};
    index.next = TK_JOB_ARRAY(job, uint32_t, from.count, TK_FOR_NOW);
    index.taken = TK_JOB_ARRAY(job, bool, from.count, TK_FOR_NOW);
    if (!index.taken) {
        return NULL;
    }
    index_names(&index);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t place = 0; place < to.count; place++) {
            const tk_sym_names *names = names_at(&to, place);
            if (is_matchable(names) && sources[place] == TK_NO_INDEX &&
                (pass || names->count > 1)) {
                sources[place] = take_source(&index, names, pass == 0);
            }
        }
    }
    tk_job_rewind(job, mark);
    return tk_job_ok(job) ? sources : NULL;
}
