/* A scene's list of walkboxes, which is sorted by number: finding and freeing them. */
#include "core/state/heap.h"
#include "stage_state.h"

tk_walkbox *tk_walkbox_from(const tk_world *world, tk_list walkboxes, int32_t number) {
    TK_EACH_LINK (link, world, walkboxes) {
        if (tk_walkbox_of_link(link)->number >= number) {
            return tk_walkbox_of_link(link);
        }
    }
    return NULL;
}

tk_walkbox *tk_find_walkbox(const tk_world *world, tk_list walkboxes, int32_t number) {
    tk_walkbox *box = tk_walkbox_from(world, walkboxes, number);
    return box && box->number == number ? box : NULL;
}

const tk_walkbox *tk_walkbox_under(const tk_world *world, tk_list walkboxes, tk_subpixel point) {
    TK_EACH_LINK (link, world, walkboxes) {
        if (tk_walkbox_contains(tk_walkbox_of_link(link), point)) {
            return tk_walkbox_of_link(link);
        }
    }
    return NULL;
}

void tk_free_walkbox(tk_world *world, tk_walkbox *box) {
    tk_list_remove(world, &box->link);
    tk_heap_give(world, box);
}

void tk_free_walkboxes(tk_world *world, tk_list *walkboxes) {
    while (*walkboxes) {
        tk_free_walkbox(world, tk_walkbox_of_link(tk_at(world, *walkboxes)));
    }
}
