/* Keeps a world's outside states, and calls their callbacks. In a snapshot they follow the world,
 * each as a size and then that many bytes. The world is busy during a callback, so that none can
 * step it, restore it or change the list. */
#include "outside.h"

#include "core/base/c_string.h"
#include "core/state/error.h"

#define TK_E_OUTSIDE_FULL                                                                          \
    TK_ERR_CAPACITY, "tk_outside_attach: cannot attach %s: the limit is %d outside states"
#define TK_E_OUTSIDE_NAME TK_ERR_ARGUMENT, "tk_outside_attach: the name \"%s\" is empty or in use"
#define TK_E_NOT_ATTACHED TK_ERR_ARGUMENT, "tk_outside_detach: nothing is attached as \"%s\""
#define TK_E_OUTSIDE_GREW                                                                          \
    TK_ERR_CAPACITY, "tk_snapshot: outside state %s needs %zu bytes, more than its `save` asked "  \
                     "for"

/* So that no sum of sizes wraps. No buffer is that large, so a snapshot is then refused. */
#define LARGEST_OUTSIDE_STATE ((size_t)-1 / 2 / TK_MAX_OUTSIDE_STATES)

struct tk_hasher {
    tk_state_visitor *out;
    const char *name; /* of the outside state */
};

/* Returns outside_count if none has the name. */
static size_t find_outside(const tk_world *world, const char *name) {
    size_t index = 0;
    while (index < world->outside_count && !tk_same_text(world->outside[index].name, name)) {
        index++;
    }
    return index;
}

tk_status tk_outside_attach(tk_world *world, const tk_outside_def *def) {
    static const char call[] = "tk_outside_attach";
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!def || !def->name) {
        return tk_refuse(world, TK_E_NULL, call, def ? "name" : "def");
    }
    if (!def->save || !def->restore) {
        return tk_refuse(world, TK_E_NULL, call, def->save ? "restore" : "save");
    }
    if (!def->name[0] || find_outside(world, def->name) < world->outside_count) {
        return tk_refuse(world, TK_E_OUTSIDE_NAME, def->name);
    }
    if (world->outside_count == TK_MAX_OUTSIDE_STATES) {
        return tk_refuse(world, TK_E_OUTSIDE_FULL, def->name, TK_MAX_OUTSIDE_STATES);
    }
    world->outside[world->outside_count++] = *def;
    world->outside_changes++;
    return TK_OK;
}

tk_status tk_outside_detach(tk_world *world, const char *name) {
    static const char call[] = "tk_outside_detach";
    if (!tk_require_idle(world, call)) {
        return TK_ERR_STATE;
    }
    if (!name) {
        return tk_refuse(world, TK_E_NULL, call, "name");
    }
    size_t index = find_outside(world, name);
    if (index == world->outside_count) {
        return tk_refuse(world, TK_E_NOT_ATTACHED, name);
    }
    for (; index + 1 < TK_MAX_OUTSIDE_STATES; index++) {
        world->outside[index] = world->outside[index + 1];
    }
    world->outside_count--;
    world->outside_changes++;
    return TK_OK;
}

static size_t call_save(tk_world *world, const tk_outside_def *state, void *buffer, size_t room) {
    world->busy++;
    size_t size = state->save(buffer, room, state->user);
    world->busy--;
    return size;
}

size_t tk_measure_outside(tk_world *world) {
    size_t total = 0;
    for (size_t i = 0; i < world->outside_count; i++) {
        size_t size = call_save(world, &world->outside[i], NULL, 0);
        total += sizeof size + (size < LARGEST_OUTSIDE_STATE ? size : LARGEST_OUTSIDE_STATE);
    }
    return total;
}

tk_status tk_save_outside(tk_world *world, unsigned char *buffer, size_t *offset, size_t capacity) {
    for (size_t i = 0; i < world->outside_count; i++) {
        size_t sizes_to_come = (world->outside_count - i) * sizeof(size_t);
        TK_ASSERT(*offset + sizes_to_come <= capacity);
        size_t room = capacity - *offset - sizes_to_come;
        size_t size = call_save(world, &world->outside[i], buffer + *offset + sizeof size, room);
        if (size > room) {
            return tk_refuse(world, TK_E_OUTSIDE_GREW, world->outside[i].name, size);
        }
        tk_copy(buffer + *offset, &size, sizeof size);
        *offset += sizeof size + size;
    }
    return TK_OK;
}

void tk_restore_outside(tk_world *world, const unsigned char *bytes) {
    world->busy++;
    for (size_t i = 0; i < world->outside_count; i++) {
        size_t size = 0;
        tk_copy(&size, bytes, sizeof size);
        world->outside[i].restore(bytes + sizeof size, size, world->outside[i].user);
        bytes += sizeof size + size;
    }
    world->busy--;
}

/* Each state is itself an object, which holds the fields that come before any other. */
void tk_visit_outside(const tk_world *world, tk_state_visitor *out) {
    tk_world *held = tk_at(world, 0);
    held->busy++;
    for (uint32_t i = 0, hashed = 0; i < world->outside_count; i++) {
        const tk_outside_def *state = &world->outside[i];
        if (state->hash) {
            tk_visit_object(out, "outside state", hashed++, state->name);
            state->hash(&(tk_hasher){out, state->name}, state->user);
        }
    }
    held->busy--;
}

void tk_hasher_object(tk_hasher *hasher, const char *kind, uint32_t slot) {
    tk_visit_object(hasher->out, kind && kind[0] ? kind : "object", slot, hasher->name);
}

void tk_hasher_field(tk_hasher *hasher, const char *name, uint32_t value) {
    tk_visit_field(hasher->out, name ? name : "a field", value);
}
