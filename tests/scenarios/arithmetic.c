/* Small CPUs leave these to library functions, and the Mega Drive has its own. */
#include "scenarios.h"

/* Numbers of every width, with the edges often among them. */
#if TK_PRIVATE_GNU
#define leading_zeros __builtin_clz
#define trailing_zeros __builtin_ctz
#define move_bytes __builtin_memmove
#define fill_bytes __builtin_memset
#else
#include <intrin.h>
#include <string.h>
#define move_bytes memmove
#define fill_bytes memset

static unsigned long leading_zeros(uint32_t bits) {
    unsigned long place = 0;
    (void)_BitScanReverse(&place, bits);
    return 31 - place;
}

static unsigned long trailing_zeros(uint32_t bits) {
    unsigned long place = 0;
    (void)_BitScanForward(&place, bits);
    return place;
}
#endif

static uint64_t any_number(tk_world *world) {
    uint32_t shape = tk_random(world);
    uint64_t high = tk_random(world);
    uint64_t bits = shape & 0x700 ? high << 32 | tk_random(world) : ~(uint64_t)0;
    bits >>= shape & 63;
    return shape & 0x800 ? ~bits : bits;
}

static uint32_t mix_wide(uint32_t hash, uint64_t value) {
    return tk_hash_mix(tk_hash_mix(hash, (uint32_t)value), (uint32_t)(value >> 32));
}

void integer_arithmetic(void) {
    tk_world *world = open_world((tk_world_def){.seed = 68000});
    uint32_t narrow = 0;
    uint32_t wide = 0;
    uint32_t bits = 0;
    for (int i = 0; i < 400; i++) {
        uint64_t a = any_number(world);
        uint64_t b = any_number(world);
        uint32_t x = (uint32_t)(a >> 16);
        uint32_t y = (uint32_t)(b >> 16);
        narrow = tk_hash_mix(narrow, x * y);
        wide = mix_wide(wide, a * b);
        if (y) {
            narrow = tk_hash_mix(tk_hash_mix(narrow, x / y), x % y);
            wide = mix_wide(mix_wide(wide, a / b), a % b);
            bits = tk_hash_mix(bits, (uint32_t)(leading_zeros(y) << 8 | trailing_zeros(y)));
        }
        if (y && y != 0xFFFFFFFFU) {
            narrow = tk_hash_mix(narrow, (uint32_t)((int32_t)x / (int32_t)y));
            narrow = tk_hash_mix(narrow, (uint32_t)((int32_t)x % (int32_t)y));
            wide = mix_wide(wide, (uint64_t)((int64_t)a / (int64_t)b));
            wide = mix_wide(wide, (uint64_t)((int64_t)a % (int64_t)b));
        }
        int count = i & 63;
        bits = mix_wide(mix_wide(bits, a << count), a >> count);
        bits = mix_wide(bits, (uint64_t)((int64_t)a >> count));
    }
    say("32 bits %x, 64 bits %x, shifts %x", (unsigned)narrow, (unsigned)wide, (unsigned)bits);
    tk_world_destroy(world);
}

void copies_at_every_alignment(void) {
    static const volatile size_t sizes[] = {0, 1, 3, 4, 7, 16, 21, 38};
    unsigned char *bytes = scratch;
    uint32_t hash = 0;
    for (size_t i = 0; i < 25 * COUNT_OF(sizes); i++) {
        size_t size = sizes[i / 25];
        for (unsigned char at = 0; at < 96; at++) {
            bytes[at] = at;
        }
        move_bytes(bytes + i % 5, bytes + i / 5 % 5, size);
        fill_bytes(bytes + 48 + i % 5, (int)(0x80 + i), size);
        for (size_t at = 0; at < 96; at++) {
            hash = (hash << 5 | hash >> 27) + bytes[at];
        }
    }
    say("copies %x", (unsigned)hash);
}

void fixed_point(void) {
    tk_world *world = open_world((tk_world_def){.seed = 1616});
    uint32_t numbers = 0;
    uint32_t angles = 0;
    uint32_t curves = 0;
    for (int i = 0; i < 280; i++) {
        tk_fixed a = (tk_fixed)(any_number(world) >> 16);
        tk_fixed b = (tk_fixed)(any_number(world) >> 16);
        tk_vec vec = tk_vec_of(a, b);
        numbers = tk_hash_mix(numbers, (uint32_t)tk_fixed_mul(a, b));
        numbers = tk_hash_mix(numbers, (uint32_t)tk_fixed_div(a, b));
        numbers = tk_hash_mix(numbers, (uint32_t)tk_fixed_sqrt(a));
        angles = tk_hash_mix(angles, (uint32_t)tk_sin((tk_angle)a));
        angles = tk_hash_mix(angles, tk_vec_angle(vec));
        angles = tk_hash_mix(angles, (uint32_t)tk_vec_length(vec));
        angles = tk_hash_mix(angles, (uint32_t)tk_vec_rotate(vec, (tk_angle)b).y);
        tk_ease ease = (tk_ease)(i % (TK_EASE_IN_OUT_BOUNCE + 1));
        curves = tk_hash_mix(curves, (uint32_t)tk_ease_at(ease, i * 234));
    }
    say("numbers %x, angles %x, curves %x", (unsigned)numbers, (unsigned)angles, (unsigned)curves);
    tk_world_destroy(world);
}
