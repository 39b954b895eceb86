/* The slots that hold bullets. */
#ifndef TICKLET_BULLET_BULLET_POOL_H
#define TICKLET_BULLET_BULLET_POOL_H

#include "bullet_state.h"

/* Makes the layer's state, with room for one type. Null after a refusal in the name of `call`. */
tk_bullet_state *tk_bullet_layer_create(tk_world *world, const char *call);

/* Makes room for one more item in an array in the heap. False if the heap is full. */
bool tk_grow_heap_array(tk_world *world, tk_ref *array, size_t count, size_t each);

/* Unpacks what every step reads. The bullet's age is for this tick. */
TK_INLINE void tk_read_hot(const tk_bullet_state *layer, uint32_t slot, tk_time tick,
                           tk_bullet *bullet) {
    const tk_bullet_block *block = &layer->blocks[slot / TK_BULLET_LANES];
    size_t lane = slot % TK_BULLET_LANES;
    bullet->origin = (tk_vec){block->x[lane], block->y[lane]};
    bullet->velocity = (tk_vec){block->velocity_x[lane], block->velocity_y[lane]};
    bullet->bend = (tk_vec){block->bend_x[lane], block->bend_y[lane]};
    bullet->age = (int16_t)(tick - block->timing[lane]);
    bullet->due = (int32_t)(block->timing[lane] >> 16);
    bullet->state = (uint8_t)(block->tag[lane] >> TK_TAG_STATE);
    bullet->clock = (uint8_t)(block->tag[lane] >> TK_TAG_CLOCK);
    bullet->type = (uint8_t)(block->tag[lane] >> TK_TAG_TYPE);
}

TK_INLINE void tk_read_cold(const tk_bullet_state *layer, uint32_t slot, tk_bullet *bullet) {
    const uint32_t *cold = layer->cold + (size_t)slot * TK_COLD_WORDS;
    bullet->heading = (tk_angle)cold[TK_COLD_HEADING_LIFE];
    bullet->born = (uint16_t)(cold[TK_COLD_LIMIT_BORN] >> 16);
    bullet->forces = (tk_forces){.thrust = (int16_t)cold[TK_COLD_THRUST_TURN],
                                 .gravity_x = (int16_t)cold[TK_COLD_GRAVITY],
                                 .gravity_y = (int16_t)(cold[TK_COLD_GRAVITY] >> 16),
                                 .turn = (int16_t)(cold[TK_COLD_THRUST_TURN] >> 16),
                                 .limit = (uint16_t)cold[TK_COLD_LIMIT_BORN],
                                 .life = (uint16_t)(cold[TK_COLD_HEADING_LIFE] >> 16)};
}

/* Puts a bullet, whose age is for this tick, in place of what the slot holds. One that is gone
 * leaves the slot empty. */
void tk_write_slot(const tk_world *world, tk_bullet_state *layer, uint32_t slot, tk_time tick,
                   const tk_bullet *bullet);

static inline void tk_empty_slot(const tk_world *world, tk_bullet_state *layer, uint32_t slot) {
    static const tk_bullet gone = {.type = 0};
    tk_write_slot(world, layer, slot, 0, &gone);
}

/* Adds an empty slot at the end, and returns it. There must be room. */
uint32_t tk_add_slot(tk_world *world, tk_bullet_state *layer);

/* Closes the gaps if there are enough. When that happens does not depend on max_bullets. */
void tk_pack_slots(tk_world *world, tk_bullet_state *layer);

/* Sets `clock_count` after a clock's count has changed. */
void tk_count_clocks(tk_bullet_state *layer);

/* Fills in a scan that picks only the bullets that are unsettled or at the end of an arc. */
void tk_scan_begin(const tk_world *world, const tk_bullet_state *layer, tk_scan *scan);

/* Calls `look` for each slot that the scan picks, in order. A null scan picks every bullet. */
typedef void tk_slot_fn(void *context, uint32_t slot);
void tk_scan_slots(const tk_bullet_state *layer, const tk_scan *scan, tk_slot_fn *look,
                   void *context);

#endif
