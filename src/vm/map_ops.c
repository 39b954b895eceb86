/* The instructions on maps. */
#include "items.h"
#include "map.h"
#include "ops.h"
#include "work_limit.h"

#define NO_ENTRY 0xFFFFFFFFU
#define REMOVED_STAMP 1U
#define LAST_SERIAL 0x7FFFFFFFU

/* A map with no more entries than this is searched in order. */
#define SMALL_MAP 8U

#define WORK_OF_PROBE 2U

typedef struct map_view {
    const tk_script *script;
    uint32_t *slots;
    tk_items parts[TK_MAP_REFS];
} map_view;

static uint32_t entry_count(const map_view *map) {
    return map->parts[TK_MAP_KEYS].array->length;
}

static uint32_t table_size(const map_view *map) {
    return map->parts[TK_MAP_TABLE].array->length;
}

static uint32_t *part_at(const map_view *map, size_t part, uint32_t index) {
    return tk_item_at(&map->parts[part], index);
}

static bool is_removed(const map_view *map, uint32_t entry) {
    return *part_at(map, TK_MAP_STAMPS, entry) & REMOVED_STAMP;
}

/* False if the parts do not agree. */
static bool view_map(map_view *map, const tk_script *script, uint32_t ref) {
    map->script = script;
    map->slots = tk_slots_of(tk_object_at(script->world, ref));
    for (size_t part = 0; part < TK_MAP_REFS; part++) {
        map->parts[part] = tk_items_in(script, map->slots[part]);
    }
    return map->parts[TK_MAP_VALUES].array->length == entry_count(map) &&
           map->parts[TK_MAP_STAMPS].array->length == entry_count(map) &&
           (table_size(map) & (table_size(map) - 1)) == 0;
}

/* Saves hold the table, so this never changes. */
static uint32_t hash_of_key(const map_view *map, const uint32_t *key) {
    const tk_items *keys = &map->parts[TK_MAP_KEYS];
    uint32_t hash = keys->width == 2 ? key[0] ^ key[1] * 0x01000193U : key[0];
    if (keys->are_refs) {
        tk_text text = tk_text_of(map->script, *key);
        hash = 0x811C9DC5U;
        for (uint32_t i = 0; i < text.length; i++) {
            hash = (hash ^ (uint8_t)text.bytes[i]) * 0x01000193U;
        }
        tk_add_work(map->script->world, text.length / TK_BYTES_READ_PER_WORK);
    }
    hash = (hash ^ hash >> 16) * 0x9E3779B1U;
    return hash ^ hash >> 15;
}

static bool entry_has_key(const map_view *map, uint32_t entry, const uint32_t *key) {
    tk_add_work(map->script->world, WORK_OF_PROBE);
    return entry < entry_count(map) && !is_removed(map, entry) &&
           tk_items_equal(&map->parts[TK_MAP_KEYS], part_at(map, TK_MAP_KEYS, entry), key);
}

/* Probes the table linearly or, with no table, looks at each entry below `end`. */
static uint32_t find_entry(const map_view *map, const uint32_t *key, uint32_t end) {
    uint32_t size = table_size(map);
    uint32_t home = size ? hash_of_key(map, key) : 0;
    for (uint32_t i = 0; i < (size ? size : end); i++) {
        uint32_t entry = size ? *part_at(map, TK_MAP_TABLE, (home + i) & (size - 1)) - 1 : i;
        if (entry == NO_ENTRY || entry_has_key(map, entry, key)) {
            return entry;
        }
    }
    return NO_ENTRY;
}

/* A removed entry's place is used again, or a key that comes and goes would lengthen its chain. */
static void put_in_table(const map_view *map, uint32_t entry) {
    uint32_t size = table_size(map);
    uint32_t home = size ? hash_of_key(map, part_at(map, TK_MAP_KEYS, entry)) : 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t *place = part_at(map, TK_MAP_TABLE, (home + i) & (size - 1));
        tk_add_work(map->script->world, WORK_OF_PROBE);
        if (*place - 1 >= entry_count(map) || is_removed(map, *place - 1)) {
            *place = entry + 1;
            return;
        }
    }
}

/* At least half of a table is free. */
static uint32_t table_size_for(uint32_t entries) {
    uint32_t size = entries > SMALL_MAP ? 4 * SMALL_MAP : 0;
    while (size && size < 2 * entries) {
        size *= 2;
    }
    return size;
}

static void clear_table(const map_view *map) {
    if (table_size(map)) {
        tk_fill(part_at(map, TK_MAP_TABLE, 0), 0, table_size(map) * sizeof(uint32_t));
    }
}

/* False if the heap is full. The table is then as it was. */
static bool rebuild_table(const map_view *map, uint32_t entries) {
    if (!tk_array_resize(map->script, map->parts[TK_MAP_TABLE].array, table_size_for(entries))) {
        return false;
    }
    clear_table(map);
    for (uint32_t entry = 0; entry < entry_count(map); entry++) {
        if (!is_removed(map, entry)) {
            put_in_table(map, entry);
        }
    }
    return true;
}

/* False if the heap is full, which can happen only as the map grows. */
static bool resize_entries(const map_view *map, uint32_t count) {
    bool resized = true;
    for (size_t part = 0; part < TK_MAP_TABLE && resized; part++) {
        resized = tk_array_resize(map->script, map->parts[part].array, count);
    }
    return resized;
}

static void swap_entries(const map_view *map, uint32_t a, uint32_t b) {
    for (size_t part = 0; part < TK_MAP_TABLE; part++) {
        uint32_t *first = part_at(map, part, a);
        uint32_t *second = part_at(map, part, b);
        for (size_t i = 0; i < map->parts[part].width; i++) {
            uint32_t kept = first[i];
            first[i] = second[i];
            second[i] = kept;
        }
    }
}

static void drop_removed_entries(const map_view *map) {
    uint32_t kept = 0;
    tk_add_work(map->script->world, WORK_OF_PROBE * entry_count(map));
    for (uint32_t entry = 0; entry < entry_count(map); entry++) {
        if (!is_removed(map, entry)) {
            swap_entries(map, kept++, entry);
        }
    }
    (void)resize_entries(map, kept);
    (void)rebuild_table(map, kept);
    map->slots[TK_MAP_COUNT] = kept;
    map->slots[TK_MAP_FIRST] = 0;
}

/* Frees what the item holds. If there is no room for a blank array or record, the old one stays. */
static void blank_item(const tk_items *items, uint32_t *item) {
    uint32_t blank = 0;
    if (!items->are_refs) {
        item[0] = item[items->width - 1] = 0;
    } else if (tk_object_new(items->script, items->type, &blank)) {
        tk_store_ref(items->script, item, blank);
    }
}

static void mark_removed(const map_view *map, uint32_t entry) {
    uint32_t *first = &map->slots[TK_MAP_FIRST];
    *part_at(map, TK_MAP_STAMPS, entry) |= REMOVED_STAMP;
    blank_item(&map->parts[TK_MAP_KEYS], part_at(map, TK_MAP_KEYS, entry));
    blank_item(&map->parts[TK_MAP_VALUES], part_at(map, TK_MAP_VALUES, entry));
    map->slots[TK_MAP_COUNT]--;
    while (*first < entry_count(map) && is_removed(map, *first)) {
        ++*first;
    }
}

static void remove_entry(const map_view *map, uint32_t entry) {
    mark_removed(map, entry);
    if (map->slots[TK_MAP_COUNT] < (entry_count(map) + 1) / 2) {
        drop_removed_entries(map);
    }
}

/* After two thousand million insertions. A `for each` that is under way then ends early. */
static void renumber_entries(const map_view *map) {
    for (uint32_t entry = 0; entry < entry_count(map); entry++) {
        *part_at(map, TK_MAP_STAMPS, entry) = entry << 1 | is_removed(map, entry);
    }
    map->slots[TK_MAP_NEXT_SERIAL] = entry_count(map);
}

/* Returns NO_ENTRY if the heap is full. */
static uint32_t add_entry(const map_view *map, const uint32_t *key) {
    uint32_t entry = entry_count(map);
    if (entry >= SMALL_MAP && entry >= table_size(map) / 2 && !rebuild_table(map, entry + 1)) {
        return NO_ENTRY;
    }
    if (map->slots[TK_MAP_NEXT_SERIAL] >= LAST_SERIAL) {
        renumber_entries(map);
    }
    if (!resize_entries(map, entry + 1)) {
        (void)resize_entries(map, entry);
        return NO_ENTRY;
    }
    tk_copy_item(&map->parts[TK_MAP_KEYS], part_at(map, TK_MAP_KEYS, entry), key);
    *part_at(map, TK_MAP_STAMPS, entry) = map->slots[TK_MAP_NEXT_SERIAL]++ << 1;
    map->slots[TK_MAP_COUNT]++;
    put_in_table(map, entry);
    return entry;
}

bool tk_rehash_map(const tk_script *script, uint32_t ref) {
    map_view map;
    bool kept_all = true;
    if (!view_map(&map, script, ref)) {
        return true;
    }
    clear_table(&map);
    for (uint32_t entry = 0; entry < entry_count(&map); entry++) {
        if (is_removed(&map, entry)) {
            continue;
        }
        if (find_entry(&map, part_at(&map, TK_MAP_KEYS, entry), entry) == NO_ENTRY) {
            put_in_table(&map, entry);
        } else {
            mark_removed(&map, entry);
            kept_all = false;
        }
    }
    return kept_all;
}

/* The first entry with this serial number or a later one. Until an entry has been dropped, each
 * one's serial number is its index. */
static uint32_t entry_from_serial(const map_view *map, uint32_t serial) {
    uint32_t low = 0;
    uint32_t high = entry_count(map);
    if (serial < high && *part_at(map, TK_MAP_STAMPS, serial) >> 1 == serial) {
        return serial;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (*part_at(map, TK_MAP_STAMPS, middle) >> 1 < serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A `for each` keeps a serial number, so its body may add and remove entries. */
static void exec_map_next(const tk_vm *vm, const map_view *map) {
    const tk_items *keys = &map->parts[TK_MAP_KEYS];
    uint32_t *serial = &vm->frame[vm->pc[2]];
    uint32_t entry = entry_from_serial(map, *serial);
    entry = entry > map->slots[TK_MAP_FIRST] ? entry : map->slots[TK_MAP_FIRST];
    for (; entry < entry_count(map) && is_removed(map, entry); entry++) {
        tk_add_work(vm->world, 1);
    }
    vm->frame[vm->pc[3]] = entry < entry_count(map);
    if (entry < entry_count(map)) {
        *serial = (*part_at(map, TK_MAP_STAMPS, entry) >> 1) + 1;
        tk_copy_item(keys, tk_item_operand(vm, keys, 4), tk_item_at(keys, entry));
    }
}

/* These two return false if the heap is full. */
static bool get_map_value(const tk_items *values, uint32_t entry, uint32_t *target) {
    static const uint32_t zeroes[2] = {0};
    tk_copy_item(values, target, entry == NO_ENTRY ? zeroes : tk_item_at(values, entry));
    return entry != NO_ENTRY || !values->type ||
           tk_object_new(values->script, values->type, target);
}

static bool set_map_value(const tk_items *values, uint32_t entry, const uint32_t *value) {
    const tk_world *world = values->script->world;
    if (values->type) {
        return tk_object_assign(values->script, tk_object_at(world, *tk_item_at(values, entry)),
                                tk_object_at(world, *value));
    }
    tk_copy_item(values, tk_item_at(values, entry), value);
    return true;
}

/* Returns null, or the run-time error. */
static const char *exec_keyed_op(const tk_vm *vm, const map_view *map, tk_op op) {
    const tk_items *values = &map->parts[TK_MAP_VALUES];
    const uint32_t *key = tk_item_operand(vm, &map->parts[TK_MAP_KEYS], 2);
    uint32_t entry = find_entry(map, key, entry_count(map));
    if (op == TK_OP_MAP_FIND) {
        vm->frame[vm->pc[3]] = entry;
        return NULL;
    }
    if (op == TK_OP_MAP_REMOVE) {
        if (entry != NO_ENTRY) {
            remove_entry(map, entry);
        }
        return NULL;
    }
    uint32_t *value = tk_item_operand(vm, values, 3);
    if (op == TK_OP_MAP_SET && values->type && !*value) {
        return TK_F_BEFORE_DIM;
    }
    if (op != TK_OP_MAP_GET && entry == NO_ENTRY && (entry = add_entry(map, key)) == NO_ENTRY) {
        return TK_F_MEMORY;
    }
    bool done = op == TK_OP_MAP_SET ? set_map_value(values, entry, value)
                                    : get_map_value(values, entry, value);
    return done ? NULL : TK_F_MEMORY;
}

tk_flow tk_exec_map_op(tk_vm *vm) {
    tk_op op = (tk_op)*vm->pc;
    uint32_t ref = *tk_frame_ref(vm->frame, vm->pc[1]);
    map_view map;
    const char *fault = NULL;
    if (!ref || !view_map(&map, vm->script, ref)) {
        fault = ref ? TK_F_BROKEN_MAP : TK_F_BEFORE_DIM;
    } else if (op == TK_OP_MAP_NEXT) {
        exec_map_next(vm, &map);
    } else {
        fault = exec_keyed_op(vm, &map, op);
    }
    if (fault) {
        return tk_runtime_error(vm, "%s", fault);
    }
    tk_flow flow = tk_check_work(vm, TK_WORK_OF_CALL);
    vm->pc += op == TK_OP_MAP_NEXT ? 5 : op == TK_OP_MAP_REMOVE ? 3 : 4;
    return flow;
}
