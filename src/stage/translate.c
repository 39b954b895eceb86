/* Writes a message in the host's language, and packs a line for C. */
#include "mo_file.h"

static uint32_t form_in_language(const tk_fill_style *style, tk_chars number) {
    return tk_plural_form(style->language, number);
}

static tk_chars plain_in_language(const tk_fill_style *style, tk_chars text) {
    tk_chars found =
        tk_mo_form(tk_find_message(style->language, (tk_chars){0}, text).translation, 0);
    return tk_count_chars(found) ? found : text;
}

/* The form of the line's translation that its values call for, or none. */
static tk_chars translated_pattern(const tk_language *language, const tk_unpacked_line *line) {
    tk_mo_entry entry = tk_find_message(language, line->id, line->pattern);
    if (!tk_mo_form(entry.original, 1).at) {
        return tk_mo_form(entry.translation, 0);
    }
    tk_chars name = tk_count_name_of(line->pattern);
    tk_chars count = name.at ? tk_find_value(line->values, name) : name;
    return count.at ? tk_mo_form(entry.translation, tk_plural_form(language, count)) : count;
}

size_t tk_translate(const tk_language *language, const char *message, char *buffer,
                    size_t capacity) {
    tk_writer out = {(uint8_t *)buffer, buffer ? capacity : 0, 0};
    tk_fill_style style = {form_in_language, plain_in_language, language};
    tk_unpacked_line line;
    message = message ? message : "";
    if (!tk_unpack_line(message, &line)) {
        tk_emit_chars(&out, plain_in_language(&style, tk_chars_of(message)));
        return tk_end_text(&out);
    }
    tk_chars pattern = translated_pattern(language, &line);
    if (!tk_count_chars(pattern) || !tk_fill_pattern(&out, pattern, line.values, &style)) {
        out.size = 0;
        (void)tk_fill_pattern(&out, line.pattern, line.values, NULL);
    }
    return tk_end_text(&out);
}

/* A mark in the text would begin a field, and is not UTF-8 in any case. */
static void pack_text(tk_writer *out, const char *before, const char *text) {
    tk_emit_bytes(out, before, 1);
    for (; text && *text; text++) {
        tk_emit_bytes(out, *text == *TK_FIELD_MARK ? "?" : text, 1);
    }
}

size_t tk_line_pack(const char *id, const char *pattern, const tk_line_value *values, size_t count,
                    char *buffer, size_t capacity) {
    tk_writer out = {(uint8_t *)buffer, buffer ? capacity : 0, 0};
    pack_text(&out, TK_FIELD_MARK, id);
    pack_text(&out, TK_FIELD_MARK, pattern);
    for (size_t i = 0; values && i < count; i++) {
        pack_text(&out, TK_FIELD_MARK, values[i].name);
        pack_text(&out, "=", values[i].text);
    }
    if (buffer && capacity) {
        buffer[out.size < capacity ? out.size : 0] = '\0';
    }
    return out.size;
}
