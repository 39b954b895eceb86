/* The strongest evidence is used first:
 *
 *   1. marks;
 *   2. statements that stand once in each version, wherever they have moved;
 *   3. equal neighbours of those, and the blocks around them;
 *   4. in each gap between the matches that keep their order: changed statements by likeness, then
 *      equal ones by order, then wait for wait if both versions have as many;
 *   5. the last copy of a statement that is left over in both versions.
 *
 * Each step looks at each statement a bounded number of times. */
#include "alignment.h"

#include "hash_map.h"

/* Likeness runs from 0 to this. Half of it means that a match is more than chance. */
#define FULL_LIKENESS 64

/* Equal statements, in either version, form one class. */
typedef struct twin_class {
    uint32_t old_count, new_count;
    uint32_t cursor; /* a new statement of the class; it only moves forward */
} twin_class;

typedef struct aligner {
    tk_patch_job *job;
    tk_alignment *result;
    const tk_sym_statement *old, *new;
    uint32_t old_count, new_count;
    twin_class *classes;
    uint32_t *old_class, *new_class;
    uint32_t *next_twin; /* for each new statement */
} aligner;

/* Statements that lie between two matches which keep their order. */
typedef struct statement_gap {
    uint32_t old_start, old_end, new_start, new_end;
} statement_gap;

static bool old_is_free(const aligner *a, uint32_t i) {
    return i != TK_NO_INDEX && a->result->forward[i] == TK_NO_INDEX;
}

static bool new_is_free(const aligner *a, uint32_t j) {
    return j != TK_NO_INDEX && a->result->backward[j] == TK_NO_INDEX;
}

/* Two marks that are equal have been matched already, so these differ. */
static bool can_match(const aligner *a, uint32_t i, uint32_t j) {
    return old_is_free(a, i) && new_is_free(a, j) && !(a->old[i].has_mark && a->new[j].has_mark);
}

static void match_statements(const aligner *a, uint32_t i, uint32_t j) {
    a->result->forward[i] = j;
    a->result->backward[j] = i;
    a->result->flags[i] = a->old_class[i] == a->new_class[j] ? TK_MATCH_SAME : 0;
}

static void match_if_equal(const aligner *a, uint32_t i, uint32_t j) {
    if (can_match(a, i, j) && a->old_class[i] == a->new_class[j]) {
        match_statements(a, i, j);
    }
}

/* `words` is the same under any rename, and makes a chance match of hashes rarer. */
static uint32_t statement_key(const tk_sym_statement *statement, uint32_t hash) {
    return tk_hash_mix(hash, statement->words);
}

/* A statement is known by its oldest names. If the two versions disagree on what those are, as when
 * a `was` has been dropped, its present names are tried too. */
static void classify_statements(aligner *a) {
    tk_hash_map by_former = {.job = a->job, .lifetime = TK_FOR_NOW};
    tk_hash_map by_present = by_former;
    uint32_t classes = 1; /* class 0 holds the old statements that have no new twin */
    tk_map_reserve(&by_former, a->new_count);
    for (uint32_t j = a->new_count; j-- > 0;) {
        const tk_sym_statement *statement = &a->new[j];
        uint32_t id = tk_map_get(&by_former, statement_key(statement, statement->former));
        id = id ? id : classes++;
        tk_map_put(&by_former, statement_key(statement, statement->former), id);
        if (statement->hash != statement->former) {
            tk_map_put(&by_present, statement_key(statement, statement->hash), id);
        }
        a->new_class[j] = id;
        a->next_twin[j] = a->classes[id].new_count++ ? a->classes[id].cursor : TK_NO_INDEX;
        a->classes[id].cursor = j;
    }
    for (uint32_t i = 0; i < a->old_count; i++) {
        const tk_sym_statement *statement = &a->old[i];
        uint32_t id = tk_map_get(&by_former, statement_key(statement, statement->former));
        id = id ? id : tk_map_get(&by_former, statement_key(statement, statement->hash));
        id = id ? id : tk_map_get(&by_present, statement_key(statement, statement->hash));
        a->old_class[i] = id;
        a->classes[id].old_count++;
    }
}

static void match_marks(const aligner *a) {
    tk_hash_map marked = {.job = a->job, .lifetime = TK_FOR_NOW};
    tk_hash_map copies = marked;
    for (uint32_t j = 0; j < a->new_count; j++) {
        if (a->new[j].has_mark) {
            tk_map_put(&marked, a->new[j].mark, j + 1);
        }
    }
    for (uint32_t i = 0; i < a->old_count; i++) {
        const tk_sym_statement *statement = &a->old[i];
        uint32_t copy = tk_map_get(&copies, statement->hash) + 1;
        tk_map_put(&copies, statement->hash, copy);
        a->result->marks[i] =
            statement->has_mark ? statement->mark : tk_hash_mix(statement->hash, copy);
        uint32_t j = tk_map_get(&marked, a->result->marks[i]) - 1;
        if (new_is_free(a, j)) {
            match_statements(a, i, j);
            a->result->flags[i] |= TK_MATCH_SURE;
        }
    }
}

static void match_unique(const aligner *a) {
    for (uint32_t i = 0; i < a->old_count; i++) {
        const twin_class *twins = &a->classes[a->old_class[i]];
        if (twins->old_count == 1 && twins->new_count == 1) {
            match_if_equal(a, i, twins->cursor);
        }
    }
}

static uint32_t first_child_of(const tk_sym_statement *statements, uint32_t count, uint32_t index) {
    return index + 1 < count && statements[index + 1].parent == index ? index + 1 : TK_NO_INDEX;
}

/* A block that holds a match is the same block, even if its own line has changed. */
static void match_parents(const aligner *a, bool only_equal) {
    for (uint32_t i = a->old_count; i-- > 0;) {
        uint32_t j = a->result->forward[i];
        uint32_t old_parent = a->old[i].parent;
        uint32_t new_parent = j == TK_NO_INDEX ? j : a->new[j].parent;
        if (only_equal) {
            match_if_equal(a, old_parent, new_parent);
        } else if (can_match(a, old_parent, new_parent) &&
                   a->old[old_parent].kind == a->new[new_parent].kind) {
            match_statements(a, old_parent, new_parent);
        }
    }
}

/* Forward first, so that between two equal guesses a task keeps what came before it. */
static void match_neighbours(const aligner *a) {
    if (!a->old_count || !a->new_count) {
        return;
    }
    match_if_equal(a, 0, 0);
    for (uint32_t i = 0; i < a->old_count; i++) {
        uint32_t j = a->result->forward[i];
        if (j != TK_NO_INDEX) {
            match_if_equal(a, first_child_of(a->old, a->old_count, i),
                           first_child_of(a->new, a->new_count, j));
            match_if_equal(a, a->old[i].next, a->new[j].next);
        }
    }
    match_if_equal(a, a->result->from->last_top_level, a->result->to->last_top_level);
    for (uint32_t i = a->old_count; i-- > 0;) {
        /* Last children come after their parents, so a chain of them is followed here. */
        for (uint32_t k = i; k != TK_NO_INDEX && !old_is_free(a, k);) {
            uint32_t j = a->result->forward[k];
            uint32_t child = a->old[k].last_child;
            match_if_equal(a, a->old[k].previous, a->new[j].previous);
            k = old_is_free(a, child) ? child : TK_NO_INDEX;
            match_if_equal(a, child, a->new[j].last_child);
        }
    }
}

static void spread_matches(const aligner *a) {
    match_parents(a, true);
    match_neighbours(a);
    match_parents(a, false);
    match_neighbours(a);
}

/* Flags the longest run of matches that ascend in both versions. */
static void find_ordered_matches(const aligner *a) {
    tk_job_mark mark = tk_job_mark_now(a->job);
    const uint32_t *forward = a->result->forward;
    uint32_t *ends = tk_job_indexes(a->job, a->old_count, TK_FOR_NOW); /* of the runs, by length */
    uint32_t *before = tk_job_indexes(a->job, a->old_count, TK_FOR_NOW);
    uint32_t longest = 0;
    for (uint32_t i = 0; before && i < a->old_count; i++) {
        a->result->flags[i] &= (uint8_t)~TK_MATCH_IN_ORDER;
        if (forward[i] == TK_NO_INDEX) {
            continue;
        }
        uint32_t low = longest && forward[ends[longest - 1]] < forward[i] ? longest : 0;
        for (uint32_t high = longest; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (forward[ends[middle]] < forward[i]) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        before[i] = low ? ends[low - 1] : TK_NO_INDEX;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = longest ? ends[longest - 1] : TK_NO_INDEX; i != TK_NO_INDEX; i = before[i]) {
        a->result->flags[i] |= TK_MATCH_IN_ORDER;
    }
    tk_job_rewind(a->job, mark);
}

static void match_in_gaps(const aligner *a, void (*match)(const aligner *a, statement_gap gap)) {
    statement_gap gap = {0};
    find_ordered_matches(a);
    for (uint32_t i = 0; i <= a->old_count; i++) {
        if (i == a->old_count || (a->result->flags[i] & TK_MATCH_IN_ORDER)) {
            gap.old_end = i;
            gap.new_end = i < a->old_count ? a->result->forward[i] : a->new_count;
            if (gap.old_start < gap.old_end && gap.new_start < gap.new_end) {
                match(a, gap);
            }
            gap.old_start = gap.old_end + 1;
            gap.new_start = gap.new_end + 1;
        }
    }
    spread_matches(a);
}

static uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

/* The first free statement that waits, from `start` on, or `end`. */
static uint32_t next_free_wait(const tk_sym_statement *statements, const uint32_t *matches,
                               uint32_t start, uint32_t end) {
    while (start < end &&
           (matches[start] != TK_NO_INDEX || statements[start].first_wait == TK_NO_INDEX)) {
        start++;
    }
    return start;
}

/* Moves both starts to their next free waits. False if either version has no more. */
static bool find_free_waits(const aligner *a, statement_gap *gap) {
    gap->old_start = next_free_wait(a->old, a->result->forward, gap->old_start, gap->old_end);
    gap->new_start = next_free_wait(a->new, a->result->backward, gap->new_start, gap->new_end);
    return gap->old_start < gap->old_end && gap->new_start < gap->new_end;
}

static bool has_as_many_waits(const aligner *a, statement_gap gap) {
    while (find_free_waits(a, &gap)) {
        gap.old_start++;
        gap.new_start++;
    }
    return gap.old_start == gap.old_end && gap.new_start == gap.new_end;
}

typedef struct edit_search {
    bool only_novel;      /* a statement that has a twin in the other version is kept for it */
    uint32_t least_words; /* fewer in common count as none */
} edit_search;

/* The share of their words that two statements have in common. */
static uint32_t likeness_of(const aligner *a, uint32_t i, uint32_t j, edit_search search) {
    uint32_t all = count_bits(a->old[i].words | a->new[j].words);
    uint32_t shared = count_bits(a->old[i].words & a->new[j].words);
    return shared < search.least_words ? 0 : all ? shared * FULL_LIKENESS / all : FULL_LIKENESS;
}

static bool could_be_edit(const aligner *a, uint32_t i, uint32_t j, edit_search search) {
    return can_match(a, i, j) && a->old[i].shape == a->new[j].shape &&
           a->old[i].kind == a->new[j].kind &&
           (!search.only_novel || (!a->old_class[i] && !a->classes[a->new_class[j]].old_count));
}

static bool has_better_claim(const aligner *a, statement_gap gap, uint32_t j, uint32_t likeness,
                             edit_search search) {
    uint32_t end = gap.old_start + TK_ALIGNMENT_WINDOW;
    for (uint32_t i = gap.old_start + 1; i < gap.old_end && i < end; i++) {
        if (could_be_edit(a, i, j, search) && likeness_of(a, i, j, search) > likeness &&
            likeness_of(a, i, j, search) >= FULL_LIKENESS / 2) {
            return true;
        }
    }
    return false;
}

/* The earliest candidate wins unless a later one is really alike, so that a doubt skips nothing.
 * Where both versions have as many waits, their order outweighs a word or two, which may share a
 * bit by chance. */
static void match_edits(const aligner *a, statement_gap gap, bool only_novel) {
    edit_search search = {only_novel, has_as_many_waits(a, gap) ? 3 : 0};
    for (; gap.old_start < gap.old_end; gap.old_start++) {
        uint32_t i = gap.old_start;
        uint32_t best = TK_NO_INDEX;
        uint32_t best_likeness = 0;
        uint32_t end = old_is_free(a, i) ? gap.new_start + TK_ALIGNMENT_WINDOW : 0;
        for (uint32_t j = gap.new_start; j < gap.new_end && j < end; j++) {
            if (could_be_edit(a, i, j, search)) {
                uint32_t likeness = likeness_of(a, i, j, search);
                if (best == TK_NO_INDEX ||
                    (likeness > best_likeness && likeness >= FULL_LIKENESS / 2)) {
                    best = j;
                    best_likeness = likeness;
                }
            }
        }
        if (best != TK_NO_INDEX && !has_better_claim(a, gap, best, best_likeness, search)) {
            match_statements(a, i, best);
            gap.new_start = best + 1;
        }
    }
}

static void match_novel_edits(const aligner *a, statement_gap gap) {
    match_edits(a, gap, true);
}

static void match_any_edits(const aligner *a, statement_gap gap) {
    match_edits(a, gap, false);
}

static void match_twins_in_order(const aligner *a, statement_gap gap) {
    for (uint32_t i = gap.old_start; i < gap.old_end; i++) {
        twin_class *twins = &a->classes[a->old_class[i]];
        if (!a->old_class[i] || !old_is_free(a, i)) {
            continue;
        }
        while (twins->cursor < gap.new_end &&
               (twins->cursor < gap.new_start || !new_is_free(a, twins->cursor))) {
            twins->cursor = a->next_twin[twins->cursor];
        }
        if (twins->cursor < gap.new_end) {
            match_if_equal(a, i, twins->cursor);
        }
    }
}

static void match_waits_in_order(const aligner *a, statement_gap gap) {
    if (!has_as_many_waits(a, gap)) {
        return;
    }
    for (; find_free_waits(a, &gap); gap.old_start++, gap.new_start++) {
        if (can_match(a, gap.old_start, gap.new_start)) {
            match_statements(a, gap.old_start, gap.new_start);
        }
    }
}

/* Counts each class anew, with only its free statements. */
static void count_leftovers(const aligner *a) {
    tk_fill(a->classes, 0, (a->new_count + (size_t)1) * sizeof *a->classes);
    for (uint32_t i = 0; i < a->old_count; i++) {
        a->classes[a->old_class[i]].old_count += old_is_free(a, i);
    }
    for (uint32_t j = 0; j < a->new_count; j++) {
        if (new_is_free(a, j)) {
            a->classes[a->new_class[j]].new_count++;
            a->classes[a->new_class[j]].cursor = j;
        }
    }
}

static bool has_spare_twin(const aligner *a, uint32_t i) {
    const twin_class *left = &a->classes[a->old_class[i]];
    return left->old_count + left->new_count > 0;
}

/* A neighbour with a spare twin may have been copied along with the statement, so it is no proof.
 */
static bool neighbour_vouches(const aligner *a, uint32_t old_neighbour, uint32_t new_neighbour) {
    if (old_neighbour == TK_NO_INDEX || new_neighbour == TK_NO_INDEX) {
        return old_neighbour == new_neighbour;
    }
    return a->result->forward[old_neighbour] == new_neighbour &&
           !(a->old_class[old_neighbour] && has_spare_twin(a, old_neighbour));
}

static bool parent_vouches(const aligner *a, uint32_t old_parent, uint32_t new_parent) {
    return old_parent == TK_NO_INDEX ? new_parent == TK_NO_INDEX
                                     : a->result->forward[old_parent] == new_parent &&
                                           (a->result->flags[old_parent] & TK_MATCH_SURE);
}

/* A match is in doubt if it has moved, or if it has a spare twin and its surroundings do not tell
 * the two apart. */
static void flag_sure_matches(const aligner *a) {
    tk_alignment *result = a->result;
    for (uint32_t i = 0; i < a->old_count; i++) {
        uint32_t j = result->forward[i];
        if ((result->flags[i] & TK_MATCH_IN_ORDER) &&
            (!has_spare_twin(a, i) ||
             (neighbour_vouches(a, a->old[i].previous, a->new[j].previous) &&
              neighbour_vouches(a, a->old[i].next, a->new[j].next) &&
              parent_vouches(a, a->old[i].parent, a->new[j].parent)))) {
            result->flags[i] |= TK_MATCH_SURE;
        }
    }
}

static void index_nearest_matches(tk_alignment *result) {
    uint32_t count = result->from->statement_count;
    for (uint32_t i = 1; i < count; i++) {
        bool ordered = (result->flags[i - 1] & TK_MATCH_IN_ORDER) != 0;
        result->matched_before[i] =
            result->forward[i - 1] != TK_NO_INDEX ? i - 1 : result->matched_before[i - 1];
        result->ordered_before[i] = ordered ? i - 1 : result->ordered_before[i - 1];
    }
    for (uint32_t i = count; i-- > 1;) {
        bool ordered = (result->flags[i] & TK_MATCH_IN_ORDER) != 0;
        result->ordered_after[i - 1] = ordered ? i : result->ordered_after[i];
    }
}

static void match_all_statements(aligner *a) {
    classify_statements(a);
    match_marks(a);
    match_unique(a);
    spread_matches(a);
    match_in_gaps(a, match_novel_edits);
    match_in_gaps(a, match_twins_in_order);
    match_in_gaps(a, match_any_edits);
    match_in_gaps(a, match_waits_in_order);
    count_leftovers(a);
    match_unique(a);
    find_ordered_matches(a);
    flag_sure_matches(a);
    index_nearest_matches(a->result);
}

bool tk_align(tk_patch_job *job, tk_alignment *alignment) {
    aligner a = {.job = job,
                 .result = alignment,
                 .old = alignment->from->statements,
                 .new = alignment->to->statements,
                 .old_count = alignment->from->statement_count,
                 .new_count = alignment->to->statement_count};
    alignment->forward = tk_job_indexes(job, a.old_count, TK_FOR_JOB);
    alignment->backward = tk_job_indexes(job, a.new_count, TK_FOR_JOB);
    alignment->flags = TK_JOB_ARRAY(job, uint8_t, a.old_count, TK_FOR_JOB);
    alignment->marks = tk_job_indexes(job, a.old_count, TK_FOR_JOB);
    alignment->matched_before = tk_job_indexes(job, a.old_count, TK_FOR_JOB);
    alignment->ordered_before = tk_job_indexes(job, a.old_count, TK_FOR_JOB);
    alignment->ordered_after = tk_job_indexes(job, a.old_count, TK_FOR_JOB);
    tk_job_mark mark = tk_job_mark_now(job);
    a.classes = TK_JOB_ARRAY(job, twin_class, a.new_count + (size_t)1, TK_FOR_NOW);
    a.old_class = tk_job_indexes(job, a.old_count, TK_FOR_NOW);
    a.new_class = tk_job_indexes(job, a.new_count, TK_FOR_NOW);
    a.next_twin = tk_job_indexes(job, a.new_count, TK_FOR_NOW);
    if (a.next_twin) {
        match_all_statements(&a);
    }
    tk_job_rewind(job, mark);
    return tk_job_ok(job);
}
