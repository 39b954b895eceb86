/* The constructors of tk_value, in which C passes arguments to a script. */
#include <ticklet/script.h>

tk_value tk_long_value(int32_t number) {
    return (tk_value){.type = TK_VALUE_LONG, .as.number = number};
}

tk_value tk_fixed_value(tk_fixed number) {
    return (tk_value){.type = TK_VALUE_FIXED, .as.number = number};
}

tk_value tk_bool_value(bool flag) {
    return (tk_value){.type = TK_VALUE_BOOL, .as.number = flag};
}

tk_value tk_string_value(const char *string) {
    return (tk_value){.type = TK_VALUE_STRING, .as.string = string};
}

tk_value tk_duration_value(tk_duration duration) {
    return (tk_value){.type = TK_VALUE_DURATION, .as.duration = duration};
}

tk_value tk_handle_value(uint32_t slot, uint32_t generation) {
    return (tk_value){.type = TK_VALUE_HANDLE, .as.handle = {slot, generation}};
}
