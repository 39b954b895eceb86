#include "animation.h"
#include "action_types.h"
#include "core/base/duration.h"

#define MAX_REEL_TERM 0xFFFFU
#define MAX_REEL_FRAMES 0x7FFFU

/* How many frames one round shows. */
TK_INLINE uint16_t round_length(unsigned play, unsigned count) {
    if (play == TK_PLAY_BOUNCE_ONCE) {
        return (uint16_t)(2 * count - 1);
    }
    return (uint16_t)(play == TK_PLAY_BOUNCE && count > 1 ? 2 * count - 2 : count);
}

/* tk_period_of, in one short division for a rate that is a whole number of jiffies. */
TK_INLINE tk_period reel_stride_of(tk_duration rate) {
    if (rate.den > 1 && (rate.num | rate.den) <= MAX_REEL_TERM) {
        uint16_t rest = 0;
        uint32_t whole = tk_divide16(rate.num, (uint16_t)rate.den, &rest);
        if (!rest) {
            return (tk_period){whole, 0, TK_DECIMAL_DEN};
        }
    }
    return tk_period_of(rate);
}

const char *tk_animation_fault(const tk_animation *animation) {
    if (!animation->count || animation->count > MAX_REEL_FRAMES) {
        return "an animation's count must be 1 to 32767";
    }
    if (animation->first > MAX_REEL_TERM + 1 - animation->count) {
        return "an animation's frames must end by 65535";
    }
    if ((unsigned)animation->play > TK_PLAY_VANISH) {
        return "an animation's play is unknown";
    }
    if (!animation->rate.num || tk_duration_fault(animation->rate)) {
        return "an animation's rate is zero or invalid";
    }
    tk_period stride = reel_stride_of(animation->rate);
    if (stride.whole > MAX_REEL_TERM || stride.den > MAX_REEL_TERM) {
        return "an animation's rate must be under 65536 jiffies, with a denominator under 65536";
    }
    uint16_t length = round_length(animation->play, animation->count);
    bool too_long = tk_mul16(length, (uint16_t)stride.whole) + length > TK_MAX_JIFFIES;
    return too_long ? "an animation's round is too long" : NULL;
}

TK_INLINE void show_place(tk_animation_state *animation_state) {
    unsigned last = animation_state->count - 1U;
    bool returning = animation_state->place > last;
    unsigned index = returning ? 2 * last - animation_state->place : animation_state->place;
    animation_state->frame =
        (uint16_t)(animation_state->first +
                   (animation_state->flags & TK_ANIMATION_IS_BACKWARD ? last - index : index));
    bool flipped = returning && (animation_state->flags & TK_ANIMATION_FLIPS);
    animation_state->flags = (uint8_t)((animation_state->flags & ~TK_ANIMATION_IS_FLIPPED) |
                                       (flipped ? TK_ANIMATION_IS_FLIPPED : 0));
}

TK_INLINE void book_next_frame(tk_animation_state *animation_state) {
    if (!animation_state->part) {
        animation_state->due += animation_state->whole;
        return;
    }
    uint32_t remainder = animation_state->remainder;
    animation_state->due += tk_period_advance(
        &(tk_period){animation_state->whole, animation_state->part, animation_state->den},
        &remainder);
    animation_state->remainder = (uint16_t)remainder;
}

static TK_NOT_INLINE void run_any_reel(tk_animation_state *animation_state, tk_time now) {
    uint16_t length = round_length(animation_state->play, animation_state->count);
    bool repeats = animation_state->play == TK_PLAY_LOOP || animation_state->play == TK_PLAY_BOUNCE;
    while (tk_animation_due(animation_state, now)) {
        bool last = animation_state->place == length - 1;
        if (last && !repeats) {
            animation_state->flags &= (uint8_t)~TK_ANIMATION_IS_PLAYING;
        } else {
            animation_state->place = (uint16_t)(last ? 0 : animation_state->place + 1);
            book_next_frame(animation_state);
        }
        show_place(animation_state);
    }
}

/* The short cut is for a plain loop, such as every bullet may have. */
void tk_animation_run(tk_animation_state *animation_state, tk_time now) {
    if (animation_state->play == TK_PLAY_LOOP &&
        animation_state->flags == TK_ANIMATION_IS_PLAYING && !animation_state->part &&
        now - animation_state->due < animation_state->whole) {
        animation_state->due += animation_state->whole;
        if (++animation_state->place == animation_state->count) {
            animation_state->place = 0;
        }
        animation_state->frame = (uint16_t)(animation_state->first + animation_state->place);
    } else {
        run_any_reel(animation_state, now);
    }
}

static tk_time end_of_round(const tk_animation_state *animation_state) {
    uint16_t frames = (uint16_t)(round_length(animation_state->play, animation_state->count) - 1 -
                                 animation_state->place);
    uint32_t parts = tk_mul16(frames, animation_state->part) + animation_state->den - 1 -
                     animation_state->remainder;
    uint16_t rest = 0;
    return animation_state->due + tk_mul16(frames, animation_state->whole) +
           tk_divide16(parts, animation_state->den, &rest);
}

static void ring_vanishing(tk_world *world, tk_alarm *alarm) {
    tk_entity_record *entity = tk_subject_of(world, (tk_action *)alarm);
    tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_DONE);
    tk_entity_finish(world, entity, TK_CAUSE_TIME_LIMIT);
}

static void stop_reel(tk_world *world, tk_entity_record *entity) {
    tk_animation_run(&entity->animation_state, tk_entity_now(world, entity));
    entity->animation_state.flags &= (uint8_t)~TK_ANIMATION_IS_PLAYING;
    tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_GONE);
}

const tk_action_kind tk_vanishing_kind = {.name = "vanishing", .fire = ring_vanishing};

void tk_animation_begin(tk_world *world, tk_entity_record *entity, const tk_animation *animation,
                        tk_action *ending) {
    tk_period stride = reel_stride_of(animation->rate);
    tk_animation_state *animation_state = &entity->animation_state;
    animation_state->due = tk_entity_now(world, entity);
    animation_state->whole = (uint16_t)stride.whole;
    animation_state->part = (uint16_t)stride.part;
    animation_state->den = (uint16_t)stride.den;
    animation_state->remainder = animation_state->place = 0;
    animation_state->first = animation->first;
    animation_state->count = animation->count;
    animation_state->play = (uint8_t)animation->play;
    animation_state->flags =
        (uint8_t)(TK_ANIMATION_IS_PLAYING | (animation->backward ? TK_ANIMATION_IS_BACKWARD : 0) |
                  (animation->flip_on_back ? TK_ANIMATION_FLIPS : 0));
    tk_mark_dirty(entity);
    show_place(animation_state);
    book_next_frame(animation_state);
    if (ending) {
        tk_action_start(world, ending, &tk_vanishing_kind, entity, TK_CONCERNS_ANIMATION);
        tk_arm_at(world, &ending->alarm.node, end_of_round(animation_state));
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
    tk_action *ending = vanishes ? tk_action_take(world, sizeof *ending) : NULL;
    if (vanishes && !ending) {
        return tk_refuse(world, TK_E_HEAP_FULL, call, sizeof *ending);
    }
    stop_reel(world, entity);
    if (animation) {
        tk_animation_begin(world, entity, animation, ending);
    }
    return TK_OK;
}

uint16_t tk_entity_frame(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return 0;
    }
    tk_animation_state animation_state = entity->animation_state;
    tk_animation_run(&animation_state, tk_entity_now(world, entity));
    return animation_state.frame;
}

void tk_entity_set_frame(tk_world *world, tk_entity handle, uint16_t frame) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        if (entity->actions) {
            tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_GONE);
        }
        entity->animation_state.frame = frame;
        entity->animation_state.flags = 0;
    }
}

static void ring_round_over(tk_world *world, tk_alarm *alarm) {
    tk_action_end(world, (tk_action *)alarm, TK_DONE);
}

const tk_action_kind tk_animation_watch_kind = {.name = "wait for animation",
                                                .fire = ring_round_over};

void tk_begin_await_animation(tk_task_record *task, tk_entity handle) {
    static const char call[] = "tk_await_animation";
    tk_world *world = task->self->world;
    tk_entity_record *entity = tk_wait_subject(task, handle, NULL, call);
    if (!entity) {
        return;
    }
    tk_animation_run(&entity->animation_state, tk_entity_now(world, entity));
    if (!(entity->animation_state.flags & TK_ANIMATION_IS_PLAYING)) {
        tk_begin_settled(task, TK_DONE, call);
        return;
    }
    tk_action *action = tk_wait_take_action(task, sizeof *action, call);
    if (action) {
        tk_action_start(world, action, &tk_animation_watch_kind, entity, TK_CONCERNS_ANIMATION);
        tk_arm_at(world, &action->alarm.node, end_of_round(&entity->animation_state));
        tk_wait_for_own_action(task, action, call);
    }
}

bool tk_await_animation(tk_self *self, tk_entity entity) {
    tk_task_record *task = tk_waiter(self, "tk_await_animation");
    if (!task) {
        return false;
    }
    tk_begin_await_animation(task, entity);
    return tk_finish_action_wait(task, NULL);
}
