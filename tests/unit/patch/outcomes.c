/* What becomes of data and of waiting tasks under each kind of edit. Each case is patched half a
 * second into Main, once by a reload and once by a load, and both must end alike. */
#include "rig.h"

typedef struct patch_case {
    const char *text;
    const char *log; /* from the start to ten seconds after the patch, which is logged as "/" */
    tk_lost_policy lost_tasks;
    const char *refusal;
} patch_case;

static void note_loss(const tk_patch_note *note, void *lost) {
    *(bool *)lost |= note->kind == TK_PATCH_LOST;
}

/* Returns the hash that the world has after the patch. */
static uint32_t play_case(const patch_case *c, const tk_bytecode code[2], bool by_load) {
    tk_world *world = open_world(NULL);
    tk_script *script = load_code(world, code[OLD]);
    tk_script_def def = def_of(code[NEW]);
    def.lost_tasks = c->lost_tasks;
    tk_script_spawn(script, "Main", NULL, 0);
    run_steps(world, 30);
    saved_world save = by_load ? write_save(world) : (saved_world){0};
    tk_world *patched =
        by_load ? tk_world_create(&(tk_world_def){.on_error = record_refusal}) : world;
    if (by_load) {
        assert_non_null(tk_script_load(patched, &def));
    }
    uint32_t before = fingerprint(patched);
    log_word("/");
    tk_status status =
        by_load ? tk_load(patched, NULL, save.bytes, save.size) : tk_script_reload(script, &def);
    free(save.bytes);
    uint32_t hash = tk_hash(patched);
    assert_int_equal(status, c->refusal ? TK_ERR_FORMAT : TK_OK);
    if (c->refusal) {
        assert_refused(TK_ERR_FORMAT, c->refusal);
        assert_int_equal(fingerprint(patched), before);
        hash = 0;
    } else {
        run_steps(patched, 600);
    }
    assert_log(c->log);
    tk_world_destroy(by_load ? patched : NULL);
    close_world(world);
    return hash;
}

static void check_cases(const patch_case *cases, size_t count) {
    for (const patch_case *c = cases; c < cases + count; c++) {
        print_message("%.90s\n", c->text);
        tk_bytecode code[] = {compile_version(c->text, OLD), compile_version(c->text, NEW)};
        assert_int_equal(play_case(c, code, false), play_case(c, code, true));
        bool lost = false;
        bool loads =
            tk_script_diff(&(tk_script_diff_def){code[OLD].bytes, code[OLD].size, code[NEW].bytes,
                                                 code[NEW].size, note_loss, &lost, NULL, 0});
        assert_int_equal(loads, !c->refusal && !c->lost_tasks);
        assert_int_equal(lost, !loads);
        tk_bytecode_free(code[OLD]);
        tk_bytecode_free(code[NEW]);
    }
}

#define CASES(name, ...)                                                                           \
    static void name(UNUSED void **state) {                                                        \
        static const patch_case cases[] = {__VA_ARGS__};                                           \
        check_cases(cases, COUNT_OF(cases));                                                       \
    }                                                                                              \
    __attribute__((constructor)) static void name##_enlist(void) {                                 \
        enlist_test(#name, name);                                                                  \
    }
#define MAIN(body) "SUB WAIT Main;" body ";END SUB;"
#define GIVES(text, log)                                                                           \
    { text, log, TK_LOST_REFUSE, NULL }

/* clang-format off */
CASES(globals_are_matched_by_name_and_type,
    GIVES("{dim a as long, b as long|dim b as long, a as long};" MAIN("{a = 1;b = 2|b = 1;a = 2};delay 1 sec;print a, b"), "/ 1 2"),
    GIVES("dim a = 1;{|dim b = a + 10, bell = NewSignal()};" MAIN("a = 5;delay 1 sec;print {a|b, bell.IsAlive}"), "/ !defaulted !defaulted 15 true"),
    GIVES("{dim gone = [`x` & Now]|};dim kept = 1;" MAIN("kept = 2;delay 1 sec;print kept"), "/ !dropped 2"),
    GIVES("dim n as {long|fixed}, list() as {long|fixed};" MAIN("n = 3;list.Append 7;delay 1 sec;print n / 2, list(0) / 2"), "/ 1.5 3.5"),
    GIVES("dim n as {long|fixed};" MAIN("{n = 100000|};delay 1 sec;print n > 32767"), "/ !dropped true"),
    GIVES("dim n as {long = 4|string = `four`};" MAIN("delay 1 sec;print n"), "/ !dropped !defaulted four"),
    GIVES("dim h as {task|signal};" MAIN("{h = ThisTask|};delay 1 sec;print h = none"), "/ !dropped !defaulted true"),
    GIVES("dim {coins as long|gold as long was coins, coins as long};" MAIN("{coins|gold} = 9;delay 1 sec;print {0|gold, coins}"), "/ !defaulted 9 0"),
    GIVES("dim a as long{| was b}, b as long{| was a};" MAIN("{a = 1|};delay 1 sec;print a, b"), "/ 0 1"),
    GIVES("dim a as long was b, b as long was a;" MAIN("a = 1;delay 1 sec;print a, b{|, 0}"), "/ 1 0 0"),
    GIVES("dim s as string, t as string;" MAIN("s = `{Teh|The}`;t = `same`;delay 1 sec;print s, t"), "/ Teh same"),
    GIVES("dim m({1, 1|2, 3}) as long;" MAIN("m(1, 1) = 5;delay 1 sec;print m(1, 1), m.Length, m(0).Length, m(UBound(m)).Length"), "/ 5 3 4 4"))

CASES(records_gain_lose_and_reorder_fields,
    GIVES("type Hero;{name as string;hp as long;junk(3) as string|mana as long;hp as fixed;tags(1) as string;title as string was name};end type;"
          "dim party(1) as Hero;" MAIN("party(1).{name|title} = `Ada` & Now;party(1).hp = 3;delay 1 sec;"
          "print party(1).{name|title}, party(1).hp / 2{|, party(1).mana, party(0).tags.Length}"), "/ !dropped !defaulted !defaulted Ada0 1.5 0 2"),
    GIVES("type {Hero|Person was Hero};hp as long;end type;dim h as {Hero|Person};" MAIN("h.hp = 3;delay 1 sec;print h.hp"), "/ 3"),
    GIVES("type Hero;{|name as string};hp as long;end type;dim party(0) as Hero;"
          "SUB WAIT Heal(h as Hero);delay 1 sec;h.hp = 8;END SUB;" MAIN("wait Heal(party(0));print party(0).hp"), "/ !defaulted 8"))

CASES(locals_are_matched_by_name,
    GIVES(MAIN("{|dim a = 7, s = `hi`, p = [2, 3], q(4) as long, z = Now};dim n = 1;n = 2;delay 1 sec;print n{|, a, s, p(1), q.Length, z}"),
          "/ !defaulted !defaulted !defaulted !defaulted !defaulted 2 7 hi 3 5 0"),
    GIVES(MAIN("dim {n|m was n} = 1;{n|m} = 2;delay 1 sec;print {n|m}"), "/ 2"),
    GIVES("SUB WAIT Go({a as long|b as long = 4, a as long = 0});delay 1 sec;print a{|, b};END SUB;" MAIN("wait Go({6|1, 2})"), "/ !defaulted 6 4"),
    GIVES(MAIN("for i = 1 to {3|9 step 2};{|print `top`};delay 400 ms;print i;next"), "1 / 2 top 3"),
    GIVES(MAIN("for each {x|y} in [4, 5];delay 1 sec;print {x|y};next"), "/ 4 5"))

CASES(a_statement_that_is_still_there_goes_on_waiting,
    GIVES(MAIN("{|print `above`};delay 1 sec;print `{Teh|The}`, Now"), "/ The 300"),
    GIVES(MAIN("{|if Now < 0;while true};delay(60);print FrameCount{|;exit;wend;end if}"), "/ 61"),
    GIVES(MAIN("{|dim pad = `x`;}dim n = 10 + wait Hum(1);print n, Now"), "hum1 / !defaulted 11 300"),
    GIVES(MAIN("print 1;delay 300 ms;{|print 9;delay 300 ms;print 8};print 2;delay 300 ms;print 3;delay 300 ms;print 4"), "1 2 / 3 4"),
    GIVES(MAIN("{delay 1 sec;print 1;print 2;print 3|print 1;print 2;delay 1 sec;print 3}"), "/ !guessed 3"),
    GIVES(MAIN("select case Now;{|case 9;: Here you are.;print 9};case 0;: Here you are.;print 0;case 1;: Here you are.;print 1;end select"), "/ 0"),
    GIVES(MAIN("delay 1 sec;delay 1 sec;{|delay 1 sec};print Now"), "/ !guessed 900"),
    GIVES(MAIN("{|delay 1 sec;print `new`};delay 1 sec #here;print `end`"), "/ end"),
    GIVES(MAIN("dim n as long;{|print 0};n = race;delay 2 sec;wait Hum(1);end race;print n, Now"), "hum1 / 2 300"),
    GIVES(MAIN("{|print 0};start Hum(1);delay 2 sec;print Now"), "hum1 / 600"),
    GIVES("SUB WAIT {Haggle|Bargain was Haggle};delay 1 sec;print `deal`;END SUB;" MAIN("wait {Haggle|Bargain};print Now"), "/ deal 300"),
    GIVES("dim {coins|gold was coins} = 1;" MAIN("delay {coins|gold} sec;print Now"), "/ 300"))

CASES(a_changed_statement_goes_on_inside_or_runs_again,
    GIVES("FUNCTION WAIT F(n as long) as long;delay 1 sec;return n;END FUNCTION;" MAIN("{wait F(1)|dim v = wait F(2);print v, Now}"), "/ 1 300"),
    GIVES(MAIN("{|print `above`};wait Hum({2|1});print Now"), "hum2 / ~hum2 !rerun hum1 450"),
    GIVES(MAIN("{wait Hum(2)|print `above`;delay 1 sec};print Now"), "hum2 / ~hum2 !rerun 450"),
    GIVES("const T = {2|1};" MAIN("delay T sec;print Now"), "/ !rerun 450"),
    GIVES(MAIN("race;delay {3|2} sec;wait Hum(5);end race;print Now"), "hum5 / ~hum5 !rerun hum5 ~hum5 750"),
    GIVES("SUB WAIT A;defer print `~A`;wait Hum(2);END SUB;SUB WAIT B;print `B`;END SUB;" MAIN("defer print `~Main`;wait {A|B}"),
          "hum2 / ~hum2 ~A !rerun B ~Main"),
    GIVES("dim cook as actor;" MAIN("cook = NewActor(`cook`, 0, 0);{|wait cook.Say `Something quite different`};"
          "wait cook.Say `Who ate {teh|the} pie that was left on this shelf`;{|wait cook.Say `Well`};print `said`"), "/ !rerun said"))

CASES(a_task_goes_on_from_where_a_removed_statement_stood,
    GIVES(MAIN("print 1;{wait Hum(2)|};print 2, Now"), "1 hum2 / ~hum2 !skipped 2 150"),
    GIVES(MAIN("if Now = 0;print 1;{delay 1 sec|};else;print 2;end if;print 3"), "1 / !skipped 3"),
    GIVES(MAIN("if Now < 0;print 1;{elseif Now = 0;delay 1 sec;print 2|};else;print 3;end if;print 4"), "/ !skipped 4"),
    GIVES(MAIN("print 1;{for i = 1 to 3;delay 1 sec;print i;next|};print 5"), "1 / !skipped 5"),
    GIVES(MAIN("{dim a = 1;dim b = 2|dim b = 2;dim a = 1};{a = 5;b = 6;delay 1 sec|};print a, b"), "/ !skipped 5 6"),
    GIVES(MAIN("for i = 1 to 2;print i;{delay 1 sec|};next"), "1 / !skipped 2"),
    GIVES(MAIN("{|for i = 1 to 2};print 7;{delay 1 sec|next};print 8"), "7 / !skipped 8"),
    GIVES(MAIN("{start Hum(3)|};delay 1 sec;print Now"), "hum3 / ~hum3 !dropped 300"))

#define INTO_A_LOOP "SUB WAIT Guard(n as long);defer print `~`;print n;{|for i = 1 to 2};delay 1 sec;{|next};print `done`;END SUB;" \
                    MAIN("dim t = start Guard(4);wait t;print WaitErr")
#define RENAMED "SUB WAIT {Haggle|Bargain};delay 1 sec;END SUB;" MAIN("print 1;wait {Haggle|Bargain};print 2")
CASES(a_lost_task_refuses_restarts_or_aborts,
    {INTO_A_LOOP, "4 /", TK_LOST_REFUSE, "a task in Guard has no sound place to go on: it is now inside a `for`"},
    {INTO_A_LOOP, "4 / ~ !lost 4 done ~ 0", TK_LOST_RESTART, NULL},
    {INTO_A_LOOP, "4 / ~ !lost -1", TK_LOST_ABORT, NULL},
    {RENAMED, "1 /", TK_LOST_REFUSE, "a task is in Haggle, and the script has no such routine"},
    {RENAMED, "1 / !lost 1 2", TK_LOST_RESTART, NULL})

CASES(timers_scenes_deferred_calls_and_values_follow_their_routine,
    GIVES("{|SUB Other;print `wrong`;END SUB};SUB {Ring|Chime was Ring};print `ring`, Now;END SUB;dim r as routine;"
          MAIN("r = {Ring|Chime};After 1 sec, r;delay 2 sec;After 1 sec, r;{|After 2 sec, Other}"), "/ ring 300 ring 900 wrong"),
    GIVES("SUB {Ring|Other};print `wrong`;END SUB;dim r as routine, t as timer;"
          MAIN("{r = Ring;t = After(1 sec, r)|After 99 sec, Other};delay 2 sec;print r = none, t.IsActive"), "/ !dropped true false"),
    GIVES("SUB WAIT {Hall|Lobby was Hall};delay 1 sec;print SceneName;END SUB;" MAIN("ChangeScene {Hall|Lobby}"), "/ Lobby"),
    GIVES("SUB {Tidy(n as long)|Clean(s as string = `s`, n as long = 0) was Tidy};print n{|, s};END SUB;"
          MAIN("defer {Tidy 3|Clean};delay 1 sec"), "/ !defaulted 3 s"),
    GIVES(MAIN("{defer print `bye`|};delay 1 sec;print 1"), "/ !dropped 1"),
    GIVES("{|SUB AfterPatch;print `patched`;END SUB};" MAIN("delay 1 sec"), "/ patched"),
    GIVES("SUB AfterPatch;print `patched`;END SUB;" MAIN("delay 1 sec {|' only a comment};print 1"), "/ 1"))

CASES(a_cutscene_can_be_put_round_a_wait_or_taken_away,
    GIVES(MAIN("defer print `last`;{|cutscene};delay 1 sec;print InCutscene;{|end cutscene};print InCutscene"), "/ true false last"),
    GIVES(MAIN("{cutscene|};defer print `last`;delay 1 sec;print InCutscene;{end cutscene|};print 1"), "/ false 1 last"),
    GIVES("SUB WAIT Inner;defer print `inner`;delay 1 sec;END SUB;" MAIN("{|cutscene};wait Inner;print InCutscene;{|end cutscene};print InCutscene"),
          "/ inner true false"))

CASES(waves_and_mail_go_on,
    GIVES("{|SUB First;END SUB;}SUB WAIT {Drone|Bee was Drone};print `{old|new}` & WaveIndex;END SUB;" MAIN("wait Wave({Drone|Bee}, 3, 400 ms);print Now"),
          "old0 old1 / new2 240"),
    GIVES("SUB WAIT Drone;defer print `gone`;delay 9 sec;END SUB;" MAIN("wait Wave(Drone, {9|0}, 1 sec);print Now"), "/ !rerun gone 150"),
    GIVES(MAIN("{|print 1};ThisTask.Send 7;delay 1 sec;print wait Receive"), "/ 7"))

CASES(maps_follow_their_keys_and_values,
    GIVES("dim m as map(string, {long|fixed});" MAIN("m(`{Teh|The}`) = 3;m(`b`) = 5;m.Remove `b`;delay 1 sec;print m(`Teh`) / 2, m.Length"), "/ 1.5 1"),
    GIVES("dim m as map({long|fixed}, long);" MAIN("for i = 1 to 30;m(i) = i;next;m.Remove 4;delay 1 sec;print m(29), m.Contains(4), m.Length"), "/ 29 false 29"),
    GIVES("dim m as map({long|fixed}, long);" MAIN("{m(40000) = 1;m(50000) = 2|};delay 1 sec;for each k in m;print m(k);next"), "/ !dropped !dropped 1"),
    GIVES("type Hero;{|name as string};hp as {long|fixed};end type;dim m as map(long, map(string, Hero));"
          "SUB WAIT Heal(h as Hero);delay 1 sec;h.hp = h.hp / 2;END SUB;" MAIN("m(1, `Ada`).hp = 3;wait Heal(m(1, `Ada`));print m(1, `Ada`).hp"), "/ !defaulted 1.5"),
    GIVES("{|SUB Z;END SUB;}SUB A;END SUB;SUB B;END SUB;dim m as map(routine, long);" MAIN("m(A) = 1;m(B) = 2;delay 1 sec;print m(A), m(B)"), "/ 1 2"),
    GIVES("enum E;{A, B|C, B, A};end enum;dim m as map(E, E);" MAIN("m(A) = B;m(B) = A;delay 1 sec;for each k in m;print k, m(k);next"), "/ A B B A"),
    GIVES("dim m as map({string|long}, long);" MAIN("{m(`a`) = 1|};delay 1 sec;print m.Length"), "/ !dropped !defaulted 0"),
    GIVES(MAIN("dim m as map(string, {long|fixed});m(`a`) = 1;m(`b`) = 3;for each k in m;delay 1 sec;print k, m(k) / 2;next"), "/ a 0.5 b 1.5"))

CASES(a_task_goes_on_inside_a_routine_that_it_called_through_a_value,
    GIVES("{|SUB Z;END SUB;}SUB WAIT {A|B was A};delay 1 sec;print `{old|new}`;END SUB;" MAIN("dim r = {A|B};{|print 0};wait r;print Now;wait r"), "/ new 300 new"),
    GIVES("SUB WAIT A;delay 1 sec;print `{old|new}`;END SUB;" MAIN("dim r = A;{start r|};delay 2 sec;race;r;delay 9 sec;end race"), "/ new new"),
    GIVES("SUB WAIT A;delay 1 sec;print `{old|new}`;END SUB;" MAIN("dim r = A;all;r;end all;print Now"), "/ new 300"),
    GIVES("SUB WAIT A;jump B;END SUB;SUB WAIT B;delay 1 sec;print `{old|new}`;END SUB;" MAIN("dim r = A;wait r;print Now"), "/ new 300"),
    GIVES("SUB WAIT A;defer print Now;delay 1 sec;END SUB;" MAIN("dim r = A;wait {|abort }r"), "/ 0 !rerun 150"),
    GIVES("{SUB|FUNCTION} WAIT A{| as string};delay 1 sec;{|return `x` & Now};END {SUB|FUNCTION};" MAIN("dim r as routine, s = `kept`;{r = A|};wait r;print s, r = none"), "/ !dropped kept true"),
    {"{SUB WAIT A;delay 1 sec;END SUB|};" MAIN("dim r as routine;{r = A|};wait r"), "/", TK_LOST_REFUSE, "no such routine"})
/* clang-format on */
