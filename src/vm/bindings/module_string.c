/* Strings, for scripts. Lengths and positions are in characters, and positions count from 1. */
#include "core/state/rules.h"
#include "vm/host_call.h"
#include "vm/inline_built_ins.h"
#include "vm/string_layout.h"
#include "vm/work_limit.h"

enum { SLICE_LEFT, SLICE_RIGHT, SLICE_MIDDLE = TK_BUILT_IN_mid };

/* Unlike tk_arg_string this never copies, so no zero need follow the bytes. */
static tk_text text_argument(tk_host_call *call, size_t index) {
    return tk_text_of(call->vm->script, tk_arg_string_ref(call, index));
}

static tk_text after_first_character(tk_text text) {
    do {
        text.bytes++;
    } while (--text.length && tk_is_continuation_byte(*text.bytes));
    return text;
}

static void script_len(tk_host_call *call) {
    tk_script *script = call->vm->script;
    uint32_t string = tk_arg_string_ref(call, 0);
    tk_return_long(call, (int32_t)tk_string_characters(script, string, tk_text_of(script, string)));
}

/* Leaves the message to tk_arg_within. */
static inline uint32_t argument_from(tk_host_call *call, size_t index, const char *what,
                                     int32_t low) {
    int32_t value = tk_arg_long(call, index);
    if (TK_UNLIKELY(value < low)) {
        (void)tk_arg_within(call, index, what, low, INT32_MAX, &value);
    }
    return (uint32_t)value;
}

static void script_slice(tk_host_call *call) {
    int32_t form = call->import->binding->value;
    uint32_t skipped = form == SLICE_MIDDLE ? argument_from(call, 1, "first", 1) - 1 : 0;
    uint32_t count = argument_from(call, call->count - 1U, "count", 0);
    uint32_t string = tk_arg_string_ref(call, 0);
    if (call->failed) {
        return;
    }
    tk_script *script = call->vm->script;
    tk_text text = tk_text_of(script, string);
    if (form == SLICE_RIGHT) {
        uint32_t characters = tk_string_characters(script, string, text);
        skipped = characters > count ? characters - count : 0;
    }
    tk_text_cursor from = tk_string_seek(script, string, text, (tk_text_cursor){0}, skipped);
    tk_text_cursor to = tk_string_seek(script, string, text, from, from.character + count);
    tk_text part = {text.bytes + from.byte, to.byte - from.byte};
    if (tk_is_long_text(part.length)) {
        tk_return_part(call, string, part,
                       to.character - from.character - tk_is_continuation_byte(*part.bytes));
    } else {
        tk_return_text(call, part.bytes, part.length);
    }
}

static uint32_t bytes_before(const char *bytes, size_t most, char wanted) {
    size_t count = 0;
    while (count < most && bytes[count] != wanted) {
        count++;
    }
    return (uint32_t)count;
}

/* One search can take the product of the two lengths, so it stops when it is over the limit. */
static void script_in_str(tk_host_call *call) {
    uint32_t string = tk_arg_string_ref(call, 0);
    tk_text text = tk_text_of(call->vm->script, string);
    tk_text part = text_argument(call, 1);
    int32_t position = 1;
    if (!tk_arg_within(call, 2, "first", 1, INT32_MAX, &position)) {
        return;
    }
    tk_text_cursor from =
        tk_string_seek(call->vm->script, string, text, (tk_text_cursor){0}, (uint32_t)position - 1);
    tk_text rest = {text.bytes + from.byte, text.length - from.byte};
    bool is_ascii = part.length && tk_is_short_ascii(call->vm->script, string, text);
    for (; rest.length && rest.length >= part.length; position++) {
        uint32_t skipped =
            is_ascii ? bytes_before(rest.bytes, rest.length - part.length, *part.bytes) : 0;
        rest = (tk_text){rest.bytes + skipped, rest.length - skipped};
        position += (int32_t)skipped;
        if (!part.length || *rest.bytes == *part.bytes) {
            uint32_t same = tk_text_common_length(rest, part);
            tk_add_work(call->vm->world, same / TK_BYTES_READ_PER_WORK);
            if (same == part.length) {
                tk_return_long(call, position);
                break;
            }
            if (tk_check_work(call->vm, 1) != TK_FLOW_CONTINUE) {
                call->failed = true;
                break;
            }
        }
        rest = after_first_character(rest);
    }
    tk_add_work(call->vm->world, (text.length - from.byte - rest.length) / TK_BYTES_READ_PER_WORK);
}

/* The binding's tag is 'a' to change lower case to upper, or 'A' for the reverse. */
static void script_change_case(tk_host_call *call) {
    tk_world *world = call->vm->world;
    tk_text text = text_argument(call, 0);
    int32_t first_letter = tk_host_tag(call);
    tk_return_text(call, text.bytes, text.length);
    if (call->failed || !call->result[0]) {
        return;
    }
    char *copy = tk_string_bytes(world, tk_object_at(world, call->result[0]));
    for (uint32_t i = 0; i < text.length; i++) {
        if (copy[i] >= first_letter && copy[i] < first_letter + 26) {
            copy[i] ^= 'a' ^ 'A';
        }
    }
    tk_add_work(world, text.length / TK_BYTES_READ_PER_WORK);
}

static tk_text after_blanks(tk_text text) {
    while (text.length && (uint8_t)*text.bytes <= ' ') {
        text = (tk_text){text.bytes + 1, text.length - 1};
    }
    return text;
}

/* Each blank is one byte, so a long result's characters need not be counted again. */
static void script_trim(tk_host_call *call) {
    tk_text whole = text_argument(call, 0);
    tk_text text = after_blanks(whole);
    while (text.length && (uint8_t)text.bytes[text.length - 1] <= ' ') {
        text.length--;
    }
    uint32_t blanks = whole.length - text.length;
    tk_add_work(call->vm->world, blanks / TK_BYTES_READ_PER_WORK);
    tk_return_part(call, tk_arg_string_ref(call, 0), text,
                   tk_is_long_text(text.length)
                       ? tk_string_characters(call->vm->script, tk_arg_string_ref(call, 0), whole) -
                             blanks
                       : 0);
}

static void script_str(tk_host_call *call) {
    char text[TK_NUMBER_TEXT_SIZE];
    int32_t kind = tk_host_tag(call);
    int32_t value = kind == TK_VALUE_LONG    ? tk_arg_long(call, 0)
                    : kind == TK_VALUE_FIXED ? tk_arg_fixed(call, 0)
                                             : tk_arg_bool(call, 0);
    tk_return_text(call, text, tk_format_value(text, (uint32_t)value, (unsigned)kind));
}

/* A number that does not fit in a long gives zero, as text that is no number does. */
static void script_val(tk_host_call *call) {
    tk_text whole = text_argument(call, 0);
    tk_text text = after_blanks(whole);
    bool negative = text.length && *text.bytes == '-';
    bool fits = true;
    uint32_t value = 0;
    uint32_t at = negative || (text.length && *text.bytes == '+');
    for (; at < text.length && text.bytes[at] >= '0' && text.bytes[at] <= '9'; at++) {
        fits = fits && value <= INT32_MAX / 10;
        value = value * 10 + (uint32_t)(text.bytes[at] - '0');
    }
    if ((!fits || value > (uint32_t)INT32_MAX + negative) &&
        tk_has_rule(call->vm->world, TK_RULE_CONVERSIONS_FIT)) {
        value = 0;
    }
    tk_add_work(call->vm->world, (whole.length - text.length + at) / TK_BYTES_READ_PER_WORK);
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
    uint32_t count = text.length ? text.length - after_first_character(text).length : 0;
    count = count < 4 ? count : 4;
    uint32_t code = (uint8_t)text.bytes[0] & (count > 1 ? 0x7FU >> count : 0xFFU);
    for (uint32_t i = 1; i < count; i++) {
        code = code << 6 | ((uint8_t)text.bytes[i] & 0x3F);
    }
    tk_return_long(call, (int32_t)code);
}

static const tk_binding string_bindings[] = {
    TK_BIND_INLINE("Len(text as string) as long", script_len, len),
    TK_BIND_FUNCTION_WITH("Left(text as string, count as long) as string", script_slice,
                          SLICE_LEFT),
    TK_BIND_FUNCTION_WITH("Right(text as string, count as long) as string", script_slice,
                          SLICE_RIGHT),
    TK_BIND_INLINE("Mid(text as string, first as long, count as long = 2147483647) as string",
                   script_slice, mid),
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
    TK_BIND_INLINE("Asc(text as string) as long", script_asc, asc),
};

const tk_module tk_string_module = TK_MODULE(string_bindings);
