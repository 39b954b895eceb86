/* A game's bindings, with one of each kind that native code treats in its own way. The world's user
 * pointer leads to a pointer to the script. */
#include "programs.h"

static void mix(tk_host_call *call) {
    uint32_t sum = (uint32_t)tk_arg_long(call, 0) * 31 + (uint32_t)tk_arg_fixed(call, 1);
    tk_return_long(call, (int32_t)(sum + tk_arg_bool(call, 2)));
}

static void halve(tk_host_call *call) {
    tk_return_fixed(call, tk_arg_fixed(call, 0) / 2);
}

static void make_door(tk_host_call *call) {
    tk_return_handle(call, (tk_handle){(uint32_t)tk_arg_long(call, 0), tk_arg_long(call, 0) != 13});
}

static void door_number(tk_host_call *call) {
    tk_return_long(call, (int32_t)tk_arg_handle(call, 0).slot);
}

static void return_nothing(tk_host_call *call) {
    (void)call;
}

static void misread(tk_host_call *call) {
    tk_return_fixed(call, tk_arg_fixed(call, (size_t)tk_arg_long(call, 0)));
}

static void charge(tk_host_call *call) {
    tk_host_charge(call, (uint32_t)tk_arg_long(call, 0));
}

static void quit(tk_host_call *call) {
    tk_kill(tk_host_world(call), tk_host_task(call));
}

static void call_back(tk_host_call *call) {
    tk_value argument = tk_long_value(tk_arg_long(call, 0));
    tk_value result = {0};
    (void)tk_script_call(*(tk_script **)tk_user(tk_host_world(call)), "Called", &argument, 1,
                         &result);
    tk_return_long(call, result.as.number);
}

static const tk_binding bindings[] = {
    TK_BIND_FUNCTION("HostMix(a as long, b as fixed, c as bool) as long", mix),
    TK_BIND_FUNCTION("HostHalf(x as fixed) as fixed", halve),
    TK_BIND_TYPE("hostdoor"),
    TK_BIND_FUNCTION("NewHostDoor(number as long) as hostdoor", make_door),
    TK_BIND_PROPERTY("hostdoor.Number as long", door_number, return_nothing),
    TK_BIND_FUNCTION("HostNothing() as long", return_nothing),
    TK_BIND_FUNCTION("HostMisread(index as long, x as fixed) as long", misread),
    TK_BIND_FUNCTION("HostCharge(work as long)", charge),
    TK_BIND_FUNCTION("HostQuit()", quit),
    TK_BIND_FUNCTION("HostCallBack(n as long) as long", call_back)};
static const tk_module module = TK_MODULE(bindings);

const tk_module *const all_modules[MODULE_COUNT] = {
    &tk_core_module,   &tk_timer_module,  &tk_scene_module, &tk_string_module, &tk_math_module,
    &tk_entity_module, &tk_bullet_module, &tk_stage_module, &tk_room_module,   &module};
