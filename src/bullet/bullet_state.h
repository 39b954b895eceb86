/* The bullet layer's state, which hangs from the entity layer's.
 *
 * A slot holds its bullet as it was at the last settling. Moving changes nothing in the slot, since
 * the bullet's place follows from its group's clock. A call that changes bullets between two
 * settlings is kept as an order in a log, so that the next settling can follow each bullet's real
 * way. Slots are in order of firing, and are packed once an eighth of them are empty. */
#ifndef TICKLET_BULLET_BULLET_STATE_H
#define TICKLET_BULLET_BULLET_STATE_H

#include "bullet_kernel.h"
#include "entity/trail.h"

typedef struct tk_bullet_type_record {
    TK_HASHED_SAVED char name[TK_MAX_BULLET_NAME + 1];
    TK_HASHED_SAVED tk_fixed radius;
    TK_HASHED_SAVED tk_fixed graze;
    TK_HASHED_SAVED uint16_t sprite;
    TK_HASHED_SAVED uint16_t kind;
    TK_HASHED_SAVED uint16_t hits;
    TK_HASHED_SAVED int16_t damage;
    TK_HASHED_SAVED uint16_t margin;
    TK_HASHED_SAVED uint8_t player;
    TK_HASHED_SAVED tk_bullet_motion motion;

    /* Bounds along either axis, on the arcs that its bullets have had since the last packing. */
    TK_DERIVED uint32_t most_speed;
    TK_DERIVED uint32_t most_bend;
    TK_DERIVED uint32_t count; /* of its bullets */
} tk_bullet_type_record;

typedef struct tk_bullet_clock {
    TK_HASHED_SAVED tk_ref group; /* meaningless while `count` is zero */
    TK_DERIVED uint32_t count;    /* of its bullets */
} tk_bullet_clock;

typedef enum tk_order_verb {
    TK_ORDER_CANCEL,
    TK_ORDER_FREEZE,
    TK_ORDER_REDIRECT,
    TK_ORDER_CHANGE_TYPE
} tk_order_verb;

/* A call that changes bullets. The fields that its verb does not use are zero. */
typedef struct tk_bullet_order {
    TK_HASHED_SAVED uint32_t slots; /* how many were in use; later bullets are not its concern */
    TK_HASHED_SAVED uint16_t jiffy; /* since the last settling */
    TK_HASHED_SAVED uint8_t verb;   /* a tk_order_verb */
    TK_HASHED_SAVED uint8_t from;   /* a tk_bearing */
    TK_HASHED_SAVED tk_bullet_filter filter;
    TK_HASHED_SAVED tk_vec point;
    TK_HASHED_SAVED tk_fixed speed;
    TK_HASHED_SAVED tk_angle angle;
    TK_HASHED_SAVED uint16_t wait; /* the ticks of a freeze or a delay */
    TK_HASHED_SAVED tk_forces forces;
    TK_HASHED_SAVED uint8_t type;
} tk_bullet_order;

typedef struct tk_bullet_state {
    TK_HASHED_SAVED uint32_t slots; /* in use, with the empty ones among them */
    TK_DERIVED uint32_t count;      /* of bullets */
    TK_HASHED_SAVED tk_ref types;   /* an array in the heap; type 1 is its first */
    TK_HASHED_SAVED uint32_t type_count;
    TK_HASHED_SAVED tk_ref orders; /* an array in the heap, or zero while there are none */
    TK_HASHED_SAVED uint32_t order_count;
    TK_DERIVED uint32_t clock_count; /* no clock from here on has bullets */
    TK_HASHED_SAVED tk_bullet_clock clocks[TK_MAX_BULLET_GROUPS];

    TK_TRANSIENT bool settling;      /* every bullet that is not queued is at the present */
    TK_TRANSIENT uint32_t queued;    /* contacts */
    TK_TRANSIENT uint32_t targets;   /* see bullet_targets.h */
    TK_TRANSIENT int32_t index_left; /* where the targets' index begins, and its scale */
    TK_TRANSIENT int32_t index_top;
    TK_TRANSIENT int32_t index_shift;

    TK_DERIVED const tk_bullet_kernel *kernel;
    TK_DERIVED tk_bullet_block *blocks;
    TK_DERIVED uint32_t *cold; /* TK_COLD_WORDS for each slot */
    TK_DERIVED char *scratch;
} tk_bullet_state;

/* Words, so that the hash can read them in bulk on any CPU. */
enum {
    TK_COLD_HEADING_LIFE,
    TK_COLD_THRUST_TURN,
    TK_COLD_GRAVITY,
    TK_COLD_LIMIT_BORN,
    TK_COLD_WORDS
};

_Static_assert(TK_COLD_WORDS * 4 == TK_BULLET_COLD_SIZE, "change the size in bullet_sizes.h");

#define TK_E_BULLETS_FULL                                                                          \
    TK_ERR_CAPACITY, "%s: no room for a volley of %u, as %u of %u bullets are in use; raise "      \
                     "max_bullets"
#define TK_E_BULLET_TYPE TK_ERR_ARGUMENT, "%s: there is no bullet type %u"
#define TK_E_BULLET_TYPES_FULL TK_ERR_CAPACITY, "%s: a world can have %d types of bullet"
#define TK_E_BULLET_GROUPS_FULL TK_ERR_CAPACITY, "%s: only %d groups can have bullets at one time"

/* Null until a type has been defined. */
static inline tk_bullet_state *tk_bullet_layer_of(const tk_world *world) {
    const tk_entity_state *entities = tk_entity_layer_of(world);
    return entities && entities->bullets ? tk_at(world, entities->bullets) : NULL;
}

TK_INLINE tk_bullet_type_record *tk_type_record(const tk_world *world, const tk_bullet_state *layer,
                                                uint32_t type) {
    TK_ASSERT(type - 1 < layer->type_count);
    return (tk_bullet_type_record *)tk_at(world, layer->types) + (type - 1);
}

TK_INLINE bool tk_is_bullet_type(const tk_bullet_state *layer, uint32_t type) {
    return layer && type - 1 < layer->type_count;
}

TK_INLINE tk_bullet_order *tk_orders_of(const tk_world *world, const tk_bullet_state *layer) {
    return tk_at(world, layer->orders);
}

TK_INLINE const tk_group_record *tk_clock_group(const tk_world *world, const tk_bullet_state *layer,
                                                uint32_t clock) {
    return tk_at(world, layer->clocks[clock].group);
}

/* A fast group's clock counts as being at the end of the jiffy. */
TK_INLINE tk_time tk_present_tick(const tk_group_record *group) {
    return group->now + group->extra_ticks;
}

TK_INLINE uint32_t *tk_tag_at(const tk_bullet_state *layer, uint32_t slot) {
    return &layer->blocks[slot / TK_BULLET_LANES].tag[slot % TK_BULLET_LANES];
}

/* Whether a change can go straight into the slots, with no order in the log. */
TK_INLINE bool tk_bullets_are_current(const tk_world *world, const tk_bullet_state *layer) {
    return layer->settling || !tk_trail_span(world);
}

extern const tk_bullet_hooks tk_hooks_of_bullets;
void tk_visit_bullets(const tk_world *world, tk_state_visitor *out);
void tk_validate_bullets(tk_validator *check);

/* Why the def is invalid, or null. */
const char *tk_bullet_type_fault(const tk_bullet_type_def *def);

#endif
