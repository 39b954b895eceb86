/* tk_hash: folds the state visitor's stream of fields into one number. */
#include "core/state/rules.h"
#include "state_visitor.h"

/* Each operation is invertible, so two states that differ in one value never hash alike. */
uint32_t tk_hash_mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 15)) * 0x85EBCA77U;
    return (hash ^ (hash >> 13)) + 0x7F4A7C15U;
}

#if TK_BARE_METAL
static void hash_field(tk_state_visitor *out, const char *name, uint32_t value) {
    (void)name;
    tk_lanes_add(&out->lanes, value);
}

static void hash_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    hash_field(out, name, tk_object_word(kind, slot));
}
#else
typedef struct serial_visitor {
    tk_state_visitor visitor;
    uint32_t hash;
} serial_visitor;

static void mix_field(tk_state_visitor *out, const char *name, uint32_t value) {
    (void)name;
    serial_visitor *own = (serial_visitor *)out;
    own->hash = tk_hash_mix(own->hash, value);
}

static void mix_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    mix_field(out, name, tk_object_word(kind, slot));
}

uint32_t tk_serial_hash(const tk_world *world) {
    serial_visitor own = {{.object = mix_object, .field = mix_field}, 0};
    tk_visit_world(world, &own.visitor);
    return own.hash;
}
#endif

uint32_t tk_hash(const tk_world *world) {
    tk_state_visitor out = {.lanes = TK_FIRST_LANES};
#if TK_BARE_METAL
    out.object = hash_object;
    out.field = hash_field;
#else
    if (!tk_has_rule(world, TK_RULE_HASH_LANES)) {
        return tk_serial_hash(world);
    }
#endif
    tk_visit_world(world, &out);
    uint32_t hash = tk_hash_mix(tk_hash_mix(0, out.lanes.a), out.lanes.b);
    return tk_hash_mix(tk_hash_mix(hash, out.lanes.c), out.lanes.d);
}

void tk_hash_note(tk_world *world, uint32_t value) {
    world->live.notes = tk_hash_mix(world->live.notes, value);
}
