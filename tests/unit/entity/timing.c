/* Animations, tweens, paths, waves and beats. Each story must read the same at every frame rate. */
#include "rig.h"

static void log_frames(tk_animation animation, int count) {
    tk_world *world = open_world(NULL);
    animation.first = 4;
    animation.count = 3;
    animation.rate = TK_NTSC;
    tk_entity_create(world, &(tk_entity_def){.animation = &animation});
    char text[32] = "";
    for (int i = 0; i < count; i++) {
        tk_sprite sprite;
        bool shown = tk_draw_list(world, &sprite, 1);
        text[i] = (char)(!shown ? '-' : (sprite.flip_x ? 'A' : 'a') + sprite.frame - 4);
        run_steps(world, 1);
    }
    close_world(world);
    log_word("%s", text);
}

TEST(animations_play_in_every_way) {
    log_frames((tk_animation){.play = TK_PLAY_LOOP}, 7);
    assert_log("abcabca");
    log_frames((tk_animation){.play = TK_PLAY_ONCE, .backward = true}, 5);
    assert_log("cbaaa");
    log_frames((tk_animation){.play = TK_PLAY_BOUNCE, .flip_on_back = true}, 9);
    assert_log("abcBabcBa");
    log_frames((tk_animation){.play = TK_PLAY_BOUNCE_ONCE}, 7);
    assert_log("abcbaaa");
    log_frames((tk_animation){.play = TK_PLAY_VANISH}, 5);
    assert_log("abc--");
}

TASK(watch_animations) {
    tk_entity it = tk_entity_create(world, NULL);
    tk_animate(world, it, &(tk_animation){.count = 3, .rate = TK_FPS(7)});
    for (int round = 1; round <= 7; round++) {
        tk_await_animation(self, it);
        if (round == 1 || round == 7) {
            log_at(world, "frame%d", tk_entity_frame(world, it));
        }
    }
    tk_await_animation(tk_within(self, TK_JIFFIES(50)), it);
    log_at(world, "%s%d", tk_outcome_name(tk_why(self)), tk_entity_frame(world, it));
    tk_animate(world, it, &(tk_animation){.count = 50, .rate = TK_KHZ(1), .play = TK_PLAY_VANISH});
    tk_await_animation(self, it);
    log_why(self);
    tk_await_animation(self, it);
    log_why(self);
}

TEST(animations_end_at_exact_jiffies) {
    assert_story(watch_animations,
                 "frame0@129 frame0@900 TK_TIMED_OUT1@950 TK_DONE@965 TK_GONE@965");
}

static void log_place(tk_self *self, tk_entity entity) {
    tk_vec at = tk_entity_position(tk_world_of(self), entity);
    log_at(tk_world_of(self), "%s(%.2f,%.2f)", tk_outcome_name(tk_why(self)), real(at.x),
           real(at.y));
}

TASK(glide) {
    tk_entity me = tk_appear(self, &(tk_entity_def){.velocity = TK_VEC(9, 9)});
    tk_move_to(tk_within(self, TK_JIFFIES(101)), me, TK_VEC(10, -20), TK_JIFFIES(101),
               TK_EASE_OUT_BACK);
    log_place(self, me);
    tk_move_to(tk_within(self, TK_JIFFIES(50)), me, TK_VEC(110, -20), TK_JIFFIES(100),
               TK_EASE_IN_QUAD);
    tk_wait(self, TK_JIFFIES(49));
    log_place(self, me);
    tk_task_set_time_limit(world, tk_task_of(self), TK_JIFFIES(33));
    tk_fade_to(self, me, 55, TK_JIFFIES(66), TK_EASE_LINEAR);
    log_why(self);
    tk_accept_dismissal(self);
    tk_wait(self, TK_JIFFIES(67));
    log_word("%d", tk_entity_opacity(world, me));
    tk_tween(self, me,
             &(tk_tween_def){.property = TK_PROPERTY_HEIGHT, .value = 5, .relative = true});
    log_at(world, "%d", tk_entity_height(world, me));
    tk_tween_start(world, me,
                   &(tk_tween_def){.property = TK_PROPERTY_FACING,
                                   .value = TK_DEGREES(270),
                                   .duration = TK_JIFFIES(10)});
    tk_wait(self, TK_JIFFIES(5));
    log_word("%d", tk_entity_facing(world, me) == TK_DEGREES(315));
    int32_t brightness = 16;
    tk_tween_value(tk_within(self, TK_JIFFIES(10)), &brightness, 0, TK_JIFFIES(40), TK_EASE_LINEAR);
    log_at(world, "%d", brightness);
    tk_tween_value(self, &brightness, 99, TK_JIFFIES(7), TK_EASE_OUT_ELASTIC);
    log_at(world, "%d", brightness);
}

TEST(tweens_arrive_or_stop_at_exact_jiffies) {
    assert_story(glide, "TK_DONE(10.00,-20.00)@101 TK_DONE(35.00,-20.00)@200 TK_DISMISSED@233 155 "
                        "5@300 1 12@315 99@322");
}

TASK(weave) {
    tk_entity it = tk_entity_create(
        world, &(tk_entity_def){.velocity = TK_VEC(50, 30), .lifetime = TK_JIFFIES(310)});
    tk_tween_start(
        world, it,
        &(tk_tween_def){
            .property = TK_PROPERTY_X, .value = TK_FIXED(8), .duration = TK_HZ(7), .bounce = true});
    for (int i = 0; i < 7; i++) {
        tk_await_tween(self, it, TK_PROPERTY_X);
    }
    log_place(self, it);
    tk_await_tween(self, it, TK_PROPERTY_Y);
    log_why(self);
    tk_await_tween(self, it, TK_PROPERTY_X);
    log_why(self);
}

TEST(a_bounce_does_not_drift_and_ends_with_its_entity) {
    assert_story(weave, "TK_DONE(8.00,30.00)@300 TK_DONE@300 TK_GONE@310");
}

TASK(patrol) {
    static const tk_vec points[] = {TK_VEC_INIT(30, 40), TK_VEC_INIT(30, 40), TK_VEC_INIT(30, 60)};
    tk_entity me = tk_appear(self, NULL);
    tk_path path = {.points = points, .count = 3, .speed = TK_FIXED(70), .turn = true};
    tk_follow(self, me, &path);
    log_place(self, me);
    log_word("%d", tk_entity_facing(world, me) == TK_DEGREES(90));
    path.mirrored = path.smooth = true;
    path.speed = TK_FIXED(50);
    tk_path_start(world, me, &path);
    tk_wait(self, TK_JIFFIES(150));
    log_place(self, me);
    tk_await_tween(self, me, TK_PROPERTY_POSITION);
    log_place(self, me);
    path = (tk_path){points + 1, 2, TK_FIXED(100), .loop = true};
    tk_entity_teleport(world, me, points[0]);
    tk_path_start(world, me, &path);
    tk_wait(self, TK_JIFFIES(90));
    tk_tween_stop(world, me, TK_PROPERTY_POSITION);
    tk_wait(self, TK_JIFFIES(90));
    log_place(self, me);
}

TEST(paths_pass_through_their_points_on_time) {
    assert_story(patrol, "TK_DONE(30.00,60.00)@300 1 TK_DONE(15.00,80.00)@450 "
                         "TK_DONE(0.00,120.00)@720 TK_DONE(30.00,50.00)@900");
}

typedef struct {
    char letter;
} member_args;

TK_TASK(member, member_args) {
    tk_world *world = tk_world_of(self);
    uint32_t index = tk_wave_index(self);
    log_at(world, "%c%u", args->letter, index);
    tk_entity me = tk_appear(self, &(tk_entity_def){.power = 1, .lifetime = TK_JIFFIES(200)});
    tk_entity_damage(world, me, index == 1, TK_NO_PLAYER);
    if (tk_linger(self) == TK_CAUSE_PARENT) {
        log_at(world, "off");
    }
}

TASK(send_waves) {
    uint32_t destroyed = 0;
    tk_wave(self, &(tk_wave_def){{TK_WITH(member, 'a')}, 4, TK_HZ(7)}, &destroyed);
    log_why(self);
    log_word("%u", destroyed);
    tk_wave(tk_within(self, TK_JIFFIES(71)), &(tk_wave_def){{TK_WITH(member, 'b')}, 9, TK_MS(200)},
            NULL);
    log_why(self);
    tk_wave(self, &(tk_wave_def){.task = {TK_WITH(member, 'c')}}, NULL);
    log_why(self);
    tk_wave(self, &(tk_wave_def){{TK_WITH(member, 'd')}, 9, TK_SEC(60)}, NULL);
}

TEST(waves_keep_their_gap_and_wait_for_all) {
    assert_story(send_waves, "a0@0 a1@43 a2@86 a3@129 TK_DONE@329 1 b0@329 b1@389 "
                             "TK_TIMED_OUT@400 off@400 TK_DONE@400 d0@400");
}

TASK(crowd_out) {
    tk_wave(self, &(tk_wave_def){.task = {TK_WITH(member, 'a')}, .count = 2}, NULL);
    log_why(self);
}

TEST_IN(a_wave_skips_a_member_that_has_no_room, .max_tasks = 2) {
    TK_SPAWN(world, crowd_out);
    run_steps(world, 50);
    assert_refused(TK_ERR_CAPACITY, "raise max_tasks");
    assert_log("a0@0 TK_DONE@200");
}

TASK(conduct) {
    tk_await_beat(self);
    log_why(self);
    tk_beat_start(world, TK_BPM(140), 3);
    tk_await_beat(self);
    log_at(world, "beat%u", tk_beat_count(world));
    tk_await_bar(self);
    log_at(world, "beat%u", tk_beat_count(world));
    tk_await_bar(tk_within(self, TK_JIFFIES(14)));
    log_why(self);
    tk_beat_start(world, TK_BPM(120), 4);
    tk_await_bar(self);
    log_why(self);
}

TEST(beats_and_bars_fall_on_exact_jiffies) {
    assert_story(conduct, "TK_GONE@0 beat1@129 beat3@386 TK_TIMED_OUT@400 TK_DONE@1000");
}

TASK(count_bars) {
    int bars = 0;
    while (tk_await_bar(self)) {
        bars++;
    }
    log_word("%d %s", bars, tk_outcome_name(tk_why(self)));
}

TEST_IN(an_hour_of_music_does_not_drift_and_pauses_with_its_scene, .frame = TK_PAL) {
    tk_beat_start(world, TK_BPM(133), 4);
    TK_SPAWN(world, count_bars);
    run_steps(world, 50 * 3600 - 1);
    tk_scene_push(world, &(tk_scene_def){0});
    tk_beat_start(world, TK_BPM(60), 4);
    run_steps(world, 500);
    assert_int_equal(tk_beat_count(world), 10);
    tk_scene_pop(world);
    assert_int_equal(tk_beat_count(world), 133 * 60 - 1);
    run_steps(world, 1);
    assert_int_equal(tk_beat_count(world), 133 * 60);
    tk_beat_stop(world);
    run_steps(world, 1);
    assert_log("1995 TK_GONE");
}

TASK(move_for_a_second) {
    tk_move_to(self, tk_entity_tagged(world, 1), TK_VEC(9, 0), TK_SEC(1), TK_EASE_LINEAR);
    log_why(self);
}

TEST(a_tween_runs_on_its_entitys_clock) {
    tk_group group = tk_group_create(world, NULL);
    tk_group_set_speed(world, group, 1, 2);
    tk_entity_create(world, &(tk_entity_def){.tag = 1, .group = group});
    TK_SPAWN(world, move_for_a_second);
    run_steps(world, 20);
    tk_group_pause(world, group);
    run_steps(world, 200);
    tk_group_resume(world, group);
    tk_timers_reset(world);
    run_steps(world, 200);
    assert_log("TK_DONE@1600");
}

TEST(a_smooth_path_keeps_its_direction_and_its_speed) {
    for (uint32_t seed = 1; seed <= 60; seed++) {
        uint32_t dice = seed;
        bool straight = seed % 2;
        tk_vec points[5];
        tk_vec at = {0, 0};
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            int32_t most = roll(&dice, 2) ? 300 : 6;
            at.x += TK_FIXED((int32_t)roll(&dice, (uint32_t)most));
            at.y += straight ? 0 : TK_FIXED((int32_t)roll(&dice, (uint32_t)most) - most / 2);
            points[i] = at;
        }
        tk_world *other = open_at(TK_JIFFIES(1));
        tk_entity it = tk_entity_create(other, NULL);
        tk_path_start(other, it, &(tk_path){points, 5, TK_FIXED(150), .smooth = true});
        for (tk_vec last = {0, 0}; last.x != at.x || last.y != at.y;) {
            run_steps(other, 1);
            tk_vec now = tk_entity_position(other, it);
            assert_true(!straight || now.x >= last.x);
            assert_true(real(tk_vec_distance(last, now)) <= 1); /* a leg may lose one jiffy */
            assert_true(tk_now(other) < 4000);
            last = now;
        }
        close_world(other);
    }
}
