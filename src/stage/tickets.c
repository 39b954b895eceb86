/* Finds a stage action by its ticket. The actions form a digital search tree: each bit of a ticket
 * in turn picks a branch, so the tree needs no balancing and no memory of its own. */
#include "stage_state.h"

static tk_stage_action *action_in(const tk_world *world, const tk_ref *place) {
    return *place ? tk_at(world, *place) : NULL;
}

/* The ref that holds the ticket's action, or else the empty one where it belongs. */
static tk_ref *place_of_ticket(const tk_world *world, uint32_t ticket) {
    tk_ref *place = &tk_stage_of(world)->ticket_tree;
    for (uint32_t bits = ticket; *place && action_in(world, place)->base.ticket != ticket;
         bits >>= 1) {
        place = &action_in(world, place)->branches[bits & 1];
    }
    return place;
}

tk_stage_action *tk_find_stage_action(const tk_world *world, uint32_t ticket) {
    return tk_stage_of(world) ? action_in(world, place_of_ticket(world, ticket)) : NULL;
}

void tk_file_ticket(tk_world *world, tk_stage_action *action) {
    tk_ref *place = place_of_ticket(world, action->base.ticket);
    if (!*place) { /* otherwise the tickets have wrapped round, and the older action keeps it */
        *place = tk_ref_of(world, action);
    }
}

/* Any leaf below the action can take its place. */
void tk_unfile_ticket(tk_world *world, tk_stage_action *action) {
    tk_ref *place = place_of_ticket(world, action->base.ticket);
    if (action_in(world, place) != action) {
        return;
    }
    tk_ref *last = place;
    tk_stage_action *leaf = action;
    while (leaf->branches[0] || leaf->branches[1]) {
        last = &leaf->branches[!leaf->branches[0]];
        leaf = action_in(world, last);
    }
    *last = 0;
    if (leaf != action) {
        leaf->branches[0] = action->branches[0];
        leaf->branches[1] = action->branches[1];
        *place = tk_ref_of(world, leaf);
    }
}
