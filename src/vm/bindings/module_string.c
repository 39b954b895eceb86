/* Strings, for scripts. Lengths and positions are in characters, and positions count from 1. */
#include "vm/host_call.h"

enum { SLICE_LEFT, SLICE_RIGHT, SLICE_MIDDLE };

static tk_text text_argument(tk_host_call *call, size_t index) {
    size_t length = 0;
    const char *bytes = tk_arg_string(call, index, &length);
    return (tk_text){bytes, (uint32_t)length};
}

static bool is_continuation_byte(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static int32_t count_characters(tk_text text) {
    int32_t count = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        count += !is_continuation_byte(text.bytes[i]);
    }
    return count;
}

static tk_text text_after(tk_text text, int32_t characters) {
    for (; characters > 0 && text.length; characters--) {
        do {
            text.bytes++;
        } while (--text.length && is_continuation_byte(*text.bytes));
    }
    return text;
}

static void script_len(tk_host_call *call) {
    tk_return_long(call, count_characters(text_argument(call, 0)));
}

static void script_slice(tk_host_call *call) {
    tk_text text = text_argument(call, 0);
    int32_t first = 1;
    int32_t count = 0;
    if (tk_host_tag(call) == SLICE_MIDDLE) {
        (void)tk_arg_within(call, 1, "first", 1, INT32_MAX, &first);
    }
    if (!tk_arg_within(call, tk_arg_count(call) - 1, "count", 0, INT32_MAX, &count)) {
        return;
    }
    text = text_after(text, tk_host_tag(call) == SLICE_RIGHT ? count_characters(text) - count
                                                             : first - 1);
    tk_return_text(call, text.bytes, text.length - text_after(text, count).length);
}

static void script_in_str(tk_host_call *call) {
    tk_text part = text_argument(call, 1);
    int32_t position = 1;
    if (!tk_arg_within(call, 2, "first", 1, INT32_MAX, &position)) {
        return;
    }
    for (tk_text rest = text_after(text_argument(call, 0), position - 1);
         rest.length && rest.length >= part.length; rest = text_after(rest, 1), position++) {
        if (tk_text_compare((tk_text){rest.bytes, part.length}, part) == 0) {
            tk_return_long(call, position);
            return;
        }
    }
}

/* The binding's tag is 'a' to change lower case to upper, or 'A' for the reverse. */
static void script_change_case(tk_host_call *call) {
    tk_text text = text_argument(call, 0);
    tk_return_text(call, text.bytes, text.length);
    if (call->failed || !call->result[0]) {
        return;
    }
    char *copy = (char *)(tk_object_at(tk_host_world(call), call->result[0]) + 1);
    for (uint32_t i = 0; i < text.length; i++) {
        if (copy[i] >= tk_host_tag(call) && copy[i] < tk_host_tag(call) + 26) {
            copy[i] ^= 'a' ^ 'A';
        }
    }
}

static tk_text trimmed(tk_text text) {
    while (text.length && (uint8_t)text.bytes[text.length - 1] <= ' ') {
        text.length--;
    }
    while (text.length && (uint8_t)*text.bytes <= ' ') {
        text = (tk_text){text.bytes + 1, text.length - 1};
    }
    return text;
}

static void script_trim(tk_host_call *call) {
    tk_text text = trimmed(text_argument(call, 0));
    tk_return_text(call, text.bytes, text.length);
}

static void script_str(tk_host_call *call) {
    char text[TK_NUMBER_TEXT_SIZE];
    int32_t kind = tk_host_tag(call);
    int32_t value = kind == TK_VALUE_LONG    ? tk_arg_long(call, 0)
                    : kind == TK_VALUE_FIXED ? tk_arg_fixed(call, 0)
                                             : tk_arg_bool(call, 0);
    tk_return_text(call, text, tk_format_value(text, (uint32_t)value, (unsigned)kind));
}

static void script_val(tk_host_call *call) {
    const char *at = trimmed(text_argument(call, 0)).bytes;
    bool negative = *at == '-';
    uint32_t value = 0;
    for (at += negative || *at == '+'; *at >= '0' && *at <= '9'; at++) {
        value = value * 10 + (uint32_t)(*at - '0');
    }
    tk_return_long(call, (int32_t)(negative ? 0U - value : value));
}

static void script_chr(tk_host_call *call) {
    int32_t code = 0;
    if (!tk_arg_within(call, 0, "code", 1, 0x10FFFF, &code)) {
        return;
    }
    code = code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code;
    char bytes[4];
    size_t count = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = count - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3F));
    }
    bytes[0] = (char)(count == 1 ? code : code | 0xF00 >> count);
    tk_return_text(call, bytes, count);
}

static void script_asc(tk_host_call *call) {
    tk_text text = text_argument(call, 0);
    uint32_t count = text.length - text_after(text, 1).length;
    count = count < 4 ? count : 4;
    uint32_t code = (uint8_t)text.bytes[0] & (count > 1 ? 0x7FU >> count : 0xFFU);
    for (uint32_t i = 1; i < count; i++) {
        code = code << 6 | ((uint8_t)text.bytes[i] & 0x3F);
    }
    tk_return_long(call, (int32_t)code);
}

static const tk_binding string_bindings[] = {
    TK_BIND_FUNCTION("Len(text as string) as long", script_len),
    TK_BIND_FUNCTION_WITH("Left(text as string, count as long) as string", script_slice,
                          SLICE_LEFT),
    TK_BIND_FUNCTION_WITH("Right(text as string, count as long) as string", script_slice,
                          SLICE_RIGHT),
    TK_BIND_FUNCTION_WITH(
        "Mid(text as string, first as long, count as long = 2147483647) as string", script_slice,
        SLICE_MIDDLE),
    TK_BIND_FUNCTION("InStr(text as string, part as string, first as long = 1) as long",
                     script_in_str),
    TK_BIND_FUNCTION_WITH("UCase(text as string) as string", script_change_case, 'a'),
    TK_BIND_FUNCTION_WITH("LCase(text as string) as string", script_change_case, 'A'),
    TK_BIND_FUNCTION("Trim(text as string) as string", script_trim),
    TK_BIND_FUNCTION_WITH("Str(value as long) as string", script_str, TK_VALUE_LONG),
    TK_BIND_FUNCTION_WITH("Str(value as fixed) as string", script_str, TK_VALUE_FIXED),
    TK_BIND_FUNCTION_WITH("Str(value as bool) as string", script_str, TK_VALUE_BOOL),
    TK_BIND_FUNCTION("Val(text as string) as long", script_val),
    TK_BIND_FUNCTION("Chr(code as long) as string", script_chr),
    TK_BIND_FUNCTION("Asc(text as string) as long", script_asc),
};

const tk_module tk_string_module = TK_MODULE(string_bindings);
