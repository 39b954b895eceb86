/* The kernel in plain C, which defines what the others must give. */
#include "bullet_kernel.h"

TK_INLINE bool area_has(const tk_area *area, int32_t x, int32_t y) {
    return x >= area->left && x <= area->right && y >= area->top && y <= area->bottom;
}

static bool is_picked(const tk_scan *scan, const tk_bullet_block *block, size_t lane) {
    uint32_t tag = block->tag[lane];
    uint32_t timing = block->timing[lane];
    int32_t age = (int16_t)(scan->now[(uint8_t)(tag >> TK_TAG_CLOCK)] - timing);
    if (age >= (int32_t)(timing >> 16) || (tag >> TK_TAG_STATE & TK_SHOT_UNSETTLED)) {
        return true;
    }
    age = age < 0 ? 0 : age;
    int32_t x = tk_along_arc(block->x[lane], block->velocity_x[lane], block->bend_x[lane], age);
    int32_t y = tk_along_arc(block->y[lane], block->velocity_y[lane], block->bend_y[lane], age);
    x = tk_fixed_floor(x);
    y = tk_fixed_floor(y);
    if (!area_has(&scan->near, x, y)) {
        return !area_has(&scan->safe, x, y);
    }
    int32_t column = (x - scan->near.left) >> scan->shift;
    int32_t row = (y - scan->near.top) >> scan->shift;
    uint32_t kinds = scan->grid ? scan->grid[row * TK_GRID_SIDE + column] : scan->kinds;
    return (tag & kinds) || !area_has(&scan->safe, x, y);
}

static void scan_plainly(const tk_scan *scan, const tk_bullet_block *blocks, size_t count,
                         uint8_t *picks) {
    for (size_t i = 0; i < count; i++) {
        unsigned bits = 0;
        for (size_t lane = 0; lane < TK_BULLET_LANES; lane++) {
            bits |= (unsigned)(blocks[i].tag[lane] && is_picked(scan, &blocks[i], lane)) << lane;
        }
        picks[i] = (uint8_t)bits;
    }
}

static void place_plainly(const tk_scan *scan, const uint32_t *step, const tk_bullet_block *blocks,
                          size_t count, tk_block_places *places) {
    for (size_t i = 0; i < count * TK_BULLET_LANES; i++) {
        const tk_bullet_block *block = &blocks[i / TK_BULLET_LANES];
        tk_block_places *out = &places[i / TK_BULLET_LANES];
        size_t lane = i % TK_BULLET_LANES;
        uint8_t clock = (uint8_t)(block->tag[lane] >> TK_TAG_CLOCK);
        int32_t age = out->age[lane] = (int16_t)(scan->now[clock] - block->timing[lane]);
        int32_t before = age < 0 ? 0 : age - (int32_t)step[clock];
        age = age < 0 ? 0 : age;
        out->x[lane] =
            tk_along_arc(block->x[lane], block->velocity_x[lane], block->bend_x[lane], age);
        out->y[lane] =
            tk_along_arc(block->y[lane], block->velocity_y[lane], block->bend_y[lane], age);
        out->previous_x[lane] =
            tk_along_arc(block->x[lane], block->velocity_x[lane], block->bend_x[lane], before);
        out->previous_y[lane] =
            tk_along_arc(block->y[lane], block->velocity_y[lane], block->bend_y[lane], before);
    }
}

/* Each operation is invertible, so two rows that differ in one word never give the same lanes. */
static void digest_plainly(uint32_t *lanes, const uint32_t *words, size_t rows) {
    for (size_t i = 0; i < rows * TK_DIGEST_LANES; i++) {
        uint32_t mixed = (lanes[i % TK_DIGEST_LANES] ^ words[i]) * TK_DIGEST_FACTOR;
        lanes[i % TK_DIGEST_LANES] = mixed ^ mixed >> 15;
    }
}

const tk_bullet_kernel tk_plain_kernel = {"plain C", scan_plainly, place_plainly, digest_plainly};
