/* The calls on all the bullets that a filter picks. */
#include "bullet_flight.h"
#include "core/state/heap.h"

typedef struct order_pass {
    const tk_world *world;
    tk_bullet_state *layer;
    const tk_bullet_filter *filter;
    const tk_bullet_order *order; /* null to count only */
    uint32_t picked;
    bool logged; /* some bullet needs the order to be in the log */
} order_pass;

static void apply_to_slot(void *context, uint32_t slot) {
    order_pass *pass = context;
    uint32_t *tag = tk_tag_at(pass->layer, slot);
    bool may_change_type = (*tag >> TK_TAG_STATE & TK_SHOT_HAS_ORDERS) != 0;
    if (pass->filter->type && pass->filter->type != *tag >> TK_TAG_TYPE && !may_change_type) {
        return;
    }
    tk_bullet bullet;
    tk_follow_bullet(pass->world, pass->layer, slot, &bullet, NULL);
    if (!tk_filter_picks(pass->world, pass->layer, pass->filter, &bullet)) {
        return;
    }
    pass->picked++;
    if (!pass->order) {
        return;
    }
    if (tk_bullets_are_current(pass->world, pass->layer) && !(bullet.state & TK_SHOT_IS_QUEUED)) {
        tk_obey_order(&bullet, pass->order);
        tk_settle_slot(pass->world, pass->layer, slot, &bullet);
    } else {
        *tag |= (uint32_t)TK_SHOT_HAS_ORDERS << TK_TAG_STATE;
        pass->logged = true;
    }
}

static void run_order_pass(order_pass *pass) {
    const tk_bullet_filter *filter = pass->filter;
    tk_scan scan;
    bool scanned = filter->radius && tk_scan_for_changes(pass->world, pass->layer, &scan);
    if (scanned) {
        int32_t x = tk_fixed_floor(filter->center.x);
        int32_t y = tk_fixed_floor(filter->center.y);
        int32_t radius = tk_fixed_floor(filter->radius) + 1;
        scan.near = (tk_area){x - radius, y - radius, x + radius, y + radius};
        scan.kinds = 0xFFFFFFFFU;
    }
    tk_scan_slots(pass->layer, scanned ? &scan : NULL, apply_to_slot, pass);
}

static bool require_filter(const tk_world *world, const tk_bullet_filter *filter,
                           const char *call) {
    if (filter->type && !tk_is_bullet_type(tk_bullet_layer_of(world), filter->type)) {
        tk_refuse(world, TK_E_BULLET_TYPE, call, (unsigned)filter->type);
        return false;
    }
    if (filter->radius < 0) {
        tk_refuse(world, TK_E_FAULT, call, "the radius is negative");
    }
    return filter->radius >= 0;
}

uint32_t tk_bullets_count(const tk_world *world, const tk_bullet_filter *filter) {
    static const tk_bullet_filter all = {0};
    order_pass pass = {world, tk_bullet_layer_of(world), filter ? filter : &all, NULL, 0, false};
    if (require_filter(world, pass.filter, "tk_bullets_count") && pass.layer) {
        run_order_pass(&pass);
    }
    return pass.picked;
}

/* Whether the log could take one more order. It is asked first, so that a refusal is whole. */
static bool require_log_room(tk_world *world, const tk_bullet_state *layer, const char *call) {
    size_t count = layer->order_count;
    size_t size = (count ? 2 * count : 1) * sizeof(tk_bullet_order);
    bool needed = !tk_bullets_are_current(world, layer) || layer->queued;
    if (needed && !(count & (count - 1)) && !tk_heap_fits(world, size)) {
        tk_refuse(world, TK_E_HEAP_FULL, call, size);
        return false;
    }
    return true;
}

/* If `fault` is not null, the call is refused with that text. */
static uint32_t give_order(tk_world *world, const tk_bullet_filter *filter, tk_bullet_order *order,
                           const char *fault, const char *call) {
    tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (filter) {
        order->filter = *filter;
    }
    if (fault) {
        tk_refuse(world, TK_E_FAULT, call, fault);
        return 0;
    }
    if (!require_filter(world, &order->filter, call) || !layer || !layer->count ||
        !require_log_room(world, layer, call)) {
        return 0;
    }
    order_pass pass = {world, layer, &order->filter, order, 0, false};
    run_order_pass(&pass);
    if (pass.logged &&
        tk_grow_heap_array(world, &layer->orders, layer->order_count, sizeof *order)) {
        order->slots = layer->slots;
        order->jiffy = tk_trail_span(world);
        tk_orders_of(world, layer)[layer->order_count++] = *order;
    }
    tk_count_clocks(layer);
    tk_pack_slots(world, layer);
    return pass.picked;
}

uint32_t tk_bullets_cancel(tk_world *world, const tk_bullet_filter *filter) {
    tk_bullet_order order = {.verb = TK_ORDER_CANCEL};
    return give_order(world, filter, &order, NULL, "tk_bullets_cancel");
}

uint32_t tk_bullets_freeze(tk_world *world, const tk_bullet_filter *filter, tk_duration duration) {
    const char *fault = tk_bullet_time_fault(duration);
    tk_bullet_order order = {.verb = TK_ORDER_FREEZE,
                             .wait = (uint16_t)(fault ? 0 : tk_bullet_ticks(duration))};
    return give_order(world, filter, &order, fault, "tk_bullets_freeze");
}

uint32_t tk_bullets_redirect(tk_world *world, const tk_bullet_filter *filter,
                             const tk_redirect_def *redirect) {
    tk_bullet_order order = {.verb = TK_ORDER_REDIRECT};
    const char *fault = "redirect is null";
    if (redirect) {
        fault = (unsigned)redirect->from > TK_BEARING_POINT
                    ? "the bearing is unknown"
                    : tk_bullet_speed_fault(redirect->speed);
        order.from = (uint8_t)redirect->from;
        order.angle = redirect->angle;
        order.point = redirect->point;
        order.speed = redirect->speed;
    }
    return give_order(world, filter, &order, fault, "tk_bullets_redirect");
}

uint32_t tk_bullets_change_type(tk_world *world, const tk_bullet_filter *filter,
                                tk_bullet_type type, const tk_bullet_motion *motion) {
    static const char call[] = "tk_bullets_change_type";
    const tk_bullet_state *layer = tk_bullet_layer_of(world);
    if (!tk_is_bullet_type(layer, type)) {
        tk_refuse(world, TK_E_BULLET_TYPE, call, (unsigned)type);
        return 0;
    }
    motion = motion ? motion : &tk_type_record(world, layer, type)->motion;
    const char *fault = tk_motion_fault(motion);
    tk_bullet_order order = {.verb = TK_ORDER_CHANGE_TYPE, .type = (uint8_t)type};
    if (!fault) {
        order.forces = tk_forces_of(motion);
        order.wait = (uint16_t)tk_bullet_ticks(motion->delay);
    }
    return give_order(world, filter, &order, fault, call);
}
