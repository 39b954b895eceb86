/* tk_hash: folds the state visitor's stream of fields into one number. */
#include "state_visitor.h"

typedef struct hash_visitor {
    tk_state_visitor visitor;
    uint32_t hash;
} hash_visitor;

/* Each operation is invertible, so two states that differ in one value never hash alike. */
uint32_t tk_hash_mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 15)) * 0x85EBCA77U;
    return (hash ^ (hash >> 13)) + 0x7F4A7C15U;
}

static void hash_field(tk_state_visitor *out, const char *name, uint32_t value) {
    (void)name;
    hash_visitor *own = (hash_visitor *)out;
    own->hash = tk_hash_mix(own->hash, value);
}

static void hash_object(tk_state_visitor *out, const char *kind, uint32_t slot, const char *name) {
    (void)name;
    hash_visitor *own = (hash_visitor *)out;
    own->hash = tk_hash_object(own->hash, kind, slot);
}

uint32_t tk_hash(const tk_world *world) {
    hash_visitor own = {{hash_object, hash_field}, 0};
    tk_visit_world(world, &own.visitor);
    return own.hash;
}

void tk_hash_note(tk_world *world, uint32_t value) {
    world->live.notes = tk_hash_mix(world->live.notes, value);
}
