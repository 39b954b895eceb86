/* Each SIMD kernel of this port must give the bits that the plain C gives, for any input. */
#include "bullet/bullet_kernel.h"
#include "harness.h"

enum { BLOCKS = 8, ROUNDS = 1500 };

static tk_bullet_block blocks[BLOCKS];
static uint8_t grid[TK_GRID_SIDE * TK_GRID_SIDE + 3];
static tk_block_places places[BLOCKS];
static const uint32_t steps[TK_MAX_BULLET_GROUPS] = {5, 0, 1024, 2};
static uint32_t dice;

/* From 0 to just under 1 << bits. */
static uint32_t random_bits(int bits) {
    dice = tk_hash_mix(dice, 1);
    return dice >> (32 - bits);
}

static int32_t signed_bits(int bits) {
    return (int32_t)random_bits(32) >> (32 - bits);
}

/* A wild bullet has values that overflow. A tame one ends near the scan's edges. */
static void roll_bullet(tk_bullet_block *block, size_t lane, const tk_scan *scan, bool wild) {
    uint32_t clock = scan->one_clock ? 0 : random_bits(2);
    uint32_t state = random_bits(4) ? random_bits(2) : random_bits(5);
    block->x[lane] = signed_bits(wild ? 32 : 24);
    block->y[lane] = signed_bits(wild ? 32 : 24);
    block->velocity_x[lane] = signed_bits(wild ? 32 : 15);
    block->velocity_y[lane] = signed_bits(wild ? 32 : 15);
    block->bend_x[lane] = signed_bits(wild ? 32 : 14);
    block->bend_y[lane] = signed_bits(wild ? 32 : 14);
    block->timing[lane] = (uint16_t)(scan->now[clock] - (uint32_t)signed_bits(wild ? 16 : 11));
    block->timing[lane] |= random_bits(wild ? 16 : 12) << 16;
    block->tag[lane] =
        (random_bits(8) | 1) << TK_TAG_TYPE | clock << TK_TAG_CLOCK | state << TK_TAG_STATE;
    block->tag[lane] |= random_bits(8);
    block->tag[lane] *= random_bits(3) != 0;
}

static tk_area roll_area(int bits) {
    tk_area area;
    area.left = -(int32_t)random_bits(bits);
    area.top = -(int32_t)random_bits(bits);
    area.right = (int32_t)random_bits(bits);
    area.bottom = (int32_t)random_bits(bits);
    return area;
}

static void roll_scan(tk_scan *scan, int round) {
    bool wild = round % 3 == 0;
    for (size_t i = 0; i < TK_MAX_BULLET_GROUPS; i++) {
        scan->now[i] = random_bits(32);
    }
    scan->one_clock = round & 1;
    scan->safe = roll_area(wild ? 16 : 10);
    scan->near = roll_area(wild ? 15 : 7);
    scan->shift = wild ? 8 : 0;
    scan->grid = round & 2 ? grid : NULL;
    scan->kinds = random_bits(8);
    for (size_t i = 0; i < (size_t)BLOCKS * TK_BULLET_LANES; i++) {
        roll_bullet(&blocks[i / TK_BULLET_LANES], i % TK_BULLET_LANES, scan, wild);
    }
}

static void compare_kernel(const tk_bullet_kernel *kernel) {
    uint32_t lanes[2][TK_DIGEST_LANES] = {{0}};
    unsigned differences = 0;
    unsigned mixed = 0; /* blocks in which some bullets were picked, and some were not */
    for (int round = 0; round < ROUNDS; round++) {
        tk_scan scan;
        uint8_t picks[2][BLOCKS];
        roll_scan(&scan, round);
        for (size_t side = 0; side < 2; side++) {
            const tk_bullet_kernel *runner = side ? kernel : &tk_plain_kernel;
            runner->scan(&scan, blocks, BLOCKS, picks[side]);
            runner->place(&scan, steps, blocks, BLOCKS, places);
            runner->digest(lanes[side], (const void *)places, sizeof places / (sizeof lanes[0]));
            runner->digest(lanes[side], (const void *)blocks, sizeof blocks / (sizeof lanes[0]));
        }
        for (size_t i = 0; i < BLOCKS; i++) {
            differences += picks[0][i] != picks[1][i];
            mixed += picks[0][i] && picks[0][i] != 0xFF;
        }
    }
    for (size_t i = 0; i < TK_DIGEST_LANES; i++) {
        differences += lanes[0][i] != lanes[1][i];
    }
    say("%s: %u differences", kernel->name, differences);
    CHECK(differences == 0);
    CHECK(mixed > ROUNDS * BLOCKS / 2);
}

static void every_kernel_gives_the_plain_bits(void) {
    for (size_t i = 0; i < sizeof grid; i++) {
        grid[i] = (uint8_t)(1U << random_bits(3));
    }
    size_t count = 0;
    for (; tk_bullet_kernel_at(count) != &tk_plain_kernel; count++) {
        compare_kernel(tk_bullet_kernel_at(count));
    }
    CHECK(!tk_bullet_kernel_at(count + 1));
#if defined(__x86_64__) && defined(__linux__)
    CHECK(count == 1U + (__builtin_cpu_supports("avx2") != 0));
#elif TK_PRIVATE_GNU && (defined(__x86_64__) || defined(__aarch64__) || defined(__wasm__))
    CHECK(count >= 1);
#endif
}

int main(void) {
    static const test_case cases[] = {{"kernels", every_kernel_gives_the_plain_bits}};
    run_cases(cases, COUNT_OF(cases));
}
