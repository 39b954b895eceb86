/* Gathers, marks and finds the entities that bullets can hit.
 *
 * The index has a table for each side of a box. Its row for a band of the screen is a set of
 * targets, as bits: for the left side, those that begin in that band or before it. So the targets
 * that meet any box are the AND of four rows. */
#include "bullet_targets.h"

enum { BANDS = 64, SIDES = 4, FEW_TARGETS = 8, FINEST_GRID_SHIFT = 2 };
enum { MANY_BULLETS = 256 }; /* with fewer, a fine grid costs more to fill than it saves */
enum { SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM };

/* The last row is followed by room for one wide store. */
#define GRID_SIZE ((size_t)TK_GRID_SIDE * TK_GRID_SIDE + sizeof(uint64_t))

_Static_assert(sizeof(tk_target) + (TK_BARE_METAL ? 0 : SIDES * BANDS / 8) <=
                       TK_BULLET_TARGET_SIZE &&
                   (TK_BARE_METAL ||
                    TK_IMPACT_CACHE_SIZE + GRID_SIZE + sizeof(uint32_t) * SIDES * BANDS <=
                        TK_BULLET_INDEX_SIZE),
               "raise the sizes in bullet_sizes.h");

TK_INLINE uint8_t *grid_of(const tk_world *world, const tk_bullet_state *layer) {
    return (uint8_t *)layer->scratch + (size_t)world->max_bullets * TK_BULLET_CONTACT_SIZE +
           TK_IMPACT_CACHE_SIZE;
}

TK_INLINE tk_target *targets_of(const tk_world *world, const tk_bullet_state *layer) {
    return (tk_target *)(void *)(grid_of(world, layer) + (TK_BARE_METAL ? 0 : GRID_SIZE));
}

TK_INLINE bool is_indexed(const tk_bullet_state *layer) {
    return !TK_BARE_METAL && layer->targets > FEW_TARGETS;
}

TK_INLINE size_t words_in_row(const tk_bullet_state *layer) {
    return (layer->targets + 31) / 32;
}

TK_INLINE uint32_t *index_row(const tk_world *world, const tk_bullet_state *layer, int side,
                              int32_t pixel) {
    int32_t band =
        (pixel - (side % 2 ? layer->index_top : layer->index_left)) >> layer->index_shift;
    band = band < 0 ? 0 : band < BANDS ? band : BANDS - 1;
    return (uint32_t *)(void *)(targets_of(world, layer) + layer->targets) +
           (size_t)(side * BANDS + band) * words_in_row(layer);
}

TK_INLINE void include_bounds(tk_area *area, const tk_bounds *bounds, int32_t pixels) {
    area->left = bounds->left - pixels < area->left ? bounds->left - pixels : area->left;
    area->top = bounds->top - pixels < area->top ? bounds->top - pixels : area->top;
    area->right = bounds->right + pixels > area->right ? bounds->right + pixels : area->right;
    area->bottom = bounds->bottom + pixels > area->bottom ? bounds->bottom + pixels : area->bottom;
}

/* The least shift by which the area fits so many cells each way. */
static int shift_to_fit(const tk_area *area, int32_t cells, int shift) {
    while (((area->right - area->left) | (area->bottom - area->top)) >> shift >= cells) {
        shift++;
    }
    return shift;
}

static void index_targets(const tk_world *world, tk_bullet_state *layer) {
    const tk_target *targets = targets_of(world, layer);
    tk_area area = {INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    for (uint32_t i = 0; i < layer->targets; i++) {
        include_bounds(&area, &targets[i].bounds, 0);
    }
    layer->index_left = area.left;
    layer->index_top = area.top;
    layer->index_shift = shift_to_fit(&area, BANDS, 0);
    size_t words = words_in_row(layer);
    uint32_t *rows = index_row(world, layer, SIDE_LEFT, area.left);
    tk_fill(rows, 0, sizeof *rows * SIDES * BANDS * words);
    for (uint32_t i = 0; i < layer->targets; i++) {
        tk_bounds bounds = targets[i].bounds;
        index_row(world, layer, SIDE_LEFT, bounds.left)[i / 32] |= 1U << i % 32;
        index_row(world, layer, SIDE_TOP, bounds.top)[i / 32] |= 1U << i % 32;
        index_row(world, layer, SIDE_RIGHT, bounds.right)[i / 32] |= 1U << i % 32;
        index_row(world, layer, SIDE_BOTTOM, bounds.bottom)[i / 32] |= 1U << i % 32;
    }
    size_t table = BANDS * words;
    for (size_t word = 0; word < words; word++) {
        uint32_t sums[SIDES] = {0};
        for (size_t up = word, down = table - words + word; up < table;
             up += words, down -= words) {
            rows[SIDE_LEFT * table + up] = sums[SIDE_LEFT] |= rows[SIDE_LEFT * table + up];
            rows[SIDE_TOP * table + up] = sums[SIDE_TOP] |= rows[SIDE_TOP * table + up];
            rows[SIDE_RIGHT * table + down] = sums[SIDE_RIGHT] |= rows[SIDE_RIGHT * table + down];
            rows[SIDE_BOTTOM * table + down] = sums[SIDE_BOTTOM] |=
                rows[SIDE_BOTTOM * table + down];
        }
    }
}

/* An order can give a bullet a type that no slot has yet. */
static uint16_t kinds_under_fire(const tk_world *world, const tk_bullet_state *layer) {
    uint16_t kinds = 0;
    for (uint32_t number = 1; number <= layer->type_count; number++) {
        const tk_bullet_type_record *type = tk_type_record(world, layer, number);
        kinds |= type->count || layer->order_count ? type->hits : 0;
    }
    return kinds;
}

void tk_gather_targets(const tk_world *world, tk_bullet_state *layer, const tk_broad_phase *broad) {
    tk_target *first = targets_of(world, layer);
    tk_target *end = first;
    uint32_t kinds = kinds_under_fire(world, layer);
    TK_ASSERT(!(kinds & ~(uint32_t)broad->target_kinds));
    for (; kinds; kinds &= kinds - 1) {
        uint32_t index = tk_trailing_zeros(kinds);
        for (const tk_proxy *proxy = broad->of_kind[index]; proxy; proxy = proxy->next) {
            *end++ = (tk_target){proxy->bounds, proxy->entity, (uint16_t)(1U << index)};
        }
    }
    layer->targets = (uint32_t)(end - first);
    if (is_indexed(layer)) {
        index_targets(world, layer);
    }
}

/* For each kind: how near to a target a bullet must end, to have touched it on the way. */
static void find_margins(const tk_world *world, const tk_bullet_state *layer, int32_t *margins) {
    uint32_t ticks = tk_most_ticks(world, layer);
    for (uint32_t number = 1; number <= layer->type_count; number++) {
        const tk_bullet_type_record *type = tk_type_record(world, layer, number);
        int32_t margin =
            tk_reach_of(type, ticks).back + tk_fixed_floor(type->radius + type->graze) + 1;
        for (uint32_t kinds = type->count ? type->hits : 0; kinds; kinds &= kinds - 1) {
            int32_t *most = &margins[tk_trailing_zeros(kinds)];
            *most = margin > *most ? margin : *most;
        }
    }
}

/* Marks eight cells at a time. */
static void mark_cells(uint8_t *grid, const tk_area *cells, uint8_t kinds) {
    static const uint8_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int32_t column = cells->left; column <= cells->right; column += 8) {
        int32_t width = cells->right - column + 1;
        uint64_t marks = 0;
        tk_copy(&marks, ones + (width < 8 ? 8 - width : 0), sizeof marks);
        marks *= kinds;
        for (int32_t row = cells->top; row <= cells->bottom; row++) {
            uint64_t eight = 0;
            uint8_t *at = grid + (ptrdiff_t)row * TK_GRID_SIDE + column;
            tk_copy(&eight, at, sizeof eight);
            eight |= marks;
            tk_copy(at, &eight, sizeof eight);
        }
    }
}

static void fill_grid(const tk_world *world, const tk_bullet_state *layer, const int32_t *margins,
                      tk_scan *scan) {
    const tk_target *targets = targets_of(world, layer);
    const tk_area near = scan->near;
    uint8_t *grid = grid_of(world, layer);
    int32_t side = layer->count < MANY_BULLETS ? TK_GRID_SIDE / 4 : TK_GRID_SIDE;
    int shift = shift_to_fit(&near, side, FINEST_GRID_SHIFT);
    size_t rows = (size_t)((near.bottom - near.top) >> shift) + 1;
    tk_fill(grid, 0, rows * TK_GRID_SIDE + sizeof(uint64_t));
    for (uint32_t i = 0; i < layer->targets; i++) {
        tk_bounds bounds = targets[i].bounds;
        int32_t margin = margins[tk_trailing_zeros(targets[i].kind)];
        tk_area cells = {(bounds.left - margin - near.left) >> shift,
                         (bounds.top - margin - near.top) >> shift,
                         (bounds.right + margin - near.left) >> shift,
                         (bounds.bottom + margin - near.top) >> shift};
        mark_cells(grid, &cells, tk_fold_kinds(targets[i].kind));
    }
    scan->grid = grid;
    scan->shift = shift;
}

void tk_mark_targets(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan) {
    const tk_target *targets = targets_of(world, layer);
    int32_t margins[TK_KINDS] = {0};
    tk_area near = {INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    uint32_t kinds = 0;
    find_margins(world, layer, margins);
    for (uint32_t i = 0; i < layer->targets; i++) {
        include_bounds(&near, &targets[i].bounds, margins[tk_trailing_zeros(targets[i].kind)]);
        kinds |= targets[i].kind;
    }
    scan->near = near;
    scan->kinds = tk_fold_kinds(kinds);
    if (!TK_BARE_METAL && layer->targets > 1) {
        fill_grid(world, layer, margins, scan);
    }
}

TK_INLINE bool swath_meets(const tk_swath *swath, const tk_target *target) {
    return (int)tk_bounds_meet(&swath->bounds, &target->bounds) &
           ((swath->hits & target->kind) != 0);
}

void tk_each_target_in(const tk_world *world, const tk_bullet_state *layer, const tk_swath *swath,
                       tk_target_fn *meet, void *context) {
    const tk_target *targets = targets_of(world, layer);
    if (!is_indexed(layer)) {
        for (uint32_t i = 0; i < layer->targets; i++) {
            if (swath_meets(swath, &targets[i])) {
                meet(context, tk_at(world, targets[i].entity));
            }
        }
        return;
    }
    const uint32_t *left = index_row(world, layer, SIDE_LEFT, swath->bounds.right);
    const uint32_t *top = index_row(world, layer, SIDE_TOP, swath->bounds.bottom);
    const uint32_t *right = index_row(world, layer, SIDE_RIGHT, swath->bounds.left);
    const uint32_t *bottom = index_row(world, layer, SIDE_BOTTOM, swath->bounds.top);
    for (size_t word = 0; word < words_in_row(layer); word++) {
        uint32_t bits = left[word] & top[word] & right[word] & bottom[word];
        for (; bits; bits &= bits - 1) {
            const tk_target *target = &targets[word * 32 + tk_trailing_zeros(bits)];
            if (swath_meets(swath, target)) {
                meet(context, tk_at(world, target->entity));
            }
        }
    }
}
