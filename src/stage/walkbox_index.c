/* Finds the walkboxes near a point, and follows lines of sight through them. */
#include "walkbox_index.h"

#include "core/state/rules.h"

#define LONG_SIGHT 4 /* boxes passed through */

static tk_walkbox_index sized_index(const tk_world *world, tk_list walkboxes) {
    tk_walkbox_index index = {.world = world};
    TK_EACH_LINK (link, world, walkboxes) {
        index.count++;
    }
    index.words = (uint16_t)((index.count + 31) / 32);
    index.bands = (uint16_t)(index.count / 4 < TK_MAX_BANDS ? index.count / 4 + 1 : TK_MAX_BANDS);
    return index;
}

size_t tk_walkbox_index_size(const tk_world *world, tk_list walkboxes) {
    tk_walkbox_index index = sized_index(world, walkboxes);
    return 2 * (index.count + (size_t)index.bands * index.words) * sizeof(uint32_t);
}

static uint32_t *band_at(const tk_walkbox_index *index, size_t axis, int32_t coordinate) {
    size_t band = 0;
    for (size_t step = TK_MAX_BANDS / 2; step; step /= 2) {
        bool past = band + step < index->bands && index->starts[axis][band + step] <= coordinate;
        band += past ? step : 0;
    }
    return index->bits + (axis * index->bands + band) * index->words;
}

static int32_t along_axis(tk_corner corner, size_t axis) {
    return axis ? corner.y : corner.x;
}

static void index_axis(tk_walkbox_index *index, size_t axis) {
    int32_t *sorted = (int32_t *)index->notes;
    for (size_t i = 0; i < index->count; i++) {
        int32_t low = along_axis(tk_indexed_box(index, i)->low, axis);
        size_t place = i;
        for (; place && sorted[place - 1] > low; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = low;
    }
    for (size_t band = 0; band < index->bands; band++) {
        index->starts[axis][band] = (int16_t)sorted[band * index->count / index->bands];
    }
    for (size_t i = 0; i < index->count; i++) {
        const tk_walkbox *box = tk_indexed_box(index, i);
        const uint32_t *last = band_at(index, axis, along_axis(box->high, axis) + 1);
        for (uint32_t *band = band_at(index, axis, along_axis(box->low, axis) - 1); band <= last;
             band += index->words) {
            band[i / 32] |= (uint32_t)1 << i % 32;
        }
    }
}

void tk_walkbox_index_build(tk_walkbox_index *index, const tk_world *world, tk_list walkboxes,
                            uint32_t *memory) {
    TK_ASSERT(walkboxes);
    *index = sized_index(world, walkboxes);
    tk_fill(memory, 0, tk_walkbox_index_size(world, walkboxes));
    index->boxes = memory;
    index->notes = index->boxes + index->count;
    index->bits = index->notes + index->count;
    TK_EACH_LINK (link, world, walkboxes) {
        *memory++ = tk_ref_of(world, tk_walkbox_of_link(link));
    }
    index_axis(index, 0);
    index_axis(index, 1);
}

static bool bounds_near(const tk_walkbox *box, tk_spot spot) {
    return spot.x >= box->low.x - 1 && spot.x <= box->high.x + 1 && spot.y >= box->low.y - 1 &&
           spot.y <= box->high.y + 1;
}

tk_box_cursor tk_boxes_near(const tk_walkbox_index *index, tk_subpixel point) {
    tk_spot spot = tk_spot_of(point);
    return (tk_box_cursor){
        .spot = spot, .column = band_at(index, 0, spot.x), .row = band_at(index, 1, spot.y)};
}

const tk_walkbox *tk_next_box(tk_walkbox_index *index, tk_box_cursor *cursor) {
    for (;;) {
        for (; !cursor->bits; cursor->word++) {
            if (cursor->word == index->words) {
                return NULL;
            }
            cursor->bits = cursor->column[cursor->word] & cursor->row[cursor->word];
        }
        cursor->at = (cursor->word - 1) * 32 + tk_lowest_bit(cursor->bits);
        cursor->bits &= cursor->bits - 1;
        index->work++;
        if (bounds_near(tk_indexed_box(index, cursor->at), cursor->spot)) {
            return tk_indexed_box(index, cursor->at);
        }
    }
}

/* A line is followed from box to box, each time choosing the box that covers it furthest. */
typedef struct sight_line {
    tk_subpixel a, b;
    int32_t reached, furthest;
    const tk_walkbox *carrier; /* the box that reaches furthest */
} sight_line;

static tk_subpixel sight_point(const sight_line *line, int32_t part) {
    return part ? tk_subpixel_between(line->a, line->b, (uint32_t)part, TK_WHOLE_LINE) : line->a;
}

static void extend_sight(sight_line *line, const tk_walkbox *box) {
    tk_interval interval = tk_walkbox_clip(box, line->a, line->b);
    if (interval.from <= line->reached && interval.to > line->furthest) {
        line->furthest = interval.to;
        line->carrier = box;
    }
}

bool tk_line_is_walkable(const tk_world *world, tk_list walkboxes, tk_subpixel a, tk_subpixel b) {
    for (sight_line line = {.a = a, .b = b}; walkboxes && line.reached < TK_WHOLE_LINE;
         line.reached = line.furthest) {
        tk_spot here = tk_spot_of(sight_point(&line, line.reached));
        TK_EACH_LINK (link, world, walkboxes) {
            if (bounds_near(tk_walkbox_of_link(link), here)) {
                extend_sight(&line, tk_walkbox_of_link(link));
            }
        }
        if (line.furthest == line.reached) {
            return false;
        }
    }
    return true;
}

/* How far `to` is from the line's start, in the line's direction along its longer axis. */
static int32_t progress_to(const sight_line *line, tk_subpixel to) {
    int32_t dx = line->b.x - line->a.x;
    int32_t dy = line->b.y - line->a.y;
    if (tk_abs(dx) >= tk_abs(dy)) {
        return dx < 0 ? line->a.x - to.x : to.x - line->a.x;
    }
    return dy < 0 ? line->a.y - to.y : to.y - line->a.y;
}

/* One wall tends to block many lines, so one point beside the last hole is tried first. */
static bool is_blocked_at_hole(tk_walkbox_index *index, const sight_line *line) {
    int32_t part = progress_to(line, index->hole);
    int32_t whole = progress_to(line, line->b);
    if (!index->has_hole || part <= 0 || part >= whole) {
        return false;
    }
    tk_subpixel point = tk_subpixel_between(line->a, line->b, (uint32_t)part, (uint32_t)whole);
    tk_box_cursor cursor = tk_boxes_near(index, point);
    const tk_walkbox *box = tk_next_box(index, &cursor);
    while (box && !tk_walkbox_contains(box, point)) {
        box = tk_next_box(index, &cursor);
    }
    return !box;
}

static void remember_hole(tk_walkbox_index *index, const sight_line *line) {
    int32_t half_pixel = TK_WHOLE_LINE / (progress_to(line, line->b) / (TK_SUBPIXELS / 2) + 1);
    index->hole = sight_point(line, line->reached + half_pixel);
    index->has_hole = tk_has_rule(index->world, TK_RULE_TAUT_ROUTES);
}

bool tk_in_sight(tk_walkbox_index *index, tk_subpixel a, tk_subpixel b) {
    sight_line line = {.a = a, .b = b};
    for (size_t passed = 0; line.reached < TK_WHOLE_LINE; passed++, line.reached = line.furthest) {
        if (passed == 1 && is_blocked_at_hole(index, &line)) {
            return false;
        }
        tk_box_cursor cursor = tk_boxes_near(index, sight_point(&line, line.reached));
        const tk_walkbox *left = line.carrier;
        for (const tk_walkbox *box;
             line.furthest < TK_WHOLE_LINE && (box = tk_next_box(index, &cursor)) != NULL;) {
            if (box != left) {
                extend_sight(&line, box);
            }
        }
        if (line.furthest == line.reached) {
            if (passed >= LONG_SIGHT) {
                remember_hole(index, &line);
            }
            return false;
        }
    }
    return true;
}
