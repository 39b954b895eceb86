/* Refs, which address objects inside a world, and other arithmetic on addresses. */
#ifndef TICKLET_CORE_BASE_REF_H
#define TICKLET_CORE_BASE_REF_H

#include <ticklet/ticklet.h>

#include "assertion.h"
#include "compiler.h"
#include "port/libc.h"

/* An offset from the world's start: half the size of a pointer. Zero is none. */
typedef tk_private_ref tk_ref;

/* A 68000 adds a signed 16-bit offset to an address for free. An unsigned one costs more. */
#if TK_SMALL
#define TK_MAX_REF ((tk_ref)0x7FFF)
#define TK_OFFSET(ref) ((int16_t)(ref))
#else
#define TK_MAX_REF ((tk_ref)-1)
#define TK_OFFSET(ref) (ref)
#endif

#ifdef _MSC_VER /* its C has no max_align_t; this is what its malloc promises */
#define TK_ALIGN (2 * sizeof(void *))
#else
#define TK_ALIGN (_Alignof(max_align_t) < 4 ? (size_t)4 : _Alignof(max_align_t))
#endif

#define TK_CONTAINER(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Drops the const, because queries take a const world but share their helpers with updates. */
static inline void *tk_at(const tk_world *world, tk_ref ref) {
    union {
        const tk_world *world;
        char *bytes;
    } start = {world};
    return start.bytes + TK_OFFSET(ref);
}

static inline tk_ref tk_ref_of(const tk_world *world, const void *object) {
    return (tk_ref)((const char *)object - (const char *)world);
}

static inline size_t tk_round_up(size_t size, size_t power_of_two) {
    TK_ASSERT(power_of_two && !(power_of_two & (power_of_two - 1)));
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
