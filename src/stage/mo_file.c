/* Reads gettext's .mo files in place. Their messages are sorted, so a look-up is a binary search,
 * and the optional hash table is not used. */
#include "mo_file.h"

#include "core/base/little_endian.h"
#include "plural_rule.h"

#define MO_MAGIC 0x950412DEU
#define MO_CONTEXT_END '\x04'
#define MAX_PLURAL_FORMS 16
#define MO_DAMAGED "the .mo file is damaged or cut short; make it again with msgfmt"

/* The header's words. The last two are the offsets of tables, which give each string's length and
 * offset. */
enum {
    MO_REVISION = 4,
    MO_COUNT = 8,
    MO_ORIGINALS = 12,
    MO_TRANSLATIONS = 16,
    MO_HEADER_SIZE = 28
};

static uint32_t mo_word(const uint8_t *file, size_t offset) {
    uint32_t word = tk_read32(file + offset);
    return *file == (MO_MAGIC & 0xFF)
               ? word
               : word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static tk_chars mo_string(const uint8_t *file, size_t table, uint32_t index) {
    size_t entry = mo_word(file, table) + (size_t)index * 8;
    const char *start = (const char *)file + mo_word(file, entry + 4);
    return (tk_chars){start, start + mo_word(file, entry)};
}

/* Orders a string against `key` and then the byte `last`, looking no further than those. */
static int compare_with_key(const char *text, tk_chars key, char last) {
    for (; key.at < key.end && *text == *key.at; key.at++) {
        text++;
    }
    return (uint8_t)*text - (uint8_t)(key.at < key.end ? *key.at : last);
}

tk_mo_entry tk_find_message(const tk_language *language, tk_chars id, tk_chars text) {
    bool has_id = id.at != id.end;
    tk_chars key = has_id ? id : text;
    uint32_t high = language && key.at != key.end ? language->private_count : 0;
    for (uint32_t low = 0; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        tk_chars original = mo_string(language->private_bytes, MO_ORIGINALS, middle);
        int order = compare_with_key(original.at, key, has_id ? MO_CONTEXT_END : '\0');
        if (order == 0) {
            original.at += has_id ? tk_count_chars(id) + 1 : 0;
            return (tk_mo_entry){original,
                                 mo_string(language->private_bytes, MO_TRANSLATIONS, middle)};
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return (tk_mo_entry){0};
}

tk_chars tk_mo_form(tk_chars forms, uint32_t index) {
    tk_chars form = forms.at ? tk_chars_of(forms.at) : forms;
    for (; index && form.at; index--) {
        form = form.end < forms.end ? tk_chars_of(form.end + 1) : (tk_chars){0};
    }
    return form;
}

/* gettext has only whole numbers. One with a fraction counts as 2, and a huge one keeps its last
 * digits, which are all that a rule looks at. */
static uint32_t count_of_number(tk_chars number) {
    uint32_t n = 0;
    const char *at = number.at + (number.at < number.end && *number.at == '-');
    for (; at < number.end && *at >= '0' && *at <= '9'; at++) {
        n = (n < 200000000 ? n : n % 100000000 + 100000000) * 10 + (uint32_t)(*at - '0');
    }
    while (at < number.end && (*at == '.' || *at == '0')) {
        at++;
    }
    return at < number.end ? 2 : n;
}

uint32_t tk_plural_form(const tk_language *language, tk_chars number) {
    uint32_t form = 0;
    (void)tk_apply_plural_rule(language->private_rule, count_of_number(number), &form);
    return form < language->private_forms ? form : 0;
}

/* `room` limits the strings' total length, so that strings which overlap cannot make this slow. */
static bool mo_table_fits(const uint8_t *file, size_t size, size_t table) {
    uint32_t start = mo_word(file, table);
    uint32_t count = mo_word(file, MO_COUNT);
    size_t room = table == MO_ORIGINALS ? size : SIZE_MAX;
    if (start > size || count > (size - start) / 8) {
        return false;
    }
    for (size_t entry = start; count > 0; count--, entry += 8) {
        uint32_t length = mo_word(file, entry);
        uint32_t offset = mo_word(file, entry + 4);
        if (offset >= size || length >= size - offset || file[(size_t)offset + length] ||
            length > room) {
            return false;
        }
        room -= length;
    }
    return true;
}

static bool mo_is_sorted(const uint8_t *file) {
    for (uint32_t i = 1; i < mo_word(file, MO_COUNT); i++) {
        tk_chars before = tk_chars_of(mo_string(file, MO_ORIGINALS, i - 1).at);
        if (compare_with_key(mo_string(file, MO_ORIGINALS, i).at, before, '\0') < 0) {
            return false;
        }
    }
    return true;
}

/* Returns what follows `word`, which is in lower case, or null if the text does not begin so. */
static const char *after_word(const char *text, const char *word) {
    for (; *word; word++, text++) {
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word) {
            return NULL;
        }
    }
    return text;
}

static const char *after_header_blanks(const char *text) {
    while (*text == ' ' || *text == '\t') {
        text++;
    }
    return text;
}

/* The value of `name=` in one field of the header, or null. */
static const char *header_setting(const char *header, const char *field, const char *name) {
    bool is_in_field = false;
    for (const char *at = header; *at; at++) {
        is_in_field = at == header || at[-1] == '\n' ? after_word(at, field) != NULL : is_in_field;
        const char *after = is_in_field ? after_word(at, name) : NULL;
        if (after && *after_header_blanks(after) == '=') {
            return after_header_blanks(after_header_blanks(after) + 1);
        }
    }
    return NULL;
}

static bool is_utf8_or_ascii(const char *charset) {
    static const char names[][9] = {"utf-8", "utf8", "ascii", "us-ascii", "charset"};
    for (size_t i = 0; charset && i < sizeof names / sizeof *names; i++) {
        if (after_word(charset, names[i])) {
            return true;
        }
    }
    return !charset;
}

/* The header is the translation of the empty text. Without one, plurals are as in English. */
static const char *read_mo_header(tk_language *language) {
    const uint8_t *file = language->private_bytes;
    bool has_header = language->private_count && !*mo_string(file, MO_ORIGINALS, 0).at;
    const char *header = has_header ? mo_string(file, MO_TRANSLATIONS, 0).at : "";
    const char *count = header_setting(header, "plural-forms:", "nplurals");
    const char *rule = header_setting(header, "plural-forms:", "plural");
    uint32_t form = 0;
    if (!is_utf8_or_ascii(header_setting(header, "content-type:", "charset"))) {
        return "the .mo file is not UTF-8; convert its .po with msgconv -t UTF-8";
    }
    if (!count && !rule) {
        count = "2";
        rule = "n != 1";
    }
    language->private_rule = rule;
    if (!count || !rule || !tk_apply_plural_rule(count, 0, &language->private_forms) ||
        language->private_forms - 1 >= MAX_PLURAL_FORMS || !tk_apply_plural_rule(rule, 0, &form)) {
        return "the .mo file's Plural-Forms cannot be read; write it as in: nplurals=2; plural=n "
               "!= 1;";
    }
    return NULL;
}

const char *tk_language_init(tk_language *language, const void *bytes, size_t size) {
    const uint8_t *file = bytes;
    if (!file || size < 4 || mo_word(file, 0) != MO_MAGIC) {
        return "this is not a .mo file; make one from a .po file with msgfmt";
    }
    if (size >= MO_HEADER_SIZE && mo_word(file, MO_REVISION) >> 16 > 1) {
        return "the .mo file is of a later revision than 1";
    }
    if (size < MO_HEADER_SIZE || !mo_table_fits(file, size, MO_ORIGINALS) ||
        !mo_table_fits(file, size, MO_TRANSLATIONS)) {
        return MO_DAMAGED;
    }
    if (!mo_is_sorted(file)) {
        return "the .mo file's messages are not sorted; make it again with msgfmt";
    }
    tk_language opened = {.private_bytes = file, .private_count = mo_word(file, MO_COUNT)};
    const char *fault = read_mo_header(&opened);
    if (!fault) {
        *language = opened;
    }
    return fault;
}
