/* Every public call that can change a world, with the arguments to try it with. */
#ifndef TESTS_FULL_POOLS_CALLS_H
#define TESTS_FULL_POOLS_CALLS_H

/* clang-format off */
#define CALLS_IN_A_TASK(X) \
    X(tk_abort_code, (self)) \
    X(tk_accept_dismissal, (self)) \
    X(tk_actor_create, (world, &(tk_actor_def){.name = "Ann"})) \
    X(tk_actor_face_actor, (world, it.actor, it.actor)) \
    X(tk_actor_face_spot, (world, it.actor, spot)) \
    X(tk_actor_face, (world, it.actor, TK_FACING_UP)) \
    X(tk_actor_hush, (world, it.actor)) \
    X(tk_actor_place, (world, it.actor, spot)) \
    X(tk_actor_create_entity, (world, it.actor, NULL)) \
    X(tk_actor_remove, (world, it.actor)) \
    X(tk_actor_set_costume, (world, it.actor, 2)) \
    X(tk_actor_set_hidden, (world, it.actor, true)) \
    X(tk_actor_set_speed, (world, it.actor, TK_FIXED(9))) \
    X(tk_actor_start_line, (world, it.actor, "Hello")) \
    X(tk_actor_start_walk, (world, it.actor, (tk_goal){.spot = spot})) \
    X(tk_actor_stop, (world, it.actor)) \
    X(tk_add_score, (world, 0, 5)) \
    X(tk_alloc, (world, 100)) \
    X(tk_all, (self, members, 3)) \
    X(tk_animate, (world, it.entity, &vanishing)) \
    X(tk_appear_at, (self, &thing, vec)) \
    X(tk_appear, (self, &thing)) \
    X(tk_asset_hold, (self, 99)) \
    X(tk_asset_release, (self, 99)) \
    X(tk_await_animation, (self, it.entity)) \
    X(tk_await_bar, (self)) \
    X(tk_await_beat, (self)) \
    X(tk_await_graze, (self, it.entity, NULL)) \
    X(tk_await_hit, (self, it.entity, 0, NULL)) \
    X(tk_await_power_below, (self, it.entity, 1)) \
    X(tk_await_press, (self, 0, 1)) \
    X(tk_await_tween, (self, it.entity, TK_PROPERTY_X)) \
    X(tk_await_walk, (self, it.actor)) \
    X(tk_await, (self, it.signal, NULL)) \
    X(tk_beat_start, (world, TK_SEC(1), 4)) \
    X(tk_beat_stop, (world)) \
    X(tk_bullet_type_define, (world, &(tk_bullet_type_def){.name = "new", .hits = 1})) \
    X(tk_bullets_cancel, (world, NULL)) \
    X(tk_bullets_change_type, (world, NULL, 1, NULL)) \
    X(tk_bullets_fire, (world, &(tk_volley_def){.type = 1, .count = 2})) \
    X(tk_bullets_freeze, (world, NULL, TK_SEC(1))) \
    X(tk_bullets_redirect, (world, NULL, &(tk_redirect_def){.angle = 9})) \
    X(tk_call_on_host, (world, nothing, 0)) \
    X(tk_call, (self, members)) \
    X(tk_choose, (self, (const char *[]){"Yes", "No"}, 2, NULL)) \
    X(tk_count_frame_from_interrupt, (world)) \
    X(tk_cutscene_begin, (self)) \
    X(tk_cutscene_end, (self)) \
    X(tk_defer_cancel, (self, nothing, 0)) \
    X(tk_defer_copy, (self, nothing, &spot, sizeof spot)) \
    X(tk_defer_run, (self, nothing, 0)) \
    X(tk_defer, (self, nothing, 0)) \
    X(tk_dismissal_cause, (self)) \
    X(tk_dismissed, (self)) \
    X(tk_dismiss, (world, it.task)) \
    X(tk_dt, (self)) \
    X(tk_effect_emit, (world, 1, 1)) \
    X(tk_entity_attach, (world, it.entity, it.other, vec)) \
    X(tk_entity_create, (world, &thing)) \
    X(tk_entity_damage, (world, it.entity, 1, 0)) \
    X(tk_entity_detach, (world, it.entity)) \
    X(tk_entity_hold_asset, (world, it.entity, 99)) \
    X(tk_entity_kill, (world, it.entity)) \
    X(tk_entity_launch, (world, &thing, vec, vec)) \
    X(tk_entity_remove, (world, it.entity)) \
    X(tk_entity_set_acceleration, (world, it.entity, vec)) \
    X(tk_enable_shapes, (world)) \
    X(tk_entity_set_data, (world, it.entity, "bytes", 5)) \
    X(tk_entity_set_scale, (world, it.entity, TK_VEC(2, 2))) \
    X(tk_entity_set_shape, (world, it.entity, (tk_hit_shape){.radius = TK_FIXED(3)})) \
    X(tk_entity_set_tint, (world, it.entity, 0xFF0000)) \
    X(tk_entity_set_box, (world, it.entity, box)) \
    X(tk_entity_set_climb, (world, it.entity, 1, 1)) \
    X(tk_entity_set_drag, (world, it.entity, 1)) \
    X(tk_entity_set_facing, (world, it.entity, 1)) \
    X(tk_entity_set_flags, (world, it.entity, TK_FLAG_SHOT, true)) \
    X(tk_entity_set_frame, (world, it.entity, 1)) \
    X(tk_entity_set_height, (world, it.entity, 1)) \
    X(tk_entity_set_kind, (world, it.entity, 1, 2)) \
    X(tk_entity_set_hit_damage, (world, it.entity, 1)) \
    X(tk_entity_set_layer, (world, it.entity, 1)) \
    X(tk_entity_set_opacity, (world, it.entity, 1)) \
    X(tk_entity_set_player, (world, it.entity, 1)) \
    X(tk_entity_set_position, (world, it.entity, vec)) \
    X(tk_entity_set_power, (world, it.entity, 1)) \
    X(tk_entity_set_score, (world, it.entity, 1)) \
    X(tk_entity_set_sprite, (world, it.entity, 1)) \
    X(tk_entity_set_tag, (world, it.entity, 1)) \
    X(tk_entity_set_velocity, (world, it.entity, vec)) \
    X(tk_entity_teleport, (world, it.entity, vec)) \
    X(tk_event_cancel, (world, 1)) \
    X(tk_event_set_delay, (world, 1, TK_SEC(1), nothing, 0)) \
    X(tk_event_set_repeat, (world, 1, TK_SEC(1), TK_SEC(1), nothing, 0)) \
    X(tk_fade_to, (self, it.entity, 0, TK_SEC(1), TK_EASE_LINEAR)) \
    X(tk_follow, (self, it.entity, &path)) \
    X(tk_free, (world, it.block)) \
    X(tk_group_create, (world, NULL)) \
    X(tk_group_destroy, (world, it.group)) \
    X(tk_group_pause, (world, it.group)) \
    X(tk_group_resume, (world, it.group)) \
    X(tk_group_set_speed, (world, it.group, 1, 2)) \
    X(tk_hash_note, (world, 1)) \
    X(tk_join, (self, it.task)) \
    X(tk_kill, (world, it.task)) \
    X(tk_linger, (self)) \
    X(tk_move_to, (self, it.entity, vec, TK_SEC(1), TK_EASE_LINEAR)) \
    X(tk_next, (self)) \
    X(tk_path_start, (world, it.entity, &path)) \
    X(tk_post, (world, 0, nothing, 0)) \
    X(tk_race_dismissing, (self, members, 3, NULL)) \
    X(tk_race, (self, members, 3, NULL)) \
    X(tk_random_between, (world, 1, 6)) \
    X(tk_random, (world)) \
    X(tk_realloc, (world, it.block, 300)) \
    X(tk_receive, (self, NULL)) \
    X(tk_request_save, (world, 1)) \
    X(tk_restarted, (self)) \
    X(tk_run_routine, (world, it.routine)) \
    X(tk_say, (self, it.actor, "Hello")) \
    X(tk_scene_change, (world, &scene)) \
    X(tk_scene_pop, (world)) \
    X(tk_scene_push, (world, &scene)) \
    X(tk_send, (world, it.task, 1)) \
    X(tk_set_baseline_order, (world, 1, true)) \
    X(tk_set_contact_handler, (world, NULL)) \
    X(tk_set_field, (world, box)) \
    X(tk_set_score, (world, 0, 5)) \
    X(tk_set_speech_listener, (world, NULL, NULL)) \
    X(tk_set_speech_pace, (world, TK_SEC(1), TK_MS(1))) \
    X(tk_signal_create_owned, (world, it.task)) \
    X(tk_signal_create, (world)) \
    X(tk_signal_destroy, (world, it.signal)) \
    X(tk_signal_emit, (world, it.signal, 1)) \
    X(tk_spawn, (world, members)) \
    X(tk_stop_skipping, (world)) \
    X(tk_take_counted_frames, (world, 1)) \
    X(tk_task_of, (self)) \
    X(tk_task_set_time_limit, (world, it.task, TK_SEC(1))) \
    X(tk_timer_cancel, (world, it.timer)) \
    X(tk_timer_pause, (world, it.timer)) \
    X(tk_timer_resume, (world, it.timer)) \
    X(tk_timer_start, (world, &(tk_timer_def){.delay = TK_SEC(1), .handler = nothing})) \
    X(tk_timers_reset, (world)) \
    X(tk_try_receive, (self, NULL)) \
    X(tk_tween_start, (world, it.entity, &tween)) \
    X(tk_tween_stop, (world, it.entity, TK_PROPERTY_X)) \
    X(tk_tween_value, (self, &it.number, 9, TK_SEC(1), TK_EASE_LINEAR)) \
    X(tk_tween, (self, it.entity, &tween)) \
    X(tk_wait_until, (self, never, NULL)) \
    X(tk_wait, (self, TK_SEC(1))) \
    X(tk_walk_to_box, (self, it.actor, 2)) \
    X(tk_walk_to, (self, it.actor, spot)) \
    X(tk_walkbox_remove, (world, 2)) \
    X(tk_walkbox_set_polygon, (world, 3, (tk_spot[]){{0, 0}, {9, 0}, {0, 9}}, 3)) \
    X(tk_walkbox_set, (world, 2, 50, 0, 95, 60)) \
    X(tk_walkboxes_clear, (world)) \
    X(tk_walk, (self, it.actor, (tk_goal){.spot = spot})) \
    X(tk_wave_index, (self)) \
    X(tk_wave, (self, &(tk_wave_def){members[0], 2, TK_SEC(1)}, NULL)) \
    X(tk_why, (self)) \
    X(tk_within, (self, TK_SEC(999))) \
    X(tk_world_of, (self))

#define CALLS_BETWEEN_STEPS(X) \
    X(tk_input_hold_line, (world, it.actor, true)) \
    X(tk_input_next_line, (world)) \
    X(tk_input_pick, (world, 0)) \
    X(tk_input_skip_all, (world, true)) \
    X(tk_input_skip, (world)) \
    X(tk_load, (world, &saving, save.bytes, save.size)) \
    X(tk_save, (world, &saving, NULL, 0, NULL)) \
    X(tk_scene_change, (world, &scene)) \
    X(tk_scene_push, (world, &scene)) \
    X(tk_script_call, (it.script, "Count", NULL, 0, NULL)) \
    X(tk_script_load, (world, &script_def)) \
    X(tk_script_spawn, (it.script, "Nap", NULL, 0)) \
    X(tk_set_input, (world, 0, 1)) \
    X(tk_set_input_words, (world, 0, (const uint32_t[]){1}, 1)) \
    X(tk_set_stage_input, (world, 1)) \
    /* Last, because a restore does not undo these for good. */ \
    X(tk_script_reload, (it.script, &patched_def)) \
    X(tk_script_unload, (it.script))
/* clang-format on */

/* These take no room in a world, or else only run code whose calls are listed above. */
#define OTHER_CALLS                                                                                \
    " tk_abort tk_history_create tk_load_file tk_profiler_add tk_profiler_remove"                  \
    " tk_post_from_interrupt tk_recorder_create tk_replay_prepare tk_replay_step tk_restore "      \
    "tk_rollback_create"                                                                           \
    " tk_save_file tk_snapshot tk_stack_report_create tk_step tk_step_again tk_step_skipping"      \
    " tk_sync_test_create tk_trace_start tk_watcher_reload tk_world_destroy tk_debugger_create"    \
    " tk_match_set_world tk_outside_attach tk_outside_detach "

#endif
