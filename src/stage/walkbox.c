/* Sets, removes and queries the walkboxes of the top scene. */
#include "core/state/heap.h"
#include "stage_state.h"

static bool walkboxes_are_full(const tk_world *world) {
    size_t count = 0;
    TK_EACH_LINK (link, world, tk_top_walkboxes(world)) {
        count++;
    }
    return count == TK_MAX_WALKBOXES;
}

static void shape_walkbox(tk_walkbox *box, const tk_spot *corners, size_t count, bool backward) {
    TK_ASSERT(count >= 3 && count <= TK_MAX_WALKBOX_CORNERS);
    box->count = (uint8_t)count;
    box->low = (tk_corner){TK_MAX_SPOT, TK_MAX_SPOT};
    box->high = (tk_corner){-TK_MAX_SPOT, -TK_MAX_SPOT};
    for (size_t i = 0; i < count; i++) {
        tk_spot spot = corners[backward ? count - 1 - i : i];
        box->corners[i] = (tk_corner){(int16_t)spot.x, (int16_t)spot.y};
        box->low.x = (int16_t)(spot.x < box->low.x ? spot.x : box->low.x);
        box->low.y = (int16_t)(spot.y < box->low.y ? spot.y : box->low.y);
        box->high.x = (int16_t)(spot.x > box->high.x ? spot.x : box->high.x);
        box->high.y = (int16_t)(spot.y > box->high.y ? spot.y : box->high.y);
    }
}

static tk_status set_walkbox(tk_world *world, int32_t number, const tk_spot *corners, size_t count,
                             bool backward, const char *call) {
    if (number < 1) {
        return tk_refuse(world, TK_E_BOX_NUMBER, call, (int)number);
    }
    tk_walkbox *old = tk_find_walkbox(world, tk_top_walkboxes(world), number);
    if (!old && walkboxes_are_full(world)) {
        return tk_refuse(world, TK_E_BOXES_FULL, call, TK_MAX_WALKBOXES);
    }
    tk_stage *stage =
        tk_require_stage_with(world, sizeof(tk_walkbox) + count * sizeof(tk_corner), call);
    tk_walkbox *box =
        stage ? tk_heap_require(world, sizeof *box + count * sizeof(tk_corner), call) : NULL;
    if (!box) {
        return TK_ERR_CAPACITY;
    }
    box->number = number;
    shape_walkbox(box, corners, count, backward);

    tk_list *walkboxes = &stage->walkboxes[world->live.scene_depth - 1];
    tk_walkbox *after = tk_walkbox_from(world, *walkboxes, number);
    if (!after) {
        tk_list_append(world, walkboxes, &box->link);
    } else if (&after->link == tk_list_first(world, *walkboxes)) {
        tk_list_prepend(world, walkboxes, &box->link);
    } else {
        tk_list_insert_before(world, &after->link, &box->link);
    }
    if (old) {
        tk_free_walkbox(world, old);
        tk_reroute_walks(world, call);
    }
    return TK_OK;
}

tk_status tk_walkbox_set(tk_world *world, int32_t number, int32_t left, int32_t top, int32_t right,
                         int32_t bottom) {
    static const char call[] = "tk_walkbox_set";
    const tk_spot corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    if (!tk_require_spot(world, corners[0], call) || !tk_require_spot(world, corners[2], call)) {
        return TK_ERR_ARGUMENT;
    }
    if (left > right || top > bottom) {
        return tk_refuse(world, TK_E_BOX_SHAPE, call, (int)number,
                         left > right ? "left is greater than right"
                                      : "top is greater than bottom");
    }
    return set_walkbox(world, number, corners, 4, false, call);
}

tk_status tk_walkbox_set_polygon(tk_world *world, int32_t number, const tk_spot *corners,
                                 size_t count) {
    static const char call[] = "tk_walkbox_set_polygon";
    if (!corners) {
        return tk_refuse(world, TK_E_NULL, call, "corners");
    }
    if (count < 3 || count > TK_MAX_WALKBOX_CORNERS) {
        return tk_refuse(world, TK_E_BOX_CORNERS, call, (int)number, count, TK_MAX_WALKBOX_CORNERS);
    }
    for (size_t i = 0; i < count; i++) {
        if (!tk_require_spot(world, corners[i], call)) {
            return TK_ERR_ARGUMENT;
        }
    }
    int winding = tk_convex_winding(corners, count);
    if (!winding) {
        return tk_refuse(world, TK_E_BOX_SHAPE, call, (int)number,
                         "it must be convex and have an area; split a dented one in two");
    }
    return set_walkbox(world, number, corners, count, winding < 0, call);
}

bool tk_walkbox_remove(tk_world *world, int32_t number) {
    tk_walkbox *box = tk_find_walkbox(world, tk_top_walkboxes(world), number);
    if (box) {
        tk_free_walkbox(world, box);
        tk_reroute_walks(world, "tk_walkbox_remove");
    }
    return box != NULL;
}

void tk_walkboxes_clear(tk_world *world) {
    if (tk_stage_of(world)) {
        tk_free_walkboxes(world, &tk_stage_of(world)->walkboxes[world->live.scene_depth - 1]);
    }
}

int32_t tk_walkbox_at(const tk_world *world, tk_spot spot) {
    TK_EACH_LINK (link, world, tk_top_walkboxes(world)) {
        const tk_walkbox *box = tk_walkbox_of_link(link);
        /* Test the bounds first, since a spot far off the stage would overflow as subpixels. */
        if (spot.x >= box->low.x && spot.x <= box->high.x && spot.y >= box->low.y &&
            spot.y <= box->high.y && tk_walkbox_contains(box, tk_subpixel_of(spot.x, spot.y))) {
            return box->number;
        }
    }
    return 0;
}

int32_t tk_walkbox_next(const tk_world *world, int32_t after) {
    const tk_walkbox *box =
        after < INT32_MAX ? tk_walkbox_from(world, tk_top_walkboxes(world), after + 1) : NULL;
    return box ? box->number : 0;
}

size_t tk_walkbox_corners(const tk_world *world, int32_t number,
                          tk_spot corners[TK_MAX_WALKBOX_CORNERS]) {
    const tk_walkbox *box = tk_find_walkbox(world, tk_top_walkboxes(world), number);
    size_t count = box ? box->count : 0;
    for (size_t i = 0; corners && i < count; i++) {
        corners[i] = (tk_spot){box->corners[i].x, box->corners[i].y};
    }
    return count;
}
