/* Finds where a removed statement would stand among the new ones: just after what came before it,
 * so that whatever took its place runs. */
#include "alignment.h"

static bool statement_holds(const tk_sym_routine *routine, uint32_t block, uint32_t statement) {
    while (statement != TK_NO_INDEX && statement > block) {
        statement = routine->statements[statement].parent;
    }
    return statement == block;
}

/* The matched statement that came last before it. Inside a block that has moved, none is in order,
 * so there any match will do. */
static uint32_t statement_before(const tk_alignment *alignment, uint32_t removed) {
    uint32_t block = removed;
    while (block != TK_NO_INDEX && alignment->forward[block] == TK_NO_INDEX) {
        block = alignment->from->statements[block].parent;
    }
    bool moved = block != TK_NO_INDEX && !(alignment->flags[block] & TK_MATCH_IN_ORDER);
    return moved ? alignment->matched_before[removed] : alignment->ordered_before[removed];
}

/* If `before` lay in blocks that had ended by then, the outermost of those that has a match. */
static uint32_t outermost_ended(const tk_alignment *alignment, uint32_t before, uint32_t removed) {
    const tk_sym_routine *from = alignment->from;
    for (uint32_t block = from->statements[before].parent;
         block != TK_NO_INDEX && !statement_holds(from, block, removed);
         block = from->statements[block].parent) {
        before = alignment->forward[block] == TK_NO_INDEX ? before : block;
    }
    return before;
}

/* Leaves any new blocks that were put round the statement before, but not round the one after.
 * Control never goes from one arm to the next, so an arm stands for its whole `if`. */
static uint32_t leave_new_blocks(const tk_alignment *alignment, uint32_t before, uint32_t removed) {
    const tk_sym_routine *to = alignment->to;
    uint32_t after = alignment->ordered_after[removed];
    after = after == TK_NO_INDEX ? after : alignment->forward[after];
    for (uint32_t block = to->statements[before].parent; block != TK_NO_INDEX;
         block = to->statements[block].parent) {
        bool is_new =
            alignment->backward[block] == TK_NO_INDEX && !statement_holds(to, block, after);
        if (!is_new && to->statements[before].kind != TK_STATEMENT_ARM) {
            break;
        }
        before = block;
    }
    return before;
}

/* Statements that came before it may have changed places, and none of them must run twice. */
static uint32_t pass_reordered(const tk_alignment *alignment, uint32_t before, uint32_t removed) {
    const tk_sym_statement *statements = alignment->to->statements;
    uint32_t next = statements[before].next;
    for (int seen = 0; next != TK_NO_INDEX && seen < TK_ALIGNMENT_WINDOW; seen++) {
        uint32_t old = alignment->backward[next];
        if (old != TK_NO_INDEX) {
            if (old > removed || statement_holds(alignment->from, old, removed)) {
                break;
            }
            before = next;
        }
        next = statements[next].next;
    }
    return before;
}

tk_resume_point tk_place_of_removed(const tk_alignment *alignment, uint32_t statement) {
    const tk_sym_statement *statements = alignment->to->statements;
    uint32_t before = statement_before(alignment, statement);
    if (before == TK_NO_INDEX) {
        return (tk_resume_point){0, TK_NO_INDEX};
    }
    uint32_t match = alignment->forward[before];
    if (statement_holds(alignment->from, before, statement)) {
        bool has_body = statements[match].kind != TK_STATEMENT_CONDITIONAL;
        return (tk_resume_point){has_body ? statements[match].body : statements[match].end, match};
    }
    match = alignment->forward[outermost_ended(alignment, before, statement)];
    match = pass_reordered(alignment, leave_new_blocks(alignment, match, statement), statement);
    return (tk_resume_point){statements[match].end, match};
}
