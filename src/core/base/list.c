#include "list.h"

void tk_ring_move_all(tk_world *world, tk_ring *from, tk_ring *to) {
    while (*from) {
        tk_link *link = tk_at(world, *from);
        tk_ring_remove(world, link);
        tk_ring_append(world, to, link);
    }
}
