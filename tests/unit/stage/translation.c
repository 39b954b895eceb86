/* Tests of .mo files, plural rules and patterns, and of lines that a C task speaks. */
#include <string.h>

#include "stage/plural_rule.h"
#include "support/cases.h"
#include "support/mo_builder.h"

static uint8_t file[2048];

static const mo_message polish[] = {
    MO_POLISH,
    MO_MESSAGE("Hello", "Cześć {sic}"),
    MO_MESSAGE("bad\4{n}", "{n"),
    MO_MESSAGE("give\4{who} gives {what}", "{{{what}}} od {who}"),
    MO_MESSAGE("given\4Other", "Inne"),
    MO_MESSAGE("pie\4{n} pie\0{n} pies", "ciasto\0{n} ciasta\0{n} ciast"),
    MO_MESSAGE("rope", "lina"),
    MO_MESSAGE("short\4{n} a\0{n} b", "jeden\0dwa")};

static tk_language open_polish(bool big_endian) {
    tk_language language = {0};
    assert_null(
        tk_language_init(&language, file, build_mo(file, polish, COUNT_OF(polish), big_endian)));
    return language;
}

static const char *in_language(const tk_language *language, const char *id, const char *pattern,
                               const char *n) {
    static char text[100];
    char packed[200];
    const tk_line_value values[] = {{"n", n}, {"who", "a=b"}, {"what", "rope"}};
    assert_in_range(tk_line_pack(id, pattern, values, 3, packed, sizeof packed), 1, 199);
    size_t length = tk_translate(language, packed, text, sizeof text);
    assert_int_equal(length, strlen(text));
    return text;
}

TEST(both_byte_orders_give_the_same_lines) {
    static const char pie[] = "{n} {n|pie|pies}";
    static const char *const cases[][4] = {
        {"pie", pie, "1", "ciasto"},
        {"pie", pie, "-22", "-22 ciasta"},
        {"pie", pie, "112", "112 ciast"},
        {"pie", pie, "0", "0 ciast"},
        {"pie", pie, "1.5", "1.5 ciasta"},
        {"pie", pie, "5.0", "5.0 ciast"},
        {"pie", pie, "50000000000001", "50000000000001 ciast"},
        {"pie", "No plural {n}", "3", "No plural 3"},
        {"give", "{who} hands over {what}", "", "{lina} od a=b"},
        {"giv", "Missing {n:1}", "0.96", "Missing 1.0"},
        {"bad", "{n}", "7", "7"},
        {"short", "{n|a|b}", "3", "dwa"},
        {"short", "{n|a|b}", "5", "b"},
        {"", "rope", "", "lina"},
        {"", "", "", ""},
        {"new", "{none} {who:2} {n|only} }} {", "2", "{none} {who:2} {n|only} } {"}};
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        tk_language language = open_polish(big_endian);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            assert_string_equal(in_language(&language, cases[i][0], cases[i][1], cases[i][2]),
                                cases[i][3]);
        }
    }
    assert_string_equal(in_language(NULL, "pie", pie, "1"), "1 pie");
    assert_string_equal(in_language(&(tk_language){0}, "pie", pie, "2"), "2 pies");
}

TEST(a_short_buffer_gets_whole_characters) {
    tk_language language = open_polish(false);
    static const char *const starts[] = {"", "C", "Cz", "Cze", "Cze", "Cześ", "Cześ", "Cześć"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char text[10] = "xxxxxxxxx";
        assert_int_equal(tk_translate(&language, "Hello", text, i + 1), strlen("Cześć {sic}"));
        assert_string_equal(text, starts[i]);
    }
    char packed[4];
    assert_int_equal(tk_line_pack("a", "b", NULL, 0, packed, sizeof packed), 4);
    assert_string_equal(packed, "");
}

/* The C compiler is the oracle: each rule is also compiled. */
#define AGREES(rule)                                                                               \
    for (uint32_t n = 0, form = 0; n < 300; n++) {                                                 \
        assert_true(tk_apply_plural_rule(#rule ";", n, &form));                                    \
        assert_int_equal(form, (uint32_t)(rule));                                                  \
    }

TEST(plural_rules_are_worked_out_as_c_does) {
    AGREES(0)
    AGREES(n > 1)
    AGREES(n % 10 == 1 && n % 100 != 11 ? 0 : n != 0 ? 1 : 2)
    AGREES(n == 0                          ? 0
           : n == 1                        ? 1
           : n == 2                        ? 2
           : n % 100 >= 3 && n % 100 <= 10 ? 3
           : n % 100 >= 11                 ? 4
                                           : 5)
    AGREES(n < 9 ? n < 4 ? 1 : 2 : n + 100 - n / 7 * 2 - 3)
    AGREES((n <= 3 || n > 200) == !!(n % 3))
    static const char *const wrong[] = {"",      "n =", "n = 1", "(n", "n ? 1",
                                        "n & 1", "m",   "n n",   "-1", "EXPRESSION"};
    uint32_t form = 9;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(tk_apply_plural_rule(wrong[i], 1, &form));
    }
    assert_true(tk_apply_plural_rule("n / 0 + n % 0", 1, &form) && form == 0);
    char deep[2000] = "";
    assert_false(tk_apply_plural_rule(memset(deep, '(', sizeof deep - 1), 1, &form));
}

static void assert_not_opened(size_t size, const char *why) {
    tk_language language = {0};
    const char *fault = tk_language_init(&language, file, size);
    assert_non_null(fault);
    assert_non_null(strstr(fault, why));
    assert_null(language.private_bytes);
}

TEST(a_bad_file_is_refused_with_its_cause) {
    static const mo_message bad[] = {
        MO_MESSAGE("b", "x"), MO_MESSAGE("a", "y"),
        MO_MESSAGE("", "Content-Type: text/plain; charset=KOI8-R\n"),
        MO_MESSAGE("", "Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"),
        MO_MESSAGE("", "Plural-Forms: nplurals=0; plural=0;\n")};
    assert_not_opened(build_mo(file, bad, 2, true), "not sorted");
    assert_not_opened(build_mo(file, bad + 2, 1, true), "not UTF-8");
    assert_not_opened(build_mo(file, bad + 3, 1, true), "Plural-Forms");
    assert_not_opened(build_mo(file, bad + 4, 1, true), "Plural-Forms");
    size_t size = build_mo(file, polish, COUNT_OF(polish), false);
    for (size_t cut = 0; cut < size; cut++) {
        assert_not_opened(cut, cut < 4 ? "not a .mo" : "cut short");
    }
    file[6] = 2;
    assert_not_opened(size, "later revision");
}

TASK(offer_pies) {
    char packed[100];
    tk_line_pack("pie", "{n} {n|pie|pies}", &(tk_line_value){"n", "3"}, 1, packed, sizeof packed);
    tk_say(self, tk_actor_next(world, (tk_actor){0}), packed);
    tk_choose(self, (const char *const[]){packed, NULL, "rope"}, 3, NULL);
}

static void assert_line(tk_line line, const char *id, const char *text, const char *in_polish) {
    tk_language language = open_polish(true);
    char shown[40];
    tk_translate(&language, line.message, shown, sizeof shown);
    assert_string_equal(line.id, id);
    assert_string_equal(line.text, text);
    assert_string_equal(shown, in_polish);
}

TEST(a_c_task_speaks_lines_that_can_be_translated) {
    tk_actor cook = tk_actor_create(world, &(tk_actor_def){.name = "Cook"});
    SPAWN(.fn = offer_pies);
    run_steps(world, 70);
    assert_string_equal(tk_actor_get(world, cook).line, "3 pies");
    assert_line(tk_actor_line(world, cook), "pie", "3 pies", "3 ciasta");
    run_steps(world, 10);
    assert_null(tk_actor_line(world, cook).text);
    assert_line(tk_choice_line(world, 0), "pie", "3 pies", "3 ciasta");
    assert_null(tk_choice_line(world, 1).message);
    assert_line(tk_choice_line(world, 2), "", "rope", "lina");
}
