/* Long strings against plain copies, the text that the host is given, and the limit on work. */
#include "core/state/rules.h"
#include "support/script.h"

enum { SLOTS = 4, LONGEST = 3000 };

static tk_world *world;
static tk_script *script;
static tk_bytecode bytecode;
static int slow_calls;

/* The script appends to the argument's string while the host holds its text. */
static void hold_text(tk_host_call *call) {
    size_t length = 0;
    const char *text = tk_arg_string(call, 0, &length);
    assert_int_equal(tk_script_call(script, "Grow", NULL, 0, NULL), TK_OK);
    tk_return_bool(call, strlen(text) == length);
}

static void keep_text(tk_self *self, tk_host_call *call) {
    size_t length = 0;
    const char *text = tk_arg_string(call, 0, &length);
    (void)tk_wait(self, TK_JIFFIES(10));
    log_word("%s", strlen(text) == length ? "kept" : "changed");
}

static void be_slow(tk_host_call *call) {
    slow_calls++;
    tk_host_charge(call, (uint32_t)tk_arg_long(call, 0));
}

static const tk_binding bindings[] = {
    TK_BIND_FUNCTION("Hold(text as string) as bool", hold_text),
    TK_BIND_TASK("Keep(text as string)", keep_text),
    TK_BIND_FUNCTION("Slow(cost as long)", be_slow),
};
static const tk_module game = TK_MODULE(bindings);

static void load(const char *source, uint32_t max_instructions) {
    tk_script_def def = def_with_modules(&game);
    world = open_world(NULL);
    bytecode = compile_source(source, &game);
    def.bytecode = bytecode.bytes;
    def.bytecode_size = bytecode.size;
    def.max_instructions = max_instructions;
    script = tk_script_load(world, &def);
    assert_non_null(script);
    slow_calls = 0;
}

static int unload(void **state) {
    (void)state;
    close_world(world);
    tk_bytecode_free(bytecode);
    return 0;
}

static tk_value call_with(const char *routine, int32_t a, int32_t b, int32_t c, int32_t d) {
    tk_value args[] = {tk_long_value(a), tk_long_value(b), tk_long_value(c), tk_long_value(d)};
    tk_value result = {0};
    assert_int_equal(tk_script_call(script, routine, args, COUNT_OF(args), &result), TK_OK);
    return result;
}

/* A string as a list of characters, each an index in `alphabet`. */
typedef struct model {
    uint8_t characters[2 * LONGEST];
    uint32_t count;
} model;

static const char *const alphabet[] = {"a", "b", "\xC3\xA9", "\xE2\x82\xAC"};

static model part_of(const model *whole, uint32_t first, uint32_t count) {
    model part = {.count = 0};
    for (uint32_t i = first; i < whole->count && part.count < count; i++) {
        part.characters[part.count++] = whole->characters[i];
    }
    return part;
}

static void assert_text(tk_value value, model wanted) {
    const char *at = value.as.string;
    for (uint32_t i = 0; i < wanted.count; i++) {
        const char *character = alphabet[wanted.characters[i]];
        assert_int_equal(strncmp(at, character, strlen(character)), 0);
        at += strlen(character);
    }
    assert_int_equal(*at, 0);
}

static void edit_at_random(model *models, uint32_t *seed, size_t letters) {
    uint32_t to = next_number(seed, SLOTS);
    uint32_t from = next_number(seed, 3) ? to : next_number(seed, SLOTS);
    if (models[from].count > LONGEST / 2 || next_number(seed, 5) == 0) {
        uint32_t first = next_number(seed, 30);
        uint32_t count = next_number(seed, LONGEST / 2);
        call_with("Cut", (int32_t)to, (int32_t)from, (int32_t)first, (int32_t)count);
        models[to] = part_of(&models[from], first, count);
        return;
    }
    uint32_t letter = next_number(seed, letters);
    uint32_t count = next_number(seed, 60);
    bool in_front = next_number(seed, 2);
    call_with(in_front ? "Prepend" : "Add", (int32_t)to, (int32_t)from, (int32_t)letter,
              (int32_t)count);
    models[to] = part_of(&models[from], 0, LONGEST);
    memmove(models[to].characters + (in_front ? count : 0), models[to].characters,
            models[to].count);
    memset(models[to].characters + (in_front ? 0 : models[to].count), (int)letter, count);
    models[to].count += count;
}

static void shared_strings_match_plain_copies(void **state) {
    (void)state;
    static model models[SLOTS];
    load("dim s(3) as string, letters = [\"a\", \"b\", Chr(233), Chr(8364)]\n"
         "sub Add(t, f, letter, n as long)\n s(t) = s(f)\n"
         "for i = 1 to n\n s(t) = s(t) & letters(letter)\n next\n end sub\n"
         "sub Prepend(t, f, letter, n as long)\n s(t) = s(f)\n"
         "for i = 1 to n\n s(t) = letters(letter) & s(t)\n next\n end sub\n"
         "sub Cut(t, f, at, n as long)\n s(t) = Mid(s(f), at + 1, n)\n end sub\n"
         "function Part(f, at, n, u as long) as string\n return Mid(s(f), at + 1, n)\n"
         "end function\n"
         "function Count(f, a, b, c as long) as long\n return Len(s(f))\n end function\n",
         0);
    size_t heap = tk_world_usage(world).heap_bytes;
    uint32_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        edit_at_random(models, &seed, round < 500 ? 2 : COUNT_OF(alphabet));
        uint32_t slot = next_number(&seed, SLOTS);
        uint32_t first = next_number(&seed, 8) ? next_number(&seed, models[slot].count + 3) : 0;
        uint32_t count = next_number(&seed, next_number(&seed, 4) ? 4 : LONGEST);
        assert_text(call_with("Part", (int32_t)slot, (int32_t)first, (int32_t)count, 0),
                    part_of(&models[slot], first, count));
        assert_int_equal(call_with("Count", (int32_t)slot, 0, 0, 0).as.number, models[slot].count);
    }
    for (int32_t slot = 0; slot < SLOTS; slot++) {
        call_with("Cut", slot, slot, 0, 0);
    }
    call_with("Part", 0, 0, 0, 0);
    assert_int_equal(tk_world_usage(world).heap_bytes, heap);
}

static void the_host_s_text_keeps_its_zero(void **state) {
    (void)state;
    load("dim s as string\n sub Grow\n s = s & \"x\"\n end sub\n"
         "sub wait Main\n for i = 1 to 300\n Grow\n next\n dim old = s\n Grow\n"
         "print Hold(old), Hold(s)\n Grow\n start Keep s\n delay(1)\n Grow\n end sub",
         0);
    tk_script_spawn(script, "Main", NULL, 0);
    run_steps(world, 10);
    assert_log("true true kept");
}

static void a_binding_states_its_cost(void **state) {
    (void)state;
    load("sub Main(cost as long)\n do\n Slow cost\n loop\n end sub", 10000);
    tk_value cost = tk_long_value(1000);
    assert_int_equal(tk_script_call(script, "Main", &cost, 1, NULL), TK_ERR_SCRIPT);
    assert_refused(TK_ERR_SCRIPT, "test.tks:3:2: error: this loop never waits");
    assert_int_equal(slow_calls, 10);
    cost = tk_long_value(-1);
    assert_int_equal(tk_script_call(script, "Main", &cost, 1, NULL), TK_ERR_SCRIPT);
    assert_refused(TK_ERR_SCRIPT, "never waits");
    assert_int_equal(slow_calls, 11);
}

/* If each turn copied the string, the copying would be 30 times the limit. */
static void a_string_grows_at_both_ends_in_linear_time(void **state) {
    (void)state;
    load("function Grow(front, back, a, b as long) as long\n dim s = \"\"\n"
         "for i = 1 to 50000\n if front = 1 then s = \"[[[\" & s\n if back = 1 then s = s & \"]\"\n"
         "a = Len(s)\n next\n return InStr(s & \"]\", \"[]\", 149990)\n end function\n",
         2000000);
    assert_int_equal(call_with("Grow", 1, 0, 0, 0).as.number, 150000);
    assert_int_equal(call_with("Grow", 1, 1, 0, 0).as.number, 150000);
}

/* The register that holds Mid's result is written over, and a string remembers being ASCII. */
static void characters_that_are_kept_stay_as_they_were(void **state) {
    (void)state;
    load("function Spell(a, b, c, d as long) as string\n dim s = \"ab\" & a, kept() as string\n"
         "for turn = 1 to 2\n for i = 1 to Len(s) + 1\n dim letter = Mid(s, i, 1)\n"
         "if i <> 2 then kept.Append letter\n next\n s = s & Chr(233) & b & \"!\"\n next\n"
         "dim all = \"\"\n for each item in kept\n all = all & item & Asc(item) & \" \"\n next\n"
         "return all\n end function\n",
         0);
    assert_string_equal(call_with("Spell", 7, 8, 0, 0).as.string, "a97 755 0 a97 755 \xC3\xA9"
                                                                  "233 856 !33 0 ");
}

/* Each statement handles some thousands of bytes, so the loop must stop long before the 100,000
 * turns that its instructions alone would allow. */
static void whole_strings_and_arrays_count_as_work(void **state) {
    static const char *const statements[] = {"b = a",
                                             "redim b(-1)\n redim b(2000)",
                                             "a.Insert 0, 1\n a.Remove 0",
                                             "t = UCase(s)",
                                             "t = \"x\" & s",
                                             "n = InStr(s, \"y\")",
                                             "n = Val(s)",
                                             "if s = Mid(s, 1) then n = 0",
                                             "dim c as Big",
                                             "wait Tidy",
                                             "n = InStr(s, Left(s, 99) & \"y\")"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        char source[600];
        (void)snprintf(source, sizeof source,
                       "type Big\n items(2000) as long\n end type\n"
                       "sub Spin\n for i = 1 to 999\n next\n end sub\n"
                       "sub wait Tidy\n defer Spin\n end sub\n"
                       "sub wait Main\n dim a(2000), b(), n as long, s = \"0\", t = \"\"\n"
                       "for i = 1 to 13\n s = s & s\n next\n do\n Slow 0\n %s\n loop\n end sub",
                       statements[i]);
        if (i > 0) {
            unload(state);
        }
        load(source, 1000000);
        tk_script_spawn(script, "Main", NULL, 0);
        run_steps(world, 1);
        assert_refused(TK_ERR_SCRIPT, "never waits");
        assert_in_range(slow_calls, 1, 10000);
    }
}

static void the_first_rules_wrap_and_count_no_work(void **state) {
    (void)state;
    load("sub Main\n for i = 1 to 20\n Slow 9000\n next\n print Val(\"4294967297\")\n end sub",
         10000);
    world->rules_behind = TK_RULES_VERSION - 1;
    assert_int_equal(tk_script_call(script, "Main", NULL, 0, NULL), TK_OK);
    assert_log("1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(shared_strings_match_plain_copies, unload),
        cmocka_unit_test_teardown(the_host_s_text_keeps_its_zero, unload),
        cmocka_unit_test_teardown(a_binding_states_its_cost, unload),
        cmocka_unit_test_teardown(a_string_grows_at_both_ends_in_linear_time, unload),
        cmocka_unit_test_teardown(characters_that_are_kept_stay_as_they_were, unload),
        cmocka_unit_test_teardown(whole_strings_and_arrays_count_as_work, unload),
        cmocka_unit_test_teardown(the_first_rules_wrap_and_count_no_work, unload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
