/* Frame animations: starting them, advancing them, and waiting for the end of a round. */
#include "animation.h"
#include "action_types.h"
#include "core/base/duration.h"
#include "entity_remove.h"

#define MAX_ANIMATION_TERM 0xFFFFU
#define MAX_ANIMATION_FRAMES 0x7FFFU

/* How many frames one round shows. */
TK_INLINE uint16_t round_length(unsigned play, unsigned count) {
    if (play == TK_PLAY_BOUNCE_ONCE) {
        return (uint16_t)(2 * count - 1);
    }
    return (uint16_t)(play == TK_PLAY_BOUNCE && count > 1 ? 2 * count - 2 : count);
}

/* The same as tk_period_of, but one 16-bit division does for a whole number of jiffies. */
TK_INLINE tk_period frame_period_of(tk_duration rate) {
    if (rate.den > 1 && (rate.num | rate.den) <= MAX_ANIMATION_TERM) {
        uint16_t rest = 0;
        uint32_t whole = tk_divide16(rate.num, (uint16_t)rate.den, &rest);
        if (!rest) {
            return (tk_period){whole, 0, TK_DECIMAL_DEN};
        }
    }
    return tk_period_of(rate);
}

const char *tk_animation_fault(const tk_animation *animation) {
    if (!animation->count || animation->count > MAX_ANIMATION_FRAMES) {
        return "an animation's count must be 1 to 32767";
    }
    if (animation->first > MAX_ANIMATION_TERM + 1 - animation->count) {
        return "an animation's frames must end by 65535";
    }
    if ((unsigned)animation->play > TK_PLAY_VANISH) {
        return "an animation's play is unknown";
    }
    if (!animation->rate.num || tk_duration_fault(animation->rate)) {
        return "an animation's rate is zero or invalid";
    }
    tk_period period = frame_period_of(animation->rate);
    if (period.whole > MAX_ANIMATION_TERM || period.den > MAX_ANIMATION_TERM) {
        return "an animation's rate must be under 65536 jiffies, with a denominator under 65536";
    }
    uint16_t length = round_length(animation->play, animation->count);
    bool too_long = tk_mul16(length, (uint16_t)period.whole) + length > TK_MAX_JIFFIES;
    return too_long ? "an animation's round is too long" : NULL;
}

TK_INLINE void update_frame(tk_animation_state *playback) {
    unsigned last = playback->count - 1U;
    bool returning = playback->cursor > last;
    unsigned index = returning ? 2 * last - playback->cursor : playback->cursor;
    playback->frame =
        (uint16_t)(playback->first +
                   (playback->flags & TK_ANIMATION_IS_BACKWARD ? last - index : index));
    bool flipped = returning && (playback->flags & TK_ANIMATION_FLIPS);
    playback->flags = (uint8_t)((playback->flags & ~TK_ANIMATION_IS_FLIPPED) |
                                (flipped ? TK_ANIMATION_IS_FLIPPED : 0));
}

TK_INLINE void schedule_next_frame(tk_animation_state *playback) {
    if (!playback->part) {
        playback->due += playback->whole;
        return;
    }
    uint32_t remainder = playback->remainder;
    playback->due +=
        tk_period_advance(&(tk_period){playback->whole, playback->part, playback->den}, &remainder);
    playback->remainder = (uint16_t)remainder;
}

static TK_NOT_INLINE void run_any_animation(tk_animation_state *playback, tk_time now) {
    uint16_t length = round_length(playback->play, playback->count);
    bool repeats = playback->play == TK_PLAY_LOOP || playback->play == TK_PLAY_BOUNCE;
    while (tk_animation_due(playback, now)) {
        bool last = playback->cursor == length - 1;
        if (last && !repeats) {
            playback->flags &= (uint8_t)~TK_ANIMATION_IS_PLAYING;
        } else {
            playback->cursor = (uint16_t)(last ? 0 : playback->cursor + 1);
            schedule_next_frame(playback);
        }
        update_frame(playback);
    }
}

/* A plain loop has a fast path, since every bullet may play one. */
void tk_animation_run(tk_animation_state *playback, tk_time now) {
    if (playback->play == TK_PLAY_LOOP && playback->flags == TK_ANIMATION_IS_PLAYING &&
        !playback->part && now - playback->due < playback->whole) {
        playback->due += playback->whole;
        if (++playback->cursor == playback->count) {
            playback->cursor = 0;
        }
        playback->frame = (uint16_t)(playback->first + playback->cursor);
    } else {
        run_any_animation(playback, now);
    }
}

static void arm_for_end_of_round(tk_world *world, tk_action *action,
                                 const tk_animation_state *playback) {
    uint16_t frames =
        (uint16_t)(round_length(playback->play, playback->count) - 1 - playback->cursor);
    uint32_t parts = tk_mul16(frames, playback->part) + playback->den - 1 - playback->remainder;
    uint16_t rest = 0;
    uint32_t left = tk_mul16(frames, playback->whole) + tk_divide16(parts, playback->den, &rest);
    action->carry = (tk_carry){playback->den - 1U - rest, playback->den};
    tk_arm_at(world, &action->alarm.node, playback->due + left);
}

static void fire_vanishing(tk_world *world, tk_alarm *alarm) {
    tk_entity_record *entity = tk_entity_of_action(world, (tk_entity_action *)alarm);
    tk_end_actions(world, entity, TK_CHANNEL_ANIMATION, TK_DONE);
    tk_entity_finish(world, entity, TK_CAUSE_TIME_LIMIT);
}

static void stop_animation(tk_world *world, tk_entity_record *entity) {
    tk_animation_run(&entity->animation_state, tk_entity_now(world, entity));
    entity->animation_state.flags &= (uint8_t)~TK_ANIMATION_IS_PLAYING;
    entity->animation_state.den = 0; /* it has no end for catch_up_with */
    tk_end_actions(world, entity, TK_CHANNEL_ANIMATION, TK_GONE);
}

const tk_entity_action_kind tk_vanishing_kind = {.name = "vanishing", .fire = fire_vanishing};

void tk_animation_begin(tk_world *world, tk_entity_record *entity, const tk_animation *animation,
                        tk_entity_action *vanishing) {
    TK_ASSERT((animation->play == TK_PLAY_VANISH) == (vanishing != NULL));
    tk_period period = frame_period_of(animation->rate);
    tk_animation_state *playback = &entity->animation_state;
    tk_carry carry = tk_callers_carry(world);
    playback->remainder = (uint16_t)tk_period_align(&period, &carry, MAX_ANIMATION_TERM);
    playback->due = tk_entity_now(world, entity);
    playback->whole = (uint16_t)period.whole;
    playback->part = (uint16_t)period.part;
    playback->den = (uint16_t)period.den;
    playback->cursor = 0;
    playback->first = animation->first;
    playback->count = animation->count;
    playback->play = (uint8_t)animation->play;
    playback->flags =
        (uint8_t)(TK_ANIMATION_IS_PLAYING | (animation->backward ? TK_ANIMATION_IS_BACKWARD : 0) |
                  (animation->flip_on_back ? TK_ANIMATION_FLIPS : 0));
    tk_mark_dirty(entity);
    update_frame(playback);
    schedule_next_frame(playback);
    if (vanishing) {
        tk_entity_action_start(world, vanishing, &tk_vanishing_kind, entity, TK_CHANNEL_ANIMATION);
        arm_for_end_of_round(world, &vanishing->base, playback);
    }
}

tk_status tk_animate(tk_world *world, tk_entity handle, const tk_animation *animation) {
    static const char call[] = "tk_animate";
    const char *fault = animation ? tk_animation_fault(animation) : NULL;
    if (fault) {
        return tk_refuse(world, TK_E_FAULT, call, fault);
    }
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return TK_OK;
    }
    bool vanishes = animation && animation->play == TK_PLAY_VANISH;
    tk_entity_action *vanishing = vanishes ? tk_entity_action_take(world, sizeof *vanishing) : NULL;
    if (vanishes && !vanishing) {
        return tk_refuse(world, TK_E_HEAP_FULL, call, sizeof *vanishing);
    }
    stop_animation(world, entity);
    if (animation) {
        tk_animation_begin(world, entity, animation, vanishing);
    }
    return TK_OK;
}

uint16_t tk_entity_frame(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return 0;
    }
    tk_animation_state playback = entity->animation_state;
    tk_animation_run(&playback, tk_entity_now(world, entity));
    return playback.frame;
}

void tk_entity_set_frame(tk_world *world, tk_entity handle, uint16_t frame) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        if (entity->actions) {
            tk_end_actions(world, entity, TK_CHANNEL_ANIMATION, TK_GONE);
        }
        entity->animation_state.frame = frame;
        entity->animation_state.flags = 0;
        entity->animation_state.den = 0;
    }
}

static void fire_round_over(tk_world *world, tk_alarm *alarm) {
    tk_entity_action_end(world, (tk_entity_action *)alarm, TK_DONE);
}

const tk_entity_action_kind tk_animation_watch_kind = {.name = "wait for animation",
                                                       .fire = fire_round_over};

/* An animation that is shorter than the task's carry ends in the jiffy in which it began. */
static void catch_up_with(tk_self *self, const tk_animation_state *playback) {
    tk_carry own = tk_carry_of(self);
    tk_period end = {0, playback->remainder, playback->den};
    if (own.part && tk_part_over(&end, own.den) <= own.part) {
        tk_set_carry(self, &(tk_carry){end.part, end.den});
    }
}

void tk_begin_await_animation(tk_task_record *task, tk_entity handle) {
    static const char call[] = "tk_await_animation";
    tk_world *world = task->self->world;
    tk_entity_record *entity = tk_wait_find_entity(task, handle, NULL, call);
    if (!entity) {
        return;
    }
    tk_animation_state *playback = &entity->animation_state;
    tk_time now = tk_entity_now(world, entity);
    tk_animation_run(playback, now);
    if (!(playback->flags & TK_ANIMATION_IS_PLAYING)) {
        if (playback->den && playback->due == now) {
            catch_up_with(task->self, playback);
        }
        tk_begin_settled(task, TK_DONE, call);
        return;
    }
    tk_entity_action *action = tk_wait_take_action(task, sizeof *action, call);
    if (action) {
        tk_entity_action_start(world, action, &tk_animation_watch_kind, entity,
                               TK_CHANNEL_ANIMATION);
        arm_for_end_of_round(world, &action->base, &entity->animation_state);
        tk_wait_for_own_action(task, action, call);
    }
}

bool tk_await_animation(tk_self *self, tk_entity entity) {
    tk_task_record *task = tk_waiter(self, "tk_await_animation");
    if (!task) {
        return false;
    }
    tk_begin_await_animation(task, entity);
    return tk_finish_entity_wait(task, NULL);
}
