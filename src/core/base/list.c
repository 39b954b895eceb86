/* The list operations that are too large to inline. */
#include "list.h"

void tk_list_move_all(tk_world *world, tk_list *from, tk_list *to) {
    TK_ASSERT(from != to);
    while (*from) {
        tk_link *link = tk_at(world, *from);
        tk_list_remove(world, link);
        tk_list_append(world, to, link);
    }
}
