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

/* Each lane's entry in a table of clocks. */
HELPER uints KERNEL(by_clock)(const uint32_t *table, const uint32_t *tags, bool one_clock) {
    uints entries = {0};
    if (one_clock) {
        return entries + table[0];
    }
#pragma GCC unroll 8
    for (int lane = 0; lane < WIDTH; lane++) {
        entries[lane] = table[(uint8_t)(tags[lane] >> TK_TAG_CLOCK)];
    }
    return entries;
}

HELPER ints KERNEL(age)(const tk_scan *scan, const tk_bullet_block *block, int at, bool one_clock) {
    uints now = KERNEL(by_clock)(scan->now, block->tag + at, one_clock);
    return (ints)((now - (uints)KERNEL(load)(block->timing + at)) << 16) >> 16;
}

/* A whole word goes into a lane more quickly than a byte does. */
HELPER ints KERNEL(cells)(const uint8_t *grid, ints index) {
    ints kinds = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < WIDTH; lane++) {
        int32_t word = 0;
        tk_copy(&word, grid + (uint32_t)index[lane], sizeof word);
        kinds[lane] = word;
    }
    return kinds & 0xFF;
}

HELPER unsigned KERNEL(scan_lanes)(const tk_scan *scan, const tk_bullet_block *block, int at,
                                   bool one_clock, bool gridded) {
    ints tag = KERNEL(load)(block->tag + at);
    uints timing = (uints)KERNEL(load)(block->timing + at);
    ints age = KERNEL(age)(scan, block, at, one_clock);
    ints picked = ~(age - (ints)(timing >> 16)) | -(tag & TK_SHOT_UNSETTLED << TK_TAG_STATE);
    age &= ~(age >> 31);
    ints x = KERNEL(pixel)(block->x + at, block->velocity_x + at, block->bend_x + at, age);
    ints y = KERNEL(pixel)(block->y + at, block->velocity_y + at, block->bend_y + at, age);
    ints far = KERNEL(outside)(&scan->near, x, y);
    ints wanted = tag & (int32_t)scan->kinds;
    if (gridded && KERNEL(signs)(far) != (1U << WIDTH) - 1) {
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

/* Here the age may be negative. */
HELPER void KERNEL(put)(tk_fixed *places, const int32_t *origin, const int32_t *velocity,
                        const int32_t *bend, ints age) {
    ints gained = (ints)((uints)KERNEL(load)(bend) * (uints)age) >> TK_BEND_BITS;
    uints mean = (uints)KERNEL(load)(velocity) + (uints)gained;
    uints place = (uints)KERNEL(load)(origin) + mean * (uints)age;
    tk_copy(places, &place, sizeof place);
}

static TARGET void KERNEL(place)(const tk_scan *scan, const uint32_t *step,
                                 const tk_bullet_block *blocks, size_t count,
                                 tk_block_places *restrict out) {
    for (const tk_bullet_block *b = blocks; b != blocks + count; b++, out++) {
        for (int at = 0; at < (int)TK_BULLET_LANES; at += WIDTH) {
            ints age = KERNEL(age)(scan, b, at, scan->one_clock);
            ints before = age - (ints)KERNEL(by_clock)(step, b->tag + at, scan->one_clock);
            tk_copy(out->age + at, &age, sizeof age);
            before &= ~(age >> 31);
            age &= ~(age >> 31);
            KERNEL(put)(out->x + at, b->x + at, b->velocity_x + at, b->bend_x + at, age);
            KERNEL(put)(out->y + at, b->y + at, b->velocity_y + at, b->bend_y + at, age);
            KERNEL(put)(out->previous_x + at, b->x + at, b->velocity_x + at, b->bend_x + at, before);
            KERNEL(put)(out->previous_y + at, b->y + at, b->velocity_y + at, b->bend_y + at, before);
        }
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
