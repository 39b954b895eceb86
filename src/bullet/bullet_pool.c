/* Creates the bullet layer's state, and writes, packs and scans its slots. */
#include "bullet_pool.h"

#include "core/state/heap.h"

/* Few enough that the picked bullets are still in the cache when they are looked at. */
#define BLOCKS_PER_SCAN (TK_BARE_METAL ? 4U : 64U)

#define EVERYWHERE ((tk_area){INT16_MIN, INT16_MIN, INT16_MAX, INT16_MAX})
#define NOWHERE ((tk_area){0, 0, -1, -1})

/* On bare metal the slots follow the state in the heap, so that the core needs no code for them. */
static size_t layer_size(const tk_world *world) {
    size_t targets = TK_ENTITY_SCRATCH_SLOTS((size_t)TK_ENTITIES(world)->capacity);
    size_t slots = TK_BULLET_MEMORY(world->max_bullets, targets);
    return sizeof(tk_bullet_state) + TK_BARE_METAL * slots;
}

static void place_slots(const tk_world *world, tk_bullet_state *layer) {
    size_t slots = TK_BULLET_SLOTS(world->max_bullets);
#if TK_BARE_METAL
    char *memory = (char *)(layer + 1);
#else
    char *memory = world->bullets;
#endif
    layer->blocks = (tk_bullet_block *)(void *)memory;
    layer->cold = (uint32_t *)(void *)(memory + slots * TK_BULLET_HOT_SIZE);
    layer->scratch = memory + slots * (TK_BULLET_HOT_SIZE + TK_BULLET_COLD_SIZE);
}

tk_bullet_state *tk_bullet_layer_create(tk_world *world, const char *call) {
    if (world->max_bullets == TK_OFF) {
        world->max_bullets = 0; /* the core of a bare-metal port leaves this to the layer */
    }
    bool existed = tk_entity_layer_of(world) != NULL;
    tk_entity_state *entities = tk_entity_layer_take(world);
    bool fits = entities && world->max_bullets <= TK_MOST_BULLETS;
    tk_bullet_state *layer = fits ? tk_heap_take(world, layer_size(world)) : NULL;
    void *types = layer ? tk_heap_take(world, sizeof(tk_bullet_type_record)) : NULL;
    if (!types) {
        if (layer) {
            tk_heap_give(world, layer);
        }
        tk_entity_layer_undo(world, existed);
        tk_refuse(world, TK_E_HEAP_FULL, call, layer_size(world));
        return NULL;
    }
    tk_fill(layer, 0, sizeof *layer);
    layer->types = tk_ref_of(world, types);
    layer->settling = entities->settling != TK_NOT_SETTLING; /* in a contact handler */
    layer->kernel = tk_bullet_kernel_at(0);
    place_slots(world, layer);
    entities->bullets = tk_ref_of(world, layer);
    entities->bullet_hooks = &tk_hooks_of_bullets;
    world->live.layers[TK_LAYER_ENTITY].hooks = &tk_entity_hooks;
    return layer;
}

/* The array doubles at each power of two, so its room follows from its count. */
bool tk_grow_heap_array(tk_world *world, tk_ref *array, size_t count, size_t each) {
    if ((count & (count - 1)) || (!count && *array)) {
        return true;
    }
    void *larger = tk_heap_take(world, (count ? 2 * count : 1) * each);
    if (larger && count) {
        tk_copy(larger, tk_at(world, *array), count * each);
        tk_heap_give(world, tk_at(world, *array));
    }
    *array = larger ? tk_ref_of(world, larger) : *array;
    return larger != NULL;
}

static void set_slot_count(tk_world *world, tk_bullet_state *layer, uint32_t slots) {
    layer->slots = slots;
#if TK_BARE_METAL
    (void)world;
#else
    world->live.bullet_blocks = (uint32_t)TK_BULLET_BLOCKS(slots);
#endif
}

TK_INLINE void bound_arc(tk_bullet_type_record *type, const tk_bullet_block *block, size_t lane) {
    uint32_t x = tk_magnitude(block->bend_x[lane]);
    uint32_t y = tk_magnitude(block->bend_y[lane]);
    uint32_t bend = x > y ? x : y;
    x = tk_magnitude(block->velocity_x[lane]);
    y = tk_magnitude(block->velocity_y[lane]);
    uint32_t speed = (x > y ? x : y) + (bend * (block->timing[lane] >> 16) >> (TK_BEND_BITS - 1));
    type->most_speed = speed > type->most_speed ? speed : type->most_speed;
    type->most_bend = bend > type->most_bend ? bend : type->most_bend;
}

TK_INLINE void clear_slot(const tk_bullet_state *layer, uint32_t slot) {
    tk_bullet_block *block = &layer->blocks[slot / TK_BULLET_LANES];
    size_t lane = slot % TK_BULLET_LANES;
    block->x[lane] = block->y[lane] = block->velocity_x[lane] = block->velocity_y[lane] = 0;
    block->bend_x[lane] = block->bend_y[lane] = 0;
    block->timing[lane] = block->tag[lane] = 0;
    tk_fill(layer->cold + (size_t)slot * TK_COLD_WORDS, 0, TK_BULLET_COLD_SIZE);
}

TK_INLINE uint32_t word_of(int32_t low, int32_t high) {
    return (uint32_t)(uint16_t)high << 16 | (uint16_t)low;
}

void tk_write_slot(const tk_world *world, tk_bullet_state *layer, uint32_t slot, tk_time tick,
                   const tk_bullet *bullet) {
    tk_bullet_block *block = &layer->blocks[slot / TK_BULLET_LANES];
    size_t lane = slot % TK_BULLET_LANES;
    if (block->tag[lane]) {
        tk_type_record(world, layer, block->tag[lane] >> TK_TAG_TYPE)->count--;
        layer->clocks[(uint8_t)(block->tag[lane] >> TK_TAG_CLOCK)].count--;
        layer->count--;
    }
    if (!bullet->type) {
        clear_slot(layer, slot);
        return;
    }
    tk_bullet_type_record *type = tk_type_record(world, layer, bullet->type);
    type->count++;
    layer->clocks[bullet->clock].count++;
    layer->count++;
    block->x[lane] = bullet->origin.x;
    block->y[lane] = bullet->origin.y;
    block->velocity_x[lane] = bullet->velocity.x;
    block->velocity_y[lane] = bullet->velocity.y;
    block->bend_x[lane] = bullet->bend.x;
    block->bend_y[lane] = bullet->bend.y;
    block->timing[lane] = word_of((int32_t)(tick - (uint32_t)bullet->age), bullet->due);
    block->tag[lane] = (uint32_t)bullet->type << TK_TAG_TYPE |
                       (uint32_t)bullet->clock << TK_TAG_CLOCK |
                       (uint32_t)bullet->state << TK_TAG_STATE | tk_fold_kinds(type->hits);
    const tk_forces *forces = &bullet->forces;
    uint32_t *cold = layer->cold + (size_t)slot * TK_COLD_WORDS;
    cold[TK_COLD_HEADING_LIFE] = word_of(bullet->heading, forces->life);
    cold[TK_COLD_THRUST_TURN] = word_of(forces->thrust, forces->turn);
    cold[TK_COLD_GRAVITY] = word_of(forces->gravity_x, forces->gravity_y);
    cold[TK_COLD_LIMIT_BORN] = word_of(forces->limit, bullet->born);
    bound_arc(type, block, lane);
}

uint32_t tk_add_slot(tk_world *world, tk_bullet_state *layer) {
    uint32_t slot = layer->slots;
    TK_ASSERT(slot < TK_BULLET_SLOTS(world->max_bullets));
    if (slot % TK_BULLET_LANES == 0) {
        tk_fill(&layer->blocks[slot / TK_BULLET_LANES], 0, sizeof *layer->blocks);
        tk_fill(layer->cold + (size_t)slot * TK_COLD_WORDS, 0,
                (size_t)TK_BULLET_LANES * TK_BULLET_COLD_SIZE);
    }
    set_slot_count(world, layer, slot + 1);
    return slot;
}

TK_INLINE void move_slot(const tk_world *world, const tk_bullet_state *layer, uint32_t to,
                         uint32_t from) {
    const tk_bullet_block *source = &layer->blocks[from / TK_BULLET_LANES];
    tk_bullet_block *block = &layer->blocks[to / TK_BULLET_LANES];
    size_t at = from % TK_BULLET_LANES;
    size_t lane = to % TK_BULLET_LANES;
    block->x[lane] = source->x[at];
    block->y[lane] = source->y[at];
    block->velocity_x[lane] = source->velocity_x[at];
    block->velocity_y[lane] = source->velocity_y[at];
    block->bend_x[lane] = source->bend_x[at];
    block->bend_y[lane] = source->bend_y[at];
    block->timing[lane] = source->timing[at];
    block->tag[lane] = source->tag[at];
    tk_move(layer->cold + (size_t)to * TK_COLD_WORDS, layer->cold + (size_t)from * TK_COLD_WORDS,
            TK_BULLET_COLD_SIZE);
    bound_arc(tk_type_record(world, layer, block->tag[lane] >> TK_TAG_TYPE), block, lane);
}

void tk_pack_slots(tk_world *world, tk_bullet_state *layer) {
    if (layer->settling || layer->slots - layer->count <= layer->count / 8) {
        return;
    }
    for (uint32_t type = 1; type <= layer->type_count; type++) {
        tk_bullet_type_record *record = tk_type_record(world, layer, type);
        record->most_speed = record->most_bend = 0;
    }
    uint32_t kept = 0;
    for (uint32_t slot = 0, next = 0; next <= layer->order_count; next++) {
        tk_bullet_order *order =
            next < layer->order_count ? tk_orders_of(world, layer) + next : NULL;
        for (uint32_t end = order ? order->slots : layer->slots; slot < end; slot++) {
            if (*tk_tag_at(layer, slot)) {
                move_slot(world, layer, kept++, slot);
            }
        }
        if (order) {
            order->slots = kept;
        }
    }
    TK_ASSERT(kept == layer->count);
    set_slot_count(world, layer, kept);
    for (; kept % TK_BULLET_LANES; kept++) {
        clear_slot(layer, kept);
    }
}

void tk_count_clocks(tk_bullet_state *layer) {
    while (layer->clock_count && !layer->clocks[layer->clock_count - 1].count) {
        layer->clock_count--;
    }
}

void tk_scan_begin(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan) {
    scan->now[0] = 0;
    for (uint32_t i = 0; i < layer->clock_count; i++) {
        scan->now[i] =
            layer->clocks[i].count ? tk_present_tick(tk_clock_group(world, layer, i)) : 0;
    }
    scan->one_clock = layer->clock_count <= 1;
    scan->safe = EVERYWHERE;
    scan->near = NOWHERE;
    scan->grid = NULL;
    scan->shift = 0;
    scan->kinds = 0;
}

/* Takes the picks a word at a time, since most words are zero. */
static void look_at_picks(const uint8_t *picks, size_t count, uint32_t first, tk_slot_fn *look,
                          void *context) {
    for (size_t i = 0; i < count; i += 4, first += 4 * TK_BULLET_LANES) {
        const uint8_t *four = picks + i;
        uint32_t bits =
            four[0] | (uint32_t)four[1] << 8 | (uint32_t)four[2] << 16 | (uint32_t)four[3] << 24;
        for (; bits; bits &= bits - 1) {
            look(context, first + tk_trailing_zeros(bits));
        }
    }
}

void tk_scan_slots(const tk_bullet_state *layer, const tk_scan *scan, tk_slot_fn *look,
                   void *context) {
    for (uint32_t slot = 0; !scan && slot < layer->slots; slot++) {
        if (*tk_tag_at(layer, slot)) {
            look(context, slot);
        }
    }
    size_t blocks = scan ? TK_BULLET_BLOCKS(layer->slots) : 0;
    for (size_t first = 0; first < blocks; first += BLOCKS_PER_SCAN) {
        uint8_t picks[BLOCKS_PER_SCAN] = {0};
        size_t count = blocks - first < BLOCKS_PER_SCAN ? blocks - first : BLOCKS_PER_SCAN;
        layer->kernel->scan(scan, layer->blocks + first, count, picks);
        look_at_picks(picks, count, (uint32_t)(first * TK_BULLET_LANES), look, context);
    }
}
