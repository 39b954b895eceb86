/* Lists the visible entities as sprites for the host to draw, in fixed point or in whole pixels. */
#include "body.h"
#include "entity_extras.h"
#include "shape.h"

#define WIGGLE TK_FIXED(1)
#define WIGGLE_SWING 8 /* jiffies to each side; a power of two */

static tk_fixed wiggle_of(const tk_entity_record *entity) {
    if (entity->flags & TK_FLAG_NO_WIGGLE) {
        return 0;
    }
    return (entity->body.time - entity->hurt_at) & WIGGLE_SWING ? -WIGGLE : WIGGLE;
}

TK_INLINE bool may_be_flipped(const tk_entity_record *entity) {
    return (entity->flags & (TK_FLAG_FLIP_X | TK_FLAG_FLIP_Y)) ||
           (entity->animation_state.flags & TK_ANIMATION_IS_FLIPPED);
}

TK_INLINE bool is_flipped_x(const tk_entity_record *entity) {
    return !(entity->flags & TK_FLAG_FLIP_X) !=
           !(entity->animation_state.flags & TK_ANIMATION_IS_FLIPPED);
}

/* Adds the offsets of its ancestors, and the wiggle of any that is hurt. False if one is hidden. */
static TK_NOT_INLINE bool adjust_sprite(const tk_world *world, const tk_entity_record *entity,
                                        tk_sprite *sprite) {
    for (const tk_entity_record *ancestor = entity; ancestor;
         ancestor = tk_entity_parent_of(world, ancestor)) {
        if (ancestor->flags & TK_FLAG_HIDDEN) {
            return false;
        }
        if (ancestor->state & TK_IS_HURT) {
            sprite->corner.x = tk_wrap_add(sprite->corner.x, wiggle_of(ancestor));
            sprite->previous.x = tk_wrap_add(sprite->previous.x, wiggle_of(ancestor));
        }
        if (ancestor != entity) {
            sprite->corner.x = tk_wrap_add(sprite->corner.x, ancestor->body.x.at.whole);
            sprite->corner.y = tk_wrap_add(sprite->corner.y, ancestor->body.y.at.whole);
            sprite->height = tk_wrap_add(sprite->height, ancestor->body.z.at.whole);
        }
    }
    sprite->hurt = (entity->state & TK_IS_HURT) != 0;
    return true;
}

TK_INLINE void fill_look(const tk_world *world, const tk_entity_record *entity, tk_sprite *sprite) {
    const tk_entity_look *look =
        entity->actions ? (tk_entity_look *)tk_find_action(world, entity, TK_CHANNEL_LOOK) : NULL;
    sprite->tint = look ? look->tint : TK_NO_TINT;
    sprite->scale = look ? look->scale : TK_VEC(1, 1);
    sprite->shape = tk_shape_of(entity);
}

TK_INLINE bool fill_sprite(const tk_world *world, const tk_entity_record *entity,
                           tk_sprite *sprite) {
    tk_fixed left = TK_FIXED((uint16_t)entity->extent.x);
    tk_fixed top = TK_FIXED((uint16_t)entity->extent.y);
    sprite->entity.slot = entity->slot;
    sprite->entity.generation = entity->record.generation;
    sprite->corner.x = tk_wrap_add(entity->body.x.at.whole, left);
    sprite->corner.y = tk_wrap_add(entity->body.y.at.whole, top);
    sprite->previous.x = tk_wrap_add(entity->previous.x, left);
    sprite->previous.y = tk_wrap_add(entity->previous.y, top);
    sprite->height = entity->body.z.at.whole;
    sprite->previous_height = entity->previous.z;
    sprite->size.width = entity->extent.width;
    sprite->size.height = entity->extent.height;
    sprite->sprite = entity->sprite;
    sprite->frame = entity->animation_state.frame;
    sprite->facing = entity->body.facing;
    sprite->layer = entity->layer;
    sprite->opacity = entity->body.opacity;
    fill_look(world, entity, sprite);
    sprite->flip_x = sprite->flip_y = sprite->hurt = false;
    if (may_be_flipped(entity)) {
        sprite->flip_x = is_flipped_x(entity);
        sprite->flip_y = (entity->flags & TK_FLAG_FLIP_Y) != 0;
    }
    bool alone = !entity->sibling.home && !(entity->state & TK_IS_HURT);
    return alone || adjust_sprite(world, entity, sprite);
}

static TK_NOT_INLINE size_t sort_sprites(const tk_world *world, tk_sprite *sprites, size_t count) {
    tk_entity_layer_of(world)->sort_sprites(world, sprites, count, sizeof *sprites);
    for (size_t i = 0; i < count; i++) {
        (void)fill_sprite(world, tk_entity_at(world, (tk_ref)sprites[i].entity.slot), &sprites[i]);
    }
    return count;
}

size_t tk_draw_list(const tk_world *world, tk_sprite *sprites, size_t capacity) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    if (!sprites && capacity) {
        tk_refuse(world, TK_E_NULL, "tk_draw_list", "sprites");
        return 0;
    }
    size_t room = capacity;
    for (size_t i = 0; layer && room && i < TK_DRAW_LAYER_COUNT; i++) {
        tk_ref first = layer->drawn[i];
        for (tk_ref ref = first; ref;) {
            const tk_entity_record *entity =
                TK_CONTAINER(tk_at(world, ref), tk_entity_record, record.link);
            if (!(entity->flags & TK_FLAG_HIDDEN) && fill_sprite(world, entity, sprites)) {
                sprites++;
                room--;
            }
            ref = entity->record.link.next;
            if (ref == first || !room) {
                break;
            }
        }
    }
    size_t count = capacity - room;
    return count && layer->sort_sprites ? sort_sprites(world, sprites - count, count) : count;
}

TK_INLINE uint8_t sprite_flags_of(const tk_entity_record *entity) {
    uint8_t flags = entity->state & TK_IS_HURT ? TK_SPRITE_HURT : 0;
    if (TK_UNLIKELY(may_be_flipped(entity))) {
        flags |= is_flipped_x(entity) ? TK_SPRITE_FLIP_X : 0;
        flags |= entity->flags & TK_FLAG_FLIP_Y ? TK_SPRITE_FLIP_Y : 0;
    }
    return flags;
}

/* False if the entity or one of its ancestors is hidden. */
TK_INLINE bool place_pixel_sprite(const tk_world *world, const tk_entity_record *entity,
                                  tk_pixel_sprite *sprite) {
    tk_position3 position = {0, 0, 0};
    const tk_entity_record *ancestor = entity;
    do {
        if (TK_UNLIKELY(ancestor->flags & TK_FLAG_HIDDEN)) {
            return false;
        }
        if (TK_UNLIKELY(ancestor->state & TK_IS_HURT)) {
            position.x = tk_wrap_add(position.x, wiggle_of(ancestor));
        }
        tk_position3_add(&position, &ancestor->body);
        ancestor = tk_entity_parent_of(world, ancestor);
    } while (ancestor);
    sprite->x = (int16_t)(tk_pixel(position.x) + entity->extent.x);
    sprite->y = (int16_t)(tk_pixel(position.y) - tk_pixel(position.z) + entity->extent.y);
    sprite->flags = sprite_flags_of(entity);
    return true;
}

TK_INLINE bool is_drawn_plainly(const tk_entity_record *entity) {
    return !entity->sibling.home && !(entity->state & TK_IS_HURT) && !entity->body.z.at.whole &&
           !(entity->flags & TK_FLAG_HIDDEN) && !may_be_flipped(entity);
}

TK_INLINE bool fill_pixel_sprite(const tk_world *world, const tk_entity_record *entity,
                                 tk_pixel_sprite *sprite) {
    sprite->entity.slot = entity->slot;
    sprite->entity.generation = entity->record.generation;
    sprite->sprite = entity->sprite;
    sprite->frame = entity->animation_state.frame;
    sprite->facing = entity->body.facing;
    sprite->layer = entity->layer;
    if (TK_UNLIKELY(!tk_on_fast_path(entity) && !is_drawn_plainly(entity))) {
        return place_pixel_sprite(world, entity, sprite);
    }
    sprite->x = (int16_t)(tk_pixel(entity->body.x.at.whole) + entity->extent.x);
    sprite->y = (int16_t)(tk_pixel(entity->body.y.at.whole) + entity->extent.y);
    sprite->flags = 0;
    return true;
}

static TK_NOT_INLINE size_t finish_pixel_sprites(const tk_world *world, tk_pixel_sprite *end,
                                                 size_t count) {
    tk_sprite_sorter *sort = tk_entity_layer_of(world)->sort_sprites;
    if (sort) {
        sort(world, end - count, count, sizeof *end);
        for (tk_pixel_sprite *sprite = end - count; sprite != end; sprite++) {
            (void)fill_pixel_sprite(world, tk_entity_at(world, (tk_ref)sprite->entity.slot),
                                    sprite);
        }
    }
    return count;
}

TK_NOT_INLINE size_t tk_pixel_draw_list(const tk_world *world, tk_pixel_sprite *sprites,
                                        size_t capacity) {
    const tk_entity_state *layer = tk_entity_layer_of(world);
    if (!sprites && capacity) {
        tk_refuse(world, TK_E_NULL, "tk_pixel_draw_list", "sprites");
        return 0;
    }
    if (!layer || !capacity) {
        return 0;
    }
    size_t room = capacity;
    for (const tk_list *list = layer->drawn; list != layer->drawn + TK_DRAW_LAYER_COUNT; list++) {
        tk_ref first = *list;
        tk_ref ref = first;
        if (!first) {
            continue;
        }
        do {
            const tk_entity_record *entity =
                TK_CONTAINER(tk_at(world, ref), tk_entity_record, record.link);
            if (fill_pixel_sprite(world, entity, sprites)) {
                sprites++;
                if (!--room) {
                    return finish_pixel_sprites(world, sprites, capacity);
                }
            }
            ref = entity->record.link.next;
        } while (ref != first);
    }
    return finish_pixel_sprites(world, sprites, capacity - room);
}

tk_vec tk_sprite_interpolate(const tk_sprite *sprite, uint32_t fraction) {
    tk_fixed amount = fraction < TK_FIXED_ONE ? (tk_fixed)fraction : TK_FIXED_ONE;
    return tk_vec_lerp(sprite->previous, sprite->corner, amount);
}
