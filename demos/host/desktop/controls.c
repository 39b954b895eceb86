/* Maps SDL's keyboard, gamepad and mouse events to a host_input. */
#include "controls.h"

#define DEAD_ZONE 12000

enum { LEFT_SIDE, RIGHT_SIDE };

/* By position, so that W, A, S and D make a cross on any layout. */
static const struct {
    SDL_Scancode key;
    uint32_t button;
    int side;
} key_buttons[] = {
    {SDL_SCANCODE_UP, HOST_UP, RIGHT_SIDE},        {SDL_SCANCODE_W, HOST_UP, LEFT_SIDE},
    {SDL_SCANCODE_DOWN, HOST_DOWN, RIGHT_SIDE},    {SDL_SCANCODE_S, HOST_DOWN, LEFT_SIDE},
    {SDL_SCANCODE_LEFT, HOST_LEFT, RIGHT_SIDE},    {SDL_SCANCODE_A, HOST_LEFT, LEFT_SIDE},
    {SDL_SCANCODE_RIGHT, HOST_RIGHT, RIGHT_SIDE},  {SDL_SCANCODE_D, HOST_RIGHT, LEFT_SIDE},
    {SDL_SCANCODE_Z, HOST_A, LEFT_SIDE},           {SDL_SCANCODE_SPACE, HOST_A, LEFT_SIDE},
    {SDL_SCANCODE_PERIOD, HOST_A, RIGHT_SIDE},     {SDL_SCANCODE_X, HOST_B, LEFT_SIDE},
    {SDL_SCANCODE_LSHIFT, HOST_B, LEFT_SIDE},      {SDL_SCANCODE_RSHIFT, HOST_B, RIGHT_SIDE},
    {SDL_SCANCODE_COMMA, HOST_B, RIGHT_SIDE},      {SDL_SCANCODE_C, HOST_C, LEFT_SIDE},
    {SDL_SCANCODE_RETURN, HOST_START, RIGHT_SIDE}, {SDL_SCANCODE_KP_ENTER, HOST_START, RIGHT_SIDE},
    {SDL_SCANCODE_P, HOST_START, LEFT_SIDE},
};

static const uint32_t pad_buttons[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = HOST_UP,
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = HOST_DOWN,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = HOST_LEFT,
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = HOST_RIGHT,
    [SDL_CONTROLLER_BUTTON_A] = HOST_A,
    [SDL_CONTROLLER_BUTTON_Y] = HOST_A,
    [SDL_CONTROLLER_BUTTON_B] = HOST_B,
    [SDL_CONTROLLER_BUTTON_X] = HOST_B,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = HOST_C,
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = HOST_C,
    [SDL_CONTROLLER_BUTTON_START] = HOST_START,
};

/* Until it is read, `sides` gathers the presses. */
static void press(host_input *input, int side, uint32_t button) {
    input->pressed |= button;
    input->sides[side] |= button;
}

static void handle_key(host_input *input, const SDL_KeyboardEvent *event) {
    bool down = event->state == SDL_PRESSED;
    SDL_Keycode code = event->keysym.sym;
    SDL_Scancode place = event->keysym.scancode;
    int key = 0;
    if (code >= SDLK_F1 && code <= SDLK_F12) {
        key = HOST_KEY_F1 + code - SDLK_F1;
    } else if (code > 0 && code < HOST_KEY_F1) {
        key = code;
    } else if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z) { /* as on a Russian layout */
        key = 'a' + (int)place - SDL_SCANCODE_A;
    }
    if (key) {
        input->key_held[key] = down;
        input->key_pressed[key] |= down;
    }
    for (size_t i = 0; down && i < SDL_arraysize(key_buttons); i++) {
        if (key_buttons[i].key == place) {
            press(input, key_buttons[i].side, key_buttons[i].button);
        }
    }
}

static int clamp_below(int value, int limit) {
    return SDL_max(0, SDL_min(value, limit - 1));
}

static void move_pointer(host_controls *controls, int x, int y) {
    controls->input.pointer_x = clamp_below(x, controls->width);
    controls->input.pointer_y = clamp_below(y, controls->height);
}

static void handle_click(host_controls *controls, const SDL_MouseButtonEvent *event) {
    uint32_t button = (event->button == SDL_BUTTON_LEFT ? HOST_CLICK : 0U) |
                      (event->button == SDL_BUTTON_RIGHT ? HOST_RIGHT_CLICK : 0U);
    move_pointer(controls, event->x, event->y);
    if (event->state == SDL_PRESSED) {
        controls->clicks |= button;
        controls->input.pressed |= button;
    } else {
        controls->clicks &= ~button;
    }
}

static void add_gamepad(host_controls *controls, int device) {
    for (int i = 0; i < HOST_MAX_GAMEPADS; i++) {
        if (!controls->gamepads[i]) {
            controls->gamepads[i] = SDL_GameControllerOpen(device);
            return;
        }
    }
}

static void remove_gamepad(host_controls *controls, SDL_JoystickID instance) {
    SDL_GameController *pad = SDL_GameControllerFromInstanceID(instance);
    for (int i = 0; pad && i < HOST_MAX_GAMEPADS; i++) {
        if (controls->gamepads[i] == pad) {
            SDL_GameControllerClose(pad);
            controls->gamepads[i] = NULL;
        }
    }
}

static int side_of_gamepad(const host_controls *controls, const SDL_GameController *pad) {
    return pad == controls->gamepads[0] ? RIGHT_SIDE : LEFT_SIDE;
}

void host_controls_handle(host_controls *controls, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (!event->key.repeat) {
            handle_key(&controls->input, &event->key);
        }
        break;
    case SDL_MOUSEMOTION:
        move_pointer(controls, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_click(controls, &event->button);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
        if (event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX) {
            SDL_GameController *pad = SDL_GameControllerFromInstanceID(event->cbutton.which);
            press(&controls->input, side_of_gamepad(controls, pad),
                  pad_buttons[event->cbutton.button]);
        }
        break;
    case SDL_CONTROLLERDEVICEADDED:
        add_gamepad(controls, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        remove_gamepad(controls, event->cdevice.which);
        break;
    default:
        break;
    }
}

static uint32_t read_axis(SDL_GameController *pad, SDL_GameControllerAxis axis, uint32_t low,
                          uint32_t high) {
    int value = SDL_GameControllerGetAxis(pad, axis);
    return (value < -DEAD_ZONE ? low : 0) | (value > DEAD_ZONE ? high : 0);
}

static uint32_t read_gamepad(SDL_GameController *pad) {
    uint32_t held = read_axis(pad, SDL_CONTROLLER_AXIS_LEFTX, HOST_LEFT, HOST_RIGHT) |
                    read_axis(pad, SDL_CONTROLLER_AXIS_LEFTY, HOST_UP, HOST_DOWN);
    for (int button = 0; button < SDL_CONTROLLER_BUTTON_MAX; button++) {
        if (SDL_GameControllerGetButton(pad, (SDL_GameControllerButton)button)) {
            held |= pad_buttons[button];
        }
    }
    return held;
}

host_input host_controls_read(host_controls *controls) {
    host_input input = controls->input;
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    for (size_t i = 0; i < SDL_arraysize(key_buttons); i++) {
        input.sides[key_buttons[i].side] |= keys[key_buttons[i].key] ? key_buttons[i].button : 0;
    }
    for (int i = 0; i < HOST_MAX_GAMEPADS; i++) {
        SDL_GameController *pad = controls->gamepads[i];
        input.sides[side_of_gamepad(controls, pad)] |= pad ? read_gamepad(pad) : 0;
    }
    input.held =
        input.pressed | controls->clicks | input.sides[LEFT_SIDE] | input.sides[RIGHT_SIDE];
    input.pressed |= input.held & ~controls->last_held;
    for (int key = 0; key < HOST_KEY_COUNT; key++) {
        input.key_held[key] |= input.key_pressed[key];
        controls->input.key_pressed[key] = false;
    }
    controls->last_held = input.held;
    controls->input.pressed = controls->input.sides[LEFT_SIDE] = controls->input.sides[RIGHT_SIDE] =
        0;
    return input;
}
