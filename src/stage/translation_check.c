/* For tools: a line as gettext's msgid, and whether its translation fits it. */
#include "mo_file.h"

/* gettext has one count for a message. The plurals that go by that count are written out, and any
 * others stay in their braces. */
static tk_chars next_of_msgid(tk_chars *pattern, tk_chars count, bool plural) {
    tk_pattern_part part = tk_next_part(pattern);
    bool is_written_out =
        part.kind == TK_PART_FILL && part.form_count > 1 && tk_same_chars(part.text, count);
    return is_written_out ? tk_form_of(&part, plural) : part.source;
}

static tk_chars count_name_of_line(const tk_script_line *line) {
    return line->kind == TK_LINE_STRING ? (tk_chars){0}
                                        : tk_count_name_of(tk_chars_of(line->pattern));
}

size_t tk_line_msgid(const tk_script_line *line, bool plural, char *buffer, size_t capacity) {
    tk_writer out = {(uint8_t *)buffer, buffer ? capacity : 0, 0};
    tk_chars count = count_name_of_line(line);
    for (tk_chars rest = tk_chars_of(line->pattern); rest.at < rest.end && (count.at || !plural);) {
        tk_emit_chars(&out, next_of_msgid(&rest, count, plural));
    }
    return tk_end_text(&out);
}

static bool has_msgid(const tk_script_line *line, bool plural, tk_chars msgid) {
    tk_chars count = count_name_of_line(line);
    if (!msgid.at || (plural && !count.at)) {
        return !msgid.at && !count.at;
    }
    for (tk_chars rest = tk_chars_of(line->pattern); rest.at < rest.end;) {
        tk_chars piece = next_of_msgid(&rest, count, plural);
        size_t length = tk_count_chars(piece);
        if (length > tk_count_chars(msgid) ||
            !tk_same_chars(piece, (tk_chars){msgid.at, msgid.at + length})) {
            return false;
        }
        msgid.at += length;
    }
    return msgid.at == msgid.end;
}

/* With `shown`, a fill that only picks a plural does not count. */
static bool uses_name(tk_chars pattern, tk_chars name, bool shown) {
    for (tk_pattern_part part; (part = tk_next_part(&pattern)).kind != TK_PART_END;) {
        if (part.kind == TK_PART_FILL &&
            ((!(shown && part.form_count) && tk_same_chars(part.text, name)) ||
             uses_name(part.forms, name, shown))) {
            return true;
        }
    }
    return false;
}

typedef struct translation_checker {
    const tk_language *language;
    tk_chars source, count; /* the line's pattern, and the name that picks its first plural */
    tk_mo_entry entry;
    tk_writer problem;
} translation_checker;

static bool state_problem(translation_checker *check, const char *before, tk_chars what,
                          const char *after) {
    tk_emit_chars(&check->problem, tk_chars_of(before));
    tk_emit_chars(&check->problem, what);
    tk_emit_chars(&check->problem, tk_chars_of(after));
    return true;
}

static bool has_wrong_fill(translation_checker *check, tk_chars pattern) {
    for (tk_pattern_part part; (part = tk_next_part(&pattern)).kind != TK_PART_END;) {
        if (part.kind == TK_PART_BAD) {
            return state_problem(check, "the translation has a wrong placeholder at \"",
                                 part.source, "\"; close it with }, or write {{ for a brace");
        }
        if (part.kind == TK_PART_FILL && !uses_name(check->source, part.text, false)) {
            return state_problem(check, "the translation has the placeholder {", part.text,
                                 "}, and the line has no such value; keep the names as they are");
        }
        if (part.form_count && part.form_count < check->language->private_forms) {
            return state_problem(check, "the translation's ", part.source,
                                 " has too few forms; give one for each of the language's plurals");
        }
        if (has_wrong_fill(check, part.forms)) {
            return true;
        }
    }
    return false;
}

static uint32_t count_entry_forms(const translation_checker *check) {
    return tk_mo_form(check->entry.original, 1).at ? check->language->private_forms : 1;
}

static bool is_broken(translation_checker *check) {
    if (tk_mo_form(check->entry.original, 1).at && !check->count.at) {
        return state_problem(check, "the translation has plural forms, and the line has none",
                             check->count, "; run msgmerge, and translate it again");
    }
    for (uint32_t i = 0; i < count_entry_forms(check); i++) {
        tk_chars form = tk_mo_form(check->entry.translation, i);
        if (!tk_count_chars(form)) {
            return state_problem(check, "the translation lacks a plural form", form,
                                 "; fill in every msgstr");
        }
        if (has_wrong_fill(check, form)) {
            return true;
        }
    }
    return false;
}

/* Some forms can do without the count, as "a slice" does. */
static bool shows_value(const translation_checker *check, tk_chars name) {
    uint32_t showing = 0;
    for (uint32_t i = 0; i < count_entry_forms(check); i++) {
        showing += uses_name(tk_mo_form(check->entry.translation, i), name, true);
    }
    return showing == count_entry_forms(check) || (showing && tk_same_chars(name, check->count));
}

static bool leaves_out_value(translation_checker *check, tk_chars source) {
    for (tk_pattern_part part; (part = tk_next_part(&source)).kind != TK_PART_END;) {
        if (part.kind == TK_PART_FILL && !part.form_count && !shows_value(check, part.text)) {
            return state_problem(check, "the translation leaves out the placeholder {", part.text,
                                 "}");
        }
        if (leaves_out_value(check, part.forms)) {
            return true;
        }
    }
    return false;
}

static tk_translation_state judge_translation(translation_checker *check,
                                              const tk_script_line *line) {
    if (!tk_count_chars(check->entry.translation)) {
        (void)state_problem(check, "the translation is missing, or marked as fuzzy", (tk_chars){0},
                            "");
        return TK_TRANSLATION_MISSING;
    }
    if (line->kind == TK_LINE_STRING) {
        return TK_TRANSLATION_GOOD;
    }
    if (is_broken(check)) {
        return TK_TRANSLATION_BROKEN;
    }
    if (leaves_out_value(check, check->source)) {
        return TK_TRANSLATION_INCOMPLETE;
    }
    tk_chars original = check->entry.original;
    if (has_msgid(line, false, tk_mo_form(original, 0)) &&
        has_msgid(line, true, tk_mo_form(original, 1))) {
        return TK_TRANSLATION_GOOD;
    }
    (void)state_problem(check, "the translation was made from \"", tk_mo_form(original, 0),
                        "\"; run msgmerge, and review it");
    return TK_TRANSLATION_OUTDATED;
}

tk_translation_state tk_translation_check(const tk_language *language, const tk_script_line *line,
                                          char *problem, size_t capacity) {
    tk_chars source = tk_chars_of(line->pattern);
    translation_checker check = {language,
                                 source,
                                 count_name_of_line(line),
                                 tk_find_message(language, tk_chars_of(line->id), source),
                                 {(uint8_t *)problem, problem ? capacity : 0, 0}};
    tk_translation_state state = judge_translation(&check, line);
    (void)tk_end_text(&check.problem);
    return state;
}
