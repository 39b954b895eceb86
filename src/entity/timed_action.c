/* What tweens and paths share: their timing, and taking control of a body. */
#include "timed_action.h"
#include "body.h"

void tk_timed_action_begin(tk_world *world, tk_timed_action *timed, tk_period *period) {
    uint32_t jiffies = tk_carry_advance(&timed->action.base.carry, period);
    timed->start = tk_action_now(world, &timed->action.base);
    if (jiffies != timed->length) {
        timed->length = jiffies;
        timed->reciprocal = jiffies ? 0xFFFFFFFFU / jiffies : 0;
    }
    tk_arm(world, &timed->action.base.alarm.node, jiffies);
}

tk_body *tk_take_control(tk_world *world, tk_entity_record *entity, unsigned channels) {
    tk_body *body = tk_body_catch_up(world, entity);
    tk_end_actions(world, entity, channels, TK_GONE);
    tk_body_begin_edit(body);
    if (channels & TK_CHANNEL_X) {
        body->x.velocity = body->x.half_accel = (tk_exact){0, 0};
    }
    if (channels & TK_CHANNEL_Y) {
        body->y.velocity = body->y.half_accel = (tk_exact){0, 0};
    }
    tk_body_end_edit(body);
    if (channels & TK_CHANNEL_HEIGHT) {
        tk_body_set_climb(body, 0, 0);
    }
    return body;
}

void tk_timed_action_stop(tk_world *world, tk_entity_action *action) {
    (void)tk_body_catch_up(world, tk_entity_of_action(world, action));
}
