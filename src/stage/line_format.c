/* Reads packed lines and their patterns, fills them in, and lays them out for the stage. */
#include "line_format.h"

#include "core/base/c_string.h"
#include "core/base/decimals.h"

tk_chars tk_chars_of(const char *text) {
    return (tk_chars){text, text + tk_text_length(text)};
}

bool tk_same_chars(tk_chars a, tk_chars b) {
    while (a.at != a.end && b.at != b.end && *a.at == *b.at) {
        a.at++;
        b.at++;
    }
    return a.at == a.end && b.at == b.end;
}

static tk_chars field_after_mark(const char *mark) {
    tk_chars field = {mark + 1, mark + 1};
    while (*field.end && *field.end != *TK_FIELD_MARK) {
        field.end++;
    }
    return field;
}

bool tk_unpack_line(const char *text, tk_unpacked_line *line) {
    if (*text != *TK_FIELD_MARK || !*(line->id = field_after_mark(text)).end) {
        return false;
    }
    line->pattern = field_after_mark(line->id.end);
    line->values = line->pattern.end;
    return true;
}

tk_chars tk_find_value(const char *values, tk_chars name) {
    size_t length = tk_count_chars(name);
    while (*values) {
        tk_chars field = field_after_mark(values);
        if (tk_count_chars(field) > length && field.at[length] == '=' &&
            tk_same_chars((tk_chars){field.at, field.at + length}, name)) {
            return (tk_chars){field.at + length + 1, field.end};
        }
        values = field.end;
    }
    return (tk_chars){0};
}

/* Returns the | or } that ends the form, or `end`. */
static const char *end_of_form(const char *at, const char *end) {
    bool in_fill = false;
    for (; at < end && *at != '|' && (in_fill || *at != '}'); at++) {
        bool is_doubled = *at == '{' && !in_fill && at + 1 < end && at[1] == '{';
        in_fill = *at == '{' ? !is_doubled : in_fill && *at != '}';
        at += is_doubled;
    }
    return in_fill ? end : at;
}

/* `at` is just after the {. Returns the fill's }, or null. */
static const char *read_fill(tk_pattern_part *fill, const char *at, const char *end) {
    fill->text.at = at;
    while (at < end && *at != '}' && *at != ':' && *at != '|' && *at != '{') {
        at++;
    }
    fill->text.end = at;
    if (end - at > 2 && at[0] == ':' && at[1] >= '0' && at[1] <= '0' + TK_MAX_DECIMALS) {
        fill->decimals = at[1] - '0';
        at += 2;
    }
    for (; at < end && *at == '|' && fill->decimals < 0; fill->form_count++) {
        at = end_of_form(at + 1, end);
        fill->forms = (tk_chars){fill->text.end, at};
    }
    return at < end && *at == '}' && fill->text.at != fill->text.end ? at : NULL;
}

tk_pattern_part tk_next_part(tk_chars *pattern) {
    const char *at = pattern->at;
    const char *end = pattern->end;
    tk_pattern_part part = {.kind = TK_PART_TEXT, .text = {at, at}, .decimals = -1};
    if (at == end) {
        part.kind = TK_PART_END;
    } else if ((*at == '{' || *at == '}') && at + 1 < end && at[1] == *at) {
        part.text.end++;
        at += 2;
    } else if (*at == '{') {
        const char *close = read_fill(&part, at + 1, end);
        part.kind = close ? TK_PART_FILL : TK_PART_BAD;
        at = close ? close + 1 : end;
    } else {
        while (++at < end && *at != '{' && *at != '}') {
        }
        part.text.end = at;
    }
    part.source = (tk_chars){pattern->at, at};
    pattern->at = at;
    return part;
}

tk_chars tk_form_of(const tk_pattern_part *fill, uint32_t index) {
    tk_chars form = {NULL, fill->forms.at};
    for (uint32_t i = 0; i <= index && index < fill->form_count; i++) {
        form = (tk_chars){form.end + 1, end_of_form(form.end + 1, fill->forms.end)};
    }
    return form.at ? form : (tk_chars){0};
}

tk_chars tk_count_name_of(tk_chars pattern) {
    for (tk_pattern_part part; (part = tk_next_part(&pattern)).kind != TK_PART_END;) {
        if (part.kind == TK_PART_FILL && part.form_count) {
            return part.text;
        }
    }
    return (tk_chars){0};
}

void tk_emit_chars(tk_writer *out, tk_chars chars) {
    size_t length = tk_count_chars(chars);
    size_t room = out->size < out->capacity ? out->capacity - out->size : 0;
    tk_emit_bytes(out, chars.at, length < room ? length : room);
    out->size += length < room ? 0 : length - room;
}

size_t tk_end_text(const tk_writer *out) {
    if (out->capacity) {
        size_t end = out->size < out->capacity ? out->size : out->capacity - 1;
        while (end && end < out->size && (out->bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        out->bytes[end] = '\0';
    }
    return out->size;
}

/* Returns false, with nothing written, if the value is missing or does not suit the fill. */
static bool write_fill_value(tk_writer *out, const tk_pattern_part *fill, tk_chars value,
                             const tk_fill_style *style) {
    char rounded[TK_ROUNDED_SIZE];
    if (value.at && fill->decimals >= 0) {
        size_t length =
            tk_round_decimals(rounded, value.at, tk_count_chars(value), (unsigned)fill->decimals);
        tk_emit_chars(out, (tk_chars){rounded, rounded + length});
        return length > 0;
    }
    if (value.at) {
        tk_emit_chars(out, style ? style->translate(style, value) : value);
    }
    return value.at != NULL;
}

bool tk_fill_pattern(tk_writer *out, tk_chars pattern, const char *values,
                     const tk_fill_style *style) {
    bool is_sound = true;
    for (tk_pattern_part part; (part = tk_next_part(&pattern)).kind != TK_PART_END;) {
        tk_chars value =
            part.kind == TK_PART_FILL ? tk_find_value(values, part.text) : (tk_chars){0};
        tk_chars form = {0};
        if (value.at && part.form_count) {
            form = tk_form_of(&part, style ? style->form_for(style, value)
                                           : !tk_same_chars(value, tk_chars_of("1")));
        }
        if (part.kind == TK_PART_TEXT) {
            tk_emit_chars(out, part.text);
        } else if (form.at) {
            is_sound &= tk_fill_pattern(out, form, values, style);
        } else if (part.form_count || !write_fill_value(out, &part, value, style)) {
            tk_emit_chars(out, part.source);
            is_sound = false;
        }
    }
    return is_sound;
}

size_t tk_store_text(char *to, const char *text) {
    tk_writer out = {(uint8_t *)to, to ? SIZE_MAX : 0, 0};
    tk_unpacked_line line;
    tk_emit_bytes(&out, text, tk_size_of_text(text));
    if (tk_unpack_line(text, &line)) {
        (void)tk_fill_pattern(&out, line.pattern, line.values, NULL);
        tk_emit_bytes(&out, "", 1);
        tk_emit_chars(&out, line.id);
        tk_emit_bytes(&out, "", 1);
    }
    return out.size;
}

const char *tk_shown_text(const char *stored) {
    tk_unpacked_line line;
    return tk_unpack_line(stored, &line) ? line.values + tk_size_of_text(line.values) : stored;
}

const char *tk_stored_id(const char *stored) {
    const char *shown = tk_shown_text(stored);
    return shown + tk_text_length(shown) + (shown != stored);
}

const char *tk_after_stored(const char *stored) {
    const char *id = tk_stored_id(stored);
    return id + tk_size_of_text(id);
}
