/* One SIMD kernel, in the compiler's vector types. The including file defines:
 *   WIDTH          the lanes in a vector, 4 or 8
 *   KERNEL(name)   the name with the kernel's suffix
 *   TARGET         the attribute that allows its instructions
 *   ints, uints    vectors of int32_t and uint32_t
 *   KERNEL(signs)  the lanes' sign bits, as a number
 *   KERNEL(times)  a product with an age, which is below 65536
 * Tests are made by subtracting, and end up in the sign bits. */

#define HELPER static inline __attribute__((always_inline)) TARGET

HELPER ints KERNEL(load)(const void *words) {
    ints vector;
    tk_copy(&vector, words, sizeof vector);
    return vector;
}

HELPER ints KERNEL(pixel)(const int32_t *origin, const int32_t *velocity, const int32_t *bend,
                          ints age) {
    ints gained = KERNEL(times)(KERNEL(load)(bend), age) >> TK_BEND_BITS;
    ints mean = (ints)((uints)KERNEL(load)(velocity) + (uints)gained);
    return (ints)((uints)KERNEL(load)(origin) + (uints)KERNEL(times)(mean, age)) >> 16;
}

HELPER ints KERNEL(outside)(const tk_area *area, ints x, ints y) {
    return (x - area->left) | (area->right - x) | (y - area->top) | (area->bottom - y);
}

HELPER uints KERNEL(ticks)(const tk_scan *scan, const uint32_t *tags) {
    uints now = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < WIDTH; lane++) {
        now[lane] = scan->now[(uint8_t)(tags[lane] >> TK_TAG_CLOCK)];
    }
    return now;
}

HELPER ints KERNEL(cells)(const uint8_t *grid, ints index) {
    ints kinds = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < WIDTH; lane++) {
        kinds[lane] = grid[(uint32_t)index[lane]];
    }
    return kinds;
}

HELPER unsigned KERNEL(scan_lanes)(const tk_scan *scan, const tk_bullet_block *block, int at,
                                   bool one_clock, bool gridded) {
    ints tag = KERNEL(load)(block->tag + at);
    uints timing = (uints)KERNEL(load)(block->timing + at);
    uints ticks = one_clock ? scan->now[0] - timing : KERNEL(ticks)(scan, block->tag + at) - timing;
    ints age = (ints)(ticks << 16) >> 16;
    ints picked = ~(age - (ints)(timing >> 16)) | -(tag & TK_SHOT_UNSETTLED << TK_TAG_STATE);
    age &= ~(age >> 31);
    ints x = KERNEL(pixel)(block->x + at, block->velocity_x + at, block->bend_x + at, age);
    ints y = KERNEL(pixel)(block->y + at, block->velocity_y + at, block->bend_y + at, age);
    ints far = KERNEL(outside)(&scan->near, x, y);
    ints wanted = tag & (int32_t)scan->kinds;
    if (gridded) {
        ints index = (y - scan->near.top) >> scan->shift;
        index = (ints)((uints)index << TK_GRID_BITS) | (x - scan->near.left) >> scan->shift;
        wanted = tag & KERNEL(cells)(scan->grid, index & ~(far >> 31));
    }
    picked |= KERNEL(outside)(&scan->safe, x, y) | ~(far | (wanted == 0));
    return KERNEL(signs)(picked & ~(tag == 0));
}

HELPER void KERNEL(scan_as)(const tk_scan *scan, const tk_bullet_block *blocks, size_t count,
                            uint8_t *restrict picks, bool one_clock, bool gridded) {
    for (size_t i = 0; i < count; i++) {
        unsigned bits = KERNEL(scan_lanes)(scan, &blocks[i], 0, one_clock, gridded);
        if (WIDTH < TK_BULLET_LANES) {
            bits |= KERNEL(scan_lanes)(scan, &blocks[i], 4, one_clock, gridded) << 4;
        }
        picks[i] = (uint8_t)bits;
    }
}

static TARGET void KERNEL(scan)(const tk_scan *restrict scan, const tk_bullet_block *blocks,
                                size_t count, uint8_t *restrict picks) {
    if (scan->one_clock && !scan->grid) {
        KERNEL(scan_as)(scan, blocks, count, picks, true, false);
    } else if (scan->one_clock) {
        KERNEL(scan_as)(scan, blocks, count, picks, true, true);
    } else if (!scan->grid) {
        KERNEL(scan_as)(scan, blocks, count, picks, false, false);
    } else {
        KERNEL(scan_as)(scan, blocks, count, picks, false, true);
    }
}

static TARGET void KERNEL(digest)(uint32_t *lanes, const uint32_t *words, size_t rows) {
    uints sums[TK_DIGEST_LANES / WIDTH];
    tk_copy(sums, lanes, sizeof sums);
    for (; rows; rows--) {
#pragma GCC unroll 8
        for (size_t i = 0; i < TK_DIGEST_LANES / WIDTH; i++, words += WIDTH) {
            uints mixed = (sums[i] ^ (uints)KERNEL(load)(words)) * TK_DIGEST_FACTOR;
            sums[i] = mixed ^ mixed >> 15;
        }
    }
    tk_copy(lanes, sums, sizeof sums);
}

#undef HELPER
#undef WIDTH
#undef KERNEL
#undef TARGET
#undef ints
#undef uints
