/* What a story has seen, its enums and its jumps, under each kind of edit. Each case plays the old
 * script for some seconds, and the new one after a reload or a load. Both must end alike. */
#include "rig.h"

typedef struct story_case {
    const char *text;
    const char *old_picks, *new_picks; /* the first letter of each option to pick */
    const char *log;                   /* each line, each choice as [A,B], and "/" for the patch */
} story_case;

static void log_line(UNUSED const tk_world *world, UNUSED tk_actor actor, const char *text,
                     UNUSED void *user) {
    log_word("%s", text);
}

static void answer(tk_world *world, char letter) {
    char menu[200] = "";
    for (size_t i = 0; i < tk_choice_count(world); i++) {
        const char *option = tk_choice_option(world, i);
        size_t length = strlen(menu);
        (void)snprintf(menu + length, sizeof menu - length, "%s%s", option && length ? "," : "",
                       option ? option : "");
        if (option && *option == letter) {
            assert_int_equal(tk_input_pick(world, i), TK_OK);
        }
    }
    log_word("[%s]", menu);
}

static void play_story(tk_world *world, const char *picks) {
    for (int frame = 0; frame < 600; frame++) {
        if (tk_choice_count(world) && *picks) {
            answer(world, *picks++);
        }
        run_steps(world, 1);
    }
}

static uint32_t play_story_case(const story_case *c, const tk_bytecode code[2], bool by_load) {
    tk_world *world = open_world(NULL);
    tk_script *script = load_code(world, code[OLD]);
    tk_set_speech_listener(world, log_line, NULL);
    tk_script_spawn(script, "Main", NULL, 0);
    play_story(world, c->old_picks);
    log_word("/");
    tk_world *patched = by_load ? tk_world_create(&(tk_world_def){0}) : world;
    if (by_load) {
        saved_world save = write_save(world);
        load_code(patched, code[NEW]);
        assert_int_equal(tk_load(patched, NULL, save.bytes, save.size), TK_OK);
        tk_set_speech_listener(patched, log_line, NULL);
        free(save.bytes);
    } else {
        assert_int_equal(reload_code(script, code[NEW]), TK_OK);
    }
    uint32_t hash = tk_hash(patched);
    play_story(patched, c->new_picks);
    assert_log(c->log);
    tk_world_destroy(by_load ? patched : NULL);
    close_world(world);
    return hash;
}

static void check_stories(const story_case *cases, size_t count) {
    for (const story_case *c = cases; c < cases + count; c++) {
        print_message("%.90s\n", c->text);
        tk_bytecode code[] = {compile_version(c->text, OLD), compile_version(c->text, NEW)};
        assert_int_equal(play_story_case(c, code, false), play_story_case(c, code, true));
        assert_true(tk_script_diff(&(tk_script_diff_def){.old_bytecode = code[OLD].bytes,
                                                         .old_bytecode_size = code[OLD].size,
                                                         .new_bytecode = code[NEW].bytes,
                                                         .new_bytecode_size = code[NEW].size}));
        tk_bytecode_free(code[OLD]);
        tk_bytecode_free(code[NEW]);
    }
}

#define STORIES(name, ...)                                                                         \
    static void name(UNUSED void **state) {                                                        \
        static const story_case cases[] = {__VA_ARGS__};                                           \
        check_stories(cases, COUNT_OF(cases));                                                     \
    }                                                                                              \
    __attribute__((constructor)) static void name##_enlist(void) {                                 \
        enlist_test(#name, name);                                                                  \
    }
#define MAIN(body) "SUB WAIT Main;" body ";END SUB;"
#define MENU(options) MAIN("do;choose;" options ";option: Z;end choose;loop")

/* Room runs once before the patch, and once after it. */
#define TWICE(body) "SUB WAIT Room;" body ";END SUB;" MAIN("wait Room;delay 11 sec;wait Room")

/* clang-format off */
STORIES(an_option_keeps_its_once,
    {MENU("{|option once: New};option once: A;option once: B"), "A", "NZ", "[A,B,Z] / !rerun [New,B,Z] [B,Z]"},
    {MENU("{option once: A;option once: B|option once: B;option once: A}"), "A", "Z", "[A,B,Z] / !rerun [B,Z]"},
    {MENU("option once: Ask {teh|the} cook;option once: B"), "A", "Z", "[Ask teh cook,B,Z] / !rerun [B,Z]"},
    {MENU("option once: {Ask|Other words} #ask"), "A", "Z", "[Ask,Z] / !rerun [Z]"},
    {MENU("option once: Ask{| #ask}"), "A", "Z", "[Ask,Z] / !rerun [Z]"},
    {MENU("option once: {Ask|Other words};: reply"), "A", "Z", "[Ask,Z] reply / !rerun [Z]"},
    {MENU("{|option once: Yes;: new};option once: Yes;: old"), "Y", "YZ", "[Yes,Z] old / !rerun [Yes,Z] new [Z]"},
    {MENU("option once: A;{|: more}"), "A", "Z", "[A,Z] / [Z]"})

STORIES(another_option_does_not_take_a_once,
    {MENU("option once: Ask about the {pie|weather}"), "A", "Z", "[Ask about the pie,Z] / !dropped !rerun [Ask about the weather,Z]"},
    {MENU("option once: Ask #{one|two}"), "A", "Z", "[Ask,Z] / !dropped !rerun [Ask,Z]"},
    {MENU("option once: Door 1{|;option once: Door 2}"), "D", "Z", "[Door 1,Z] / !rerun [Door 2,Z]"},
    {MENU("{option once: Door 1|option once: Door 2;option once: Door 3}"), "D", "Z", "[Door 1,Z] / !dropped !rerun [Door 2,Door 3,Z]"})

STORIES(blocks_keep_what_they_have_shown,
    {TWICE("{|once;: new;end once};once;: old;end once"), "", "", "old / new"},
    {TWICE("once;: {Helo|Hello} there;end once"), "", "", "Helo there /"},
    {TWICE("once;{|: first};: second;end once"), "", "", "second /"},
    {TWICE("once #intro;: {this|that};end once"), "", "", "this /"},
    {TWICE("once;: {this|that} #id;end once"), "", "", "this /"},
    {TWICE("{|once;print 2;end once};once;print 1;end once"), "", "", "1 / 2"},
    {TWICE("vary;: a;{|: b};end vary"), "", "", "a / b"},
    {TWICE("vary cycle;: {alhpa|alpha};: b;: c;end vary"), "", "", "alhpa / b"},
    {"SUB WAIT {Room|Hall was Room};once;: a;end once;{|print Visits(Hall)};END SUB;"
     MAIN("wait {Room|Hall};delay 11 sec;wait {Room|Hall}"), "", "", "a / 2"})

STORIES(a_task_stays_in_its_own_option,
    {MAIN("choose;{|option: N;print `wrong`};option: A;{delay 11 sec|print `right`};end choose"), "A", "", "[A] / !skipped right"},
    {MAIN("race;choose;{|option: N};option: A;print `a`;end choose;delay 15 sec;end race;print WaitErr"), "", "A", "/ !rerun [N,A] a 0"},
    {MAIN("{|print 0};race;choose;option: A;print `a`;end choose;delay 15 sec;end race;print 1"), "", "A", "/ [A] a 1"})

STORIES(an_enum_is_saved_by_name,
    {"enum E;{A, B, C|C, N, A, B};end enum;type T;e as E;end type;dim g as E, list() as E, t as T;"
     MAIN("dim l = C;g = B;list = [A, C];t.e = B;delay 11 sec;print g, l, list(0), list(1), t.e, g = B"), "", "", "/ B C A C B true"},
    {"enum {E;A, B|F was E;X was B, A};end enum;dim g = A;" MAIN("g = {B|X};delay 11 sec;print g"), "", "", "/ X"},
    {"enum E;A, {B|C};end enum;dim g as E;" MAIN("{g = B|};delay 11 sec;print g"), "", "", "/ !dropped A"},
    {"enum E;A, B;end enum;dim g as {long = 1|E};" MAIN("delay 11 sec;print g"), "", "", "/ !dropped !defaulted A"})

STORIES(a_task_that_has_jumped_goes_on,
    {"SUB WAIT Hall(n as long);defer print `left`;delay 11 sec;print n{|, ThisTask.Name};END SUB;"
     MAIN("{jump Hall 4|print Visits(Hall), Visits(Main)}"), "", "", "/ 4 Hall left"},
    {"SUB WAIT Yard;delay 11 sec;print {1|2};END SUB;SUB WAIT Hall;jump Yard;END SUB;"
     MAIN("wait Hall;print `back`"), "", "", "/ 2 back"})
/* clang-format on */
