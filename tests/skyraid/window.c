/* The desktop host, on SDL's dummy drivers and a virtual gamepad. */
#include "support/fixture.h"

#include <SDL.h>

#include "host/host.h"

typedef struct probe {
    SDL_Joystick *pad;
    int steps, draws, pads;
    size_t samples;
    uint32_t last_held;
} probe;

static void tap(SDL_Scancode scancode, SDL_Keycode key) {
    SDL_Event event = {.key = {.type = SDL_KEYDOWN,
                               .state = SDL_PRESSED,
                               .keysym = {.scancode = scancode, .sym = key}}};
    SDL_PushEvent(&event);
    event.key.type = SDL_KEYUP;
    event.key.state = SDL_RELEASED;
    SDL_PushEvent(&event);
}

/* With its stick pushed left, and a little down. */
static SDL_Joystick *plug_in_a_pad(void) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -30000);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 3000);
    return pad;
}

/* Each move waits for the last to show, since a slow machine may run several steps at once. */
static bool step(void *user, const host_input *input) {
    probe *seen = user;
    if (seen->steps++ == 0) {
        tap(SDL_SCANCODE_Z, SDLK_z);
        SDL_PushEvent(&(SDL_Event){.type = SDL_RENDER_DEVICE_RESET});
    }
    if (input->held == seen->last_held) {
        return seen->steps < 500;
    }
    seen->last_held = input->held;
    log_word("%x/%x%s", input->held, input->pressed, input->key_pressed['z'] ? "z" : "");
    if (input->held == 0 && !seen->pad) {
        seen->pad = plug_in_a_pad();
    } else if (input->held == HOST_LEFT) {
        SDL_JoystickSetVirtualButton(seen->pad, SDL_CONTROLLER_BUTTON_START, 1);
    }
    return !(input->held & HOST_START);
}

static void draw(void *user, host_canvas *canvas) {
    ((probe *)user)->draws++;
    host_text(canvas, -3, canvas->height - 3, "Clipped at both ends", 0xFFFFFF);
}

static void mix(void *user, int16_t *samples, size_t count) {
    SDL_memset(samples, 0, count * sizeof *samples);
    ((probe *)user)->samples += count;
}

static void a_tap_and_a_gamepad_reach_the_game(void **state) {
    (void)state;
    probe seen = {0};
    host_app app = {"probe", 64, 48, TK_PAL, .user = &seen, .step = step, .draw = draw, .mix = mix};
    assert_int_equal(host_run(&app), HOST_QUIT);
    assert_log("10/10z 0/0 4/4 84/80");
    assert_true(seen.draws > 0);
    assert_int_equal(seen.samples, (seen.steps - 1) * (HOST_SAMPLE_RATE / 50));
}

/* Plugs in a pad, waits to feel its stick, and pulls it out: more times than there are places. */
static bool plug_pads(void *user, const host_input *input) {
    probe *seen = user;
    if (!seen->pad && !input->held) {
        seen->pad = plug_in_a_pad();
    } else if (seen->pad && input->held == HOST_LEFT) {
        SDL_JoystickClose(seen->pad);
        SDL_JoystickDetachVirtual(0);
        seen->pad = NULL;
        seen->pads++;
    }
    return seen->pads < 6 && seen->steps++ < 500;
}

static void gamepads_come_and_go(void **state) {
    (void)state;
    probe seen = {0};
    host_app app = {"probe", 64, 48, TK_PAL, .user = &seen, .step = plug_pads, .draw = draw};
    assert_int_equal(host_run(&app), HOST_QUIT);
    assert_int_equal(seen.pads, 6);
}

/* A pause stands in for the silence of a lost device. SDL gives the first device this number. */
static bool unplug_speaker(void *user, const host_input *input) {
    const SDL_AudioDeviceID device = 2;
    probe *seen = user;
    (void)input;
    if (seen->steps++ == 0) {
        SDL_PauseAudioDevice(device, 1);
        log_word("paused%d", SDL_GetAudioDeviceStatus(device) == SDL_AUDIO_PAUSED);
        SDL_PushEvent(&(SDL_Event){.adevice = {.type = SDL_AUDIODEVICEREMOVED, .which = device}});
    } else if (SDL_GetAudioDeviceStatus(device) == SDL_AUDIO_PLAYING) {
        log_word("playing");
        return false;
    }
    return seen->steps < 100;
}

static void sound_comes_back_after_its_device_is_unplugged(void **state) {
    (void)state;
    probe seen = {0};
    host_app app = {"probe",      64,        48, .user = &seen, .step = unplug_speaker,
                    .draw = draw, .mix = mix};
    assert_int_equal(host_run(&app), HOST_QUIT);
    assert_log("paused1 playing");
}

/* The keys are those of a Russian layout, on which R gives a Cyrillic letter. */
static bool type_on_both_sides(void *user, const host_input *input) {
    probe *seen = user;
    if (seen->steps++ == 0) {
        tap(SDL_SCANCODE_W, 0x446);
        tap(SDL_SCANCODE_PERIOD, 0x44E);
        tap(SDL_SCANCODE_R, 0x43A);
    }
    if (input->held) {
        log_word("%x=%x+%x r%d", input->held, input->sides[0], input->sides[1],
                 input->key_held['r']);
    }
    return !input->held && seen->steps < 500;
}

static void keys_have_a_side_and_work_on_any_layout(void **state) {
    (void)state;
    probe seen = {0};
    host_app app = {"probe", 64, 48, .user = &seen, .step = type_on_both_sides, .draw = draw};
    assert_int_equal(host_run(&app), HOST_QUIT);
    assert_log("11=1+10 r1");
}

int main(void) {
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
    SDL_setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_and_a_gamepad_reach_the_game),
        cmocka_unit_test(keys_have_a_side_and_work_on_any_layout),
        cmocka_unit_test(gamepads_come_and_go),
        cmocka_unit_test(sound_comes_back_after_its_device_is_unplugged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
