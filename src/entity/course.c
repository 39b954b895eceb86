/* Bounds the way that an entity took since the last settling. */
#include "course.h"

#include "body.h"
#include "entity_action.h"
#include "shape.h"

static void set_stray(tk_body *body, uint32_t pixels) {
    body->stray = (uint8_t)(pixels < TK_STRAYS_FAR ? pixels : TK_STRAYS_FAR);
}

static uint32_t stray_of_motion(const tk_world *world, const tk_entity_record *entity,
                                uint16_t ticks) {
    const tk_body *body = &entity->body;
    uint32_t pixels = body->mode & TK_BODY_FORCED ? tk_stray_under_forces(body, ticks) : 0;
    if (body->mode & TK_BODY_DRIVEN) {
        TK_EACH_LINK (link, world, entity->actions) {
            const tk_entity_action *action = tk_entity_action_of_link(link);
            if (action->channels & (TK_CHANNEL_X | TK_CHANNEL_Y)) {
                pixels += action->kind->stray(action, ticks);
            }
        }
    }
    return pixels;
}

TK_NOT_INLINE void tk_plot_course(const tk_world *world, tk_entity_record *entity, tk_time since,
                                  bool dirty) {
    tk_body *body = &entity->body;
    bool attached = entity->sibling.home != 0;
    uint32_t pixels = 0;
    if (body->mode & (TK_BODY_FORCED | TK_BODY_DRIVEN)) {
        uint32_t ticks = tk_entity_now(world, entity) - since;
        pixels = ticks > TK_MOST_PLOTTED ? TK_STRAYS_FAR
                                         : stray_of_motion(world, entity, (uint16_t)ticks);
    }
    if (pixels || (body->mode && (attached || (entity->flags & TK_FLAG_CONFINED)))) {
        body->course |= TK_COURSE_CURVED;
    }
    /* The sum of two moves can leave the box around its ends by as much as either move. */
    if (dirty || (attached && body->mode)) {
        tk_vec start = {0, 0};
        tk_add_offset_at(world, entity, since, &start);
        if (dirty && (attached || start.x != entity->previous.x || start.y != entity->previous.y)) {
            body->course |= TK_COURSE_CURVED | TK_COURSE_DISPLACED;
        }
        if (attached || (body->course & TK_COURSE_DISPLACED)) {
            pixels += tk_pixels_moved(start.x, start.y, &entity->current);
        }
    }
    set_stray(body, pixels);
}

TK_NOT_INLINE void tk_inherit_course(tk_entity_record *entity, const tk_entity_record *parent) {
    tk_body *body = &entity->body;
    uint32_t pixels = (uint32_t)body->stray + parent->body.stray;
    if (body->course & TK_COURSE_CURVED) {
        pixels += tk_pixels_moved(parent->previous.x, parent->previous.y, &parent->current);
    }
    body->course |= parent->body.course & (TK_COURSE_CURVED | TK_COURSE_DISPLACED);
    body->course |= entity->group != parent->group ? TK_COURSE_CURVED : 0;
    set_stray(body, pixels);
}

TK_INLINE void include_span(int16_t *low, int16_t *high, tk_fixed at, int16_t offset,
                            int16_t size) {
    int16_t start = (int16_t)(tk_pixel(at) + offset);
    int16_t end = (int16_t)(start + size);
    *low = (int16_t)(start < *low ? start : *low);
    *high = (int16_t)(end > *high ? end : *high);
}

TK_INLINE void include_box(tk_bounds *bounds, tk_vec at, const tk_box *box) {
    include_span(&bounds->left, &bounds->right, at.x, box->x, box->width);
    include_span(&bounds->top, &bounds->bottom, at.y, box->y, box->height);
}

/* Sets the proxy's bounds and hits from every knot. Returns the kinds that the entity has had. */
static uint16_t follow_track(const tk_world *world, const tk_entity_record *entity,
                             tk_proxy *proxy) {
    uint16_t kinds = 0;
    tk_track track;
    tk_track_begin(&track, world, entity);
    track.coarse = true;
    proxy->bounds = (tk_bounds){INT16_MAX, INT16_MAX, INT16_MIN, INT16_MIN};
    proxy->hits = 0;
    do {
        if (!(track.marks & TK_KNOT_ABSENT)) {
            tk_box spare;
            include_box(&proxy->bounds, track.at, tk_collider_bounds(track.collider, &spare));
            kinds |= track.collider->kind;
            proxy->hits |= track.collider->hits;
        }
    } while (tk_track_next(&track));
    return kinds;
}

static tk_proxy *add_followed(const tk_world *world, tk_broad_phase *broad, tk_proxy *end,
                              const tk_entity_record *entity) {
    tk_proxy *first = end;
    uint16_t kinds = follow_track(world, entity, first) & broad->target_kinds;
    if (first->bounds.left > first->bounds.right || first->bounds.top > first->bounds.bottom) {
        return end;
    }
    first->entity = tk_ref_of(world, entity);
#if !TK_SMALL
    broad->hits |= first->hits;
#endif
    for (unsigned index = 0; kinds && (end == first || broad->spare_proxies);
         index++, kinds >>= 1) {
        if (kinds & 1) {
            if (end != first) {
                broad->spare_proxies--;
                *end = (tk_proxy){.bounds = first->bounds, .entity = first->entity};
            }
            tk_broad_list(broad, end++, index);
        }
    }
    return end == first ? end + 1 : end;
}

TK_NOT_INLINE tk_proxy *tk_add_winding(const tk_world *world, tk_broad_phase *broad, tk_proxy *end,
                                       const tk_entity_record *entity) {
    int16_t stray = entity->body.stray;
    if (entity->trail || stray == TK_STRAYS_FAR) {
        return add_followed(world, broad, end, entity);
    }
    tk_box spare;
    const tk_box *box = tk_entity_bounds(entity, &spare);
    tk_box wider = {(int16_t)(box->x - stray), (int16_t)(box->y - stray),
                    (int16_t)(box->width + 2 * stray), (int16_t)(box->height + 2 * stray)};
    return tk_broad_add(broad, end, entity, &wider, tk_ref_of(world, entity));
}
