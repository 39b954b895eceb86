/* The arithmetic that GCC leaves to libgcc, for a CPU whose multiply and divide have 16 bits. */
#include <ticklet/base.h>

#include "port/assembly.h"

/* clang-format off */

/* A product with a high half is skipped if that half is zero, as most are. */
__asm__(TK_ASM_BEGIN(__mulsi3)
        "    move.w 6(%sp), %d0\n"
        "    mulu.w 10(%sp), %d0\n"
        "    move.w 4(%sp), %d1\n"
        "    jeq 1f\n"
        "    mulu.w 10(%sp), %d1\n"
        "    swap %d0\n"
        "    add.w %d1, %d0\n"
        "    swap %d0\n"
        "1:  move.w 8(%sp), %d1\n"
        "    jeq 2f\n"
        "    mulu.w 6(%sp), %d1\n"
        "    swap %d0\n"
        "    add.w %d1, %d0\n"
        "    swap %d0\n"
        "2:  rts\n"
        TK_ASM_END(__mulsi3)

        /* Leaves the quotient in d0, and the remainder in d1. */
        TK_ASM_BEGIN(__udivsi3)
        "    move.l 4(%sp), %d0\n"
        "    move.l 8(%sp), %a0\n"
        "md_divide:\n"
        "    move.l %d2, %a1\n"
        "    move.l %a0, %d2\n"
        "    moveq #0, %d1\n"
        "    swap %d0\n"
        "    move.w %d0, %d1\n"
        "    cmp.l #0xFFFF, %d2\n"
        "    jhi 2f\n"
        /* A 16-bit divisor: long division in two digits, of which the first is often zero. */
        "    clr.w %d0\n"
        "    cmp.w %d2, %d1\n"
        "    jcs 1f\n"
        "    divu.w %d2, %d1\n"
        "    move.w %d1, %d0\n"
        "    swap %d1\n"
        "1:  swap %d1\n"
        "    swap %d0\n"
        "    move.w %d0, %d1\n"
        "    divu.w %d2, %d1\n"
        "    move.w %d1, %d0\n"
        "    clr.w %d1\n"
        "    swap %d1\n"
        "    move.l %a1, %d2\n"
        "    rts\n"
        /* A larger divisor: the quotient has 16 bits, found one at a time. */
        "2:  clr.w %d0\n"
        "    moveq #15, %d2\n"
        "3:  add.l %d0, %d0\n"
        "    addx.l %d1, %d1\n"
        "    cmp.l %a0, %d1\n"
        "    jcs 4f\n"
        "    sub.l %a0, %d1\n"
        "    addq.w #1, %d0\n"
        "4:  dbra %d2, 3b\n"
        "    move.l %a1, %d2\n"
        "    rts\n"
        TK_ASM_END(__udivsi3)

        TK_ASM_BEGIN(__umodsi3)
        "    move.l 4(%sp), %d0\n"
        "    move.l 8(%sp), %a0\n"
        "    jsr md_divide\n"
        "    move.l %d1, %d0\n"
        "    rts\n"
        TK_ASM_END(__umodsi3));
/* clang-format on */

/* The compiler fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
int32_t __divsi3(int32_t a, int32_t b);
int32_t __modsi3(int32_t a, int32_t b);
uint64_t __muldi3(uint64_t a, uint64_t b);
uint64_t __udivdi3(uint64_t a, uint64_t b);
uint64_t __umoddi3(uint64_t a, uint64_t b);
int64_t __divdi3(int64_t a, int64_t b);
int64_t __moddi3(int64_t a, int64_t b);
uint64_t __ashldi3(uint64_t a, int count);
uint64_t __lshrdi3(uint64_t a, int count);
int64_t __ashrdi3(int64_t a, int count);
int __clzsi2(uint32_t a);
int __ctzsi2(uint32_t a);

typedef union halves {
    uint64_t whole;
    struct {
        uint32_t high, low;
    };
} halves;

static uint32_t magnitude32(int32_t a) {
    return a < 0 ? 0U - (uint32_t)a : (uint32_t)a;
}

static uint64_t magnitude64(int64_t a) {
    return a < 0 ? 0U - (uint64_t)a : (uint64_t)a;
}

int32_t __divsi3(int32_t a, int32_t b) {
    uint32_t quotient = magnitude32(a) / magnitude32(b);
    return (int32_t)((a ^ b) < 0 ? 0U - quotient : quotient);
}

int32_t __modsi3(int32_t a, int32_t b) {
    uint32_t rest = magnitude32(a) % magnitude32(b);
    return (int32_t)(a < 0 ? 0U - rest : rest);
}

/* The product of the low 16 bits of each number. */
static uint32_t short_product(uint32_t a, uint32_t b) {
    __asm__("mulu.w %1, %0" : "+d"(a) : "d"(b) : "cc");
    return a;
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
    halves x = {a};
    halves y = {b};
    uint32_t low = short_product(x.low, y.low);
    uint32_t middle = short_product(x.low >> 16, y.low) + (low >> 16);
    uint32_t other = short_product(x.low, y.low >> 16) + (middle & 0xFFFF);
    halves product = {.high =
                          short_product(x.low >> 16, y.low >> 16) + (middle >> 16) + (other >> 16),
                      .low = other << 16 | (low & 0xFFFF)};
    if (x.high) {
        product.high += x.high * y.low;
    }
    if (y.high) {
        product.high += x.low * y.high;
    }
    return product.whole;
}

static uint64_t divide64(uint64_t a, uint64_t b, uint64_t *rest) {
    if (!((a | b) >> 32)) {
        *rest = (uint32_t)a % (uint32_t)b;
        return (uint32_t)a / (uint32_t)b;
    }
    uint64_t quotient = 0;
    unsigned steps = 1;
    for (; b < a && (int64_t)b > 0; b += b) {
        steps++;
    }
    for (; steps; steps--, b >>= 1) {
        quotient += quotient;
        if (a >= b) {
            a -= b;
            quotient++;
        }
    }
    *rest = a;
    return quotient;
}

uint64_t __udivdi3(uint64_t a, uint64_t b) {
    uint64_t rest = 0;
    return divide64(a, b, &rest);
}

uint64_t __umoddi3(uint64_t a, uint64_t b) {
    uint64_t rest = 0;
    (void)divide64(a, b, &rest);
    return rest;
}

int64_t __divdi3(int64_t a, int64_t b) {
    uint64_t quotient = __udivdi3(magnitude64(a), magnitude64(b));
    return (int64_t)((a ^ b) < 0 ? 0U - quotient : quotient);
}

int64_t __moddi3(int64_t a, int64_t b) {
    uint64_t rest = __umoddi3(magnitude64(a), magnitude64(b));
    return (int64_t)(a < 0 ? 0U - rest : rest);
}

uint64_t __ashldi3(uint64_t a, int count) {
    halves x = {a};
    if (count >= 32) {
        x = (halves){.high = x.low << (count - 32), .low = 0};
    } else if (count) {
        x = (halves){.high = x.high << count | x.low >> (32 - count), .low = x.low << count};
    }
    return x.whole;
}

uint64_t __lshrdi3(uint64_t a, int count) {
    halves x = {a};
    if (count >= 32) {
        x = (halves){.high = 0, .low = x.high >> (count - 32)};
    } else if (count) {
        x = (halves){.high = x.high >> count, .low = x.low >> count | x.high << (32 - count)};
    }
    return x.whole;
}

int64_t __ashrdi3(int64_t a, int count) {
    return (int64_t)(a < 0 ? ~__lshrdi3(~(uint64_t)a, count) : __lshrdi3((uint64_t)a, count));
}

int __clzsi2(uint32_t a) {
    int zeros = 0;
    for (int width = 16; width; width >>= 1) {
        if (!(a >> (32 - width))) {
            zeros += width;
            a <<= width;
        }
    }
    return zeros;
}

int __ctzsi2(uint32_t a) {
    return 31 - __clzsi2(a & (0U - a));
}
/* NOLINTEND(bugprone-reserved-identifier) */
