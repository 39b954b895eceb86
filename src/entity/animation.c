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

/* tk_stride_of, in one short division for a rate that is a whole number of jiffies. */
TK_INLINE tk_stride reel_stride_of(tk_duration rate) {
    if (rate.den > 1 && (rate.num | rate.den) <= MAX_REEL_TERM) {
        uint16_t rest = 0;
        uint32_t whole = tk_divide16(rate.num, (uint16_t)rate.den, &rest);
        if (!rest) {
            return (tk_stride){whole, 0, TK_DECIMAL_DEN};
        }
    }
    return tk_stride_of(rate);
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
    tk_stride stride = reel_stride_of(animation->rate);
    if (stride.whole > MAX_REEL_TERM || stride.den > MAX_REEL_TERM) {
        return "an animation's rate must be under 65536 jiffies, with a denominator under 65536";
    }
    uint16_t length = round_length(animation->play, animation->count);
    bool too_long = tk_mul16(length, (uint16_t)stride.whole) + length > TK_MAX_JIFFIES;
    return too_long ? "an animation's round is too long" : NULL;
}

TK_INLINE void show_place(tk_reel *reel) {
    unsigned last = reel->count - 1U;
    bool returning = reel->place > last;
    unsigned index = returning ? 2 * last - reel->place : reel->place;
    reel->frame = (uint16_t)(reel->first + (reel->flags & TK_REEL_BACKWARD ? last - index : index));
    bool flipped = returning && (reel->flags & TK_REEL_FLIPS);
    reel->flags = (uint8_t)((reel->flags & ~TK_REEL_FLIPPED) | (flipped ? TK_REEL_FLIPPED : 0));
}

TK_INLINE void book_next_frame(tk_reel *reel) {
    if (!reel->part) {
        reel->due += reel->whole;
        return;
    }
    uint32_t slack = reel->slack;
    reel->due += tk_stride_advance(&(tk_stride){reel->whole, reel->part, reel->den}, &slack);
    reel->slack = (uint16_t)slack;
}

static TK_NOT_INLINE void run_any_reel(tk_reel *reel, tk_time now) {
    uint16_t length = round_length(reel->play, reel->count);
    bool repeats = reel->play == TK_PLAY_LOOP || reel->play == TK_PLAY_BOUNCE;
    while (tk_reel_due(reel, now)) {
        bool last = reel->place == length - 1;
        if (last && !repeats) {
            reel->flags &= (uint8_t)~TK_REEL_PLAYING;
        } else {
            reel->place = (uint16_t)(last ? 0 : reel->place + 1);
            book_next_frame(reel);
        }
        show_place(reel);
    }
}

/* The short cut is for a plain loop, such as every bullet may have. */
void tk_reel_run(tk_reel *reel, tk_time now) {
    if (reel->play == TK_PLAY_LOOP && reel->flags == TK_REEL_PLAYING && !reel->part &&
        now - reel->due < reel->whole) {
        reel->due += reel->whole;
        if (++reel->place == reel->count) {
            reel->place = 0;
        }
        reel->frame = (uint16_t)(reel->first + reel->place);
    } else {
        run_any_reel(reel, now);
    }
}

static tk_time end_of_round(const tk_reel *reel) {
    uint16_t frames = (uint16_t)(round_length(reel->play, reel->count) - 1 - reel->place);
    uint32_t parts = tk_mul16(frames, reel->part) + reel->den - 1 - reel->slack;
    uint16_t rest = 0;
    return reel->due + tk_mul16(frames, reel->whole) + tk_divide16(parts, reel->den, &rest);
}

static void ring_vanishing(tk_world *world, tk_alarm *alarm) {
    tk_entity_record *entity = tk_subject_of(world, (tk_action *)alarm);
    tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_DONE);
    tk_entity_finish(world, entity, TK_CAUSE_TIME_LIMIT);
}

static void stop_reel(tk_world *world, tk_entity_record *entity) {
    tk_reel_run(&entity->reel, tk_entity_now(world, entity));
    entity->reel.flags &= (uint8_t)~TK_REEL_PLAYING;
    tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_GONE);
}

const tk_action_kind tk_vanishing_kind = {.name = "vanishing", .ring = ring_vanishing};

void tk_reel_start(tk_world *world, tk_entity_record *entity, const tk_animation *animation,
                   tk_action *ending) {
    tk_stride stride = reel_stride_of(animation->rate);
    tk_reel *reel = &entity->reel;
    reel->due = tk_entity_now(world, entity);
    reel->whole = (uint16_t)stride.whole;
    reel->part = (uint16_t)stride.part;
    reel->den = (uint16_t)stride.den;
    reel->slack = reel->place = 0;
    reel->first = animation->first;
    reel->count = animation->count;
    reel->play = (uint8_t)animation->play;
    reel->flags = (uint8_t)(TK_REEL_PLAYING | (animation->backward ? TK_REEL_BACKWARD : 0) |
                            (animation->flip_on_back ? TK_REEL_FLIPS : 0));
    tk_rouse(entity);
    show_place(reel);
    book_next_frame(reel);
    if (ending) {
        tk_action_start(world, ending, &tk_vanishing_kind, entity, TK_CONCERNS_ANIMATION);
        tk_arm_at(world, &ending->alarm.node, end_of_round(reel));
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
        tk_reel_start(world, entity, animation, ending);
    }
    return TK_OK;
}

uint16_t tk_entity_frame(const tk_world *world, tk_entity handle) {
    const tk_entity_record *entity = tk_find_entity(world, handle);
    if (!entity) {
        return 0;
    }
    tk_reel reel = entity->reel;
    tk_reel_run(&reel, tk_entity_now(world, entity));
    return reel.frame;
}

void tk_entity_set_frame(tk_world *world, tk_entity handle, uint16_t frame) {
    tk_entity_record *entity = tk_find_entity(world, handle);
    if (entity) {
        if (entity->actions) {
            tk_end_actions(world, entity, TK_CONCERNS_ANIMATION, TK_GONE);
        }
        entity->reel.frame = frame;
        entity->reel.flags = 0;
    }
}

static void ring_round_over(tk_world *world, tk_alarm *alarm) {
    tk_action_end(world, (tk_action *)alarm, TK_DONE);
}

const tk_action_kind tk_animation_watch_kind = {.name = "wait for animation",
                                                .ring = ring_round_over};

void tk_begin_await_animation(tk_task_record *task, tk_entity handle) {
    static const char call[] = "tk_await_animation";
    tk_world *world = task->self->world;
    tk_entity_record *entity = tk_wait_subject(task, handle, NULL, call);
    if (!entity) {
        return;
    }
    tk_reel_run(&entity->reel, tk_entity_now(world, entity));
    if (!(entity->reel.flags & TK_REEL_PLAYING)) {
        tk_begin_settled(task, TK_DONE, call);
        return;
    }
    tk_action *action = tk_wait_take_action(task, sizeof *action, call);
    if (action) {
        tk_action_start(world, action, &tk_animation_watch_kind, entity, TK_CONCERNS_ANIMATION);
        tk_arm_at(world, &action->alarm.node, end_of_round(&entity->reel));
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
