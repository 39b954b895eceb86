/* Private: under TK_WAIT_LINES, each wait notes its line. This comes after every declaration. */
#ifndef TICKLET_PRIVATE_WAIT_LINES_H
#define TICKLET_PRIVATE_WAIT_LINES_H

#include "../wait.h"

TK_BEGIN_DECLS
/* A place is one string, so that noting it is one store: the line, a space, and the file. */
TK_API tk_self *tk_private_note_place(tk_self *self, const char *place);
TK_END_DECLS

#if defined(TK_WAIT_LINES) && TK_DEBUG_TOOLS && !defined(TK_BUILDING)
#define TK_PRIVATE_DIGITS(line) #line
#define TK_PRIVATE_PLACE(line) TK_PRIVATE_DIGITS(line) " " __FILE__
#define TK_PRIVATE_HERE(self) tk_private_note_place(self, TK_PRIVATE_PLACE(__LINE__))

/* Other waits clear their place when they end. To stay fast, tk_next does not, so this does. */
TK_INLINE bool tk_private_next_at(tk_self *self, const char *place) {
#ifdef tk_next
    tk_private_self *head = TK_PRIVATE_CAST(tk_private_self *, TK_PRIVATE_CAST(void *, self));
    head->place = place;
    bool done = tk_next(self);
    head->place = NULL;
#else
    bool done = tk_next(tk_private_note_place(self, place));
    (void)tk_private_note_place(self, NULL);
#endif
    return done;
}

#undef tk_next
#define tk_next(self) tk_private_next_at(self, TK_PRIVATE_PLACE(__LINE__))
#define tk_all(self, ...) tk_all(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await(self, ...) tk_await(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_animation(self, ...) tk_await_animation(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_bar(self) tk_await_bar(TK_PRIVATE_HERE(self))
#define tk_await_beat(self) tk_await_beat(TK_PRIVATE_HERE(self))
#define tk_await_graze(self, ...) tk_await_graze(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_hit(self, ...) tk_await_hit(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_power_below(self, ...) tk_await_power_below(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_press(self, ...) tk_await_press(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_tween(self, ...) tk_await_tween(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_await_walk(self, ...) tk_await_walk(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_call(self, ...) tk_call(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_choose(self, ...) tk_choose(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_fade_to(self, ...) tk_fade_to(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_follow(self, ...) tk_follow(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_join(self, ...) tk_join(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_linger(self) tk_linger(TK_PRIVATE_HERE(self))
#define tk_move_to(self, ...) tk_move_to(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_private_call(self, ...) tk_private_call(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_race(self, ...) tk_race(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_race_dismissing(self, ...) tk_race_dismissing(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_receive(self, ...) tk_receive(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_say(self, ...) tk_say(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_tween(self, ...) tk_tween(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_tween_value(self, ...) tk_tween_value(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_wait(self, ...) tk_wait(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_wait_until(self, ...) tk_wait_until(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_walk(self, ...) tk_walk(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_walk_to(self, ...) tk_walk_to(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_walk_to_box(self, ...) tk_walk_to_box(TK_PRIVATE_HERE(self), __VA_ARGS__)
#define tk_wave(self, ...) tk_wave(TK_PRIVATE_HERE(self), __VA_ARGS__)
#endif

#endif
