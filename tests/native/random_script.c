/* Writes a random script from a grammar. In a rule, $ and a letter stand for a part. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "programs.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ROUTINES 4 /* of each kind */
#define DEEPEST 4

/* In each list, the rules before the empty one lead to no further depth. */
/* clang-format off */
static const char *const long_places[] = {"a", "b", "gold", "row($N)", "hero.hp", "party($N).hp",
    "items(1)", "", "row($I)", "grid($I, $N)", "items($I)", "tally($I)", "party($I).bag($N)"};
static const char *const longs[] = {"$l", "$l", "$N", "-7", "70001", "low", "high", "",
    "($L + $V)", "($V - $L)", "($V * $L)", "($V * 77)", "($L / 7)", "($L mod 5)", "(-$V)",
    "($L / BitOr($V, 1))", "($L mod BitOr($V, 1))", "Abs($L)", "Sgn($F)", "Min($L, $L)",
    "Max($L, $L)", "Clamp($L, -9, $L)", "Int($F)", "Floor($F)", "Ceil($F)", "Round($F)",
    "BitXor($L, $L)", "BitNot($L)", "ShiftLeft($L, $I * 11)", "ShiftRight($L, $L)", "Pow($L, $I)",
    "Len($S)", "Asc($S)", "Asc(Mid(s, $I + 1, 1))", "InStr($S, $S)", "items.Length",
    "row.IndexOf($L)", "JiffiesIn($D)", "Random(0, 99)", "Count$R($L, $S, hero)", "Leader().hp",
    "Deep($I * 30)", "HostMix($L, $F, $B)", "NewHostDoor($I).Number", "HostCallBack($I)"};
static const char *const long_variables[] = {"a", "b", "gold", "low", "minus", "", "$l"};
static const char *const indexes[] = {"$N", "BitAnd(a, 3)", "", "BitAnd($L, 3)"};
static const char *const fixed_places[] = {"x", "speed", "hero.x", "", "party($I).x"};
static const char *const fixeds[] = {"$f", "$f", "1.5", "-0.007", "30000.0", "", "($f + $F)",
    "($f * $F)", "($F / Max($f, 0.3))", "($V mod 999 * 1.0)", "Abs($F)", "Min($F, $F)", "Sin($F)",
    "Sqrt($F)", "Lerp($F, $F, $f)", "HostHalf($F)"};
static const char *const string_places[] = {"s", "t", "title", "hero.name", "", "names($I)",
    "party($I).name"};
static const char *const strings[] = {"$s", "$s", "\"\"", "\"k\"", "\"crème\"", "\"ab ab\"", "",
    "($S & $L)", "($S & $S & $L & \":\" & $F)", "($L & $s)", "Left($S, 20)", "Right($S, $I)",
    "Mid($S, $I + 1, 1)", "UCase($S)", "Chr($I * 60 + 48)", "Label($L, $S)"};
static const char *const durations[] = {"span", "spans($N)", "", "Longer($D)", "($I + 1 jiffies)"};
static const char *const bools[] = {"(a < b)", "(a = a)", "(gold <> 2)", "", "($V <= $L)",
    "($L > 3)", "($V >= 0)", "($V = $L)", "($f < $F)", "($s = $S)", "($s > $S)", "($B and $B)",
    "($B or not $B)"};
static const char *const statements[] = {"$l = $L", "$l += $L", "$f = $F", "$s = Left($S, 300)",
    "print $L, $F, $S", "spans($I) = $D", "party($I) = hero", "items.Append $L", "$E", "",
    "if $B\n$b end if", "if $B\n$b else\n$b end if", "for i$U = $I to 2\n$b next",
    "for i$U = high - 3 to high step $I + 1\n$b next", "for i$U = 2 to $I step minus\n$b next",
    "for each member$U in party\n$b next", "do\n$b loop until Random(0, 1) = 0",
    "select case $I\ncase 0\n$b case 1 to 2\n$b end select",
    "for i$U = 1 to Min(Len(s), 9)\nt = Mid(s, i$u, 1)\na += Asc(t)\nif a mod 3 = 0 then title = t\nnext"};
static const char *const errors[] = {"if Random(0, 9) = 0 then a = row($V)",
    "if Random(0, 9) = 0 then a = b / (a - a)", "if Random(0, 9) = 0 then x = $V",
    "if Random(0, 9) = 0 then a = Deep(9999)", "if Random(0, 9) = 0 then HostQuit",
    "if Random(0, 9) = 0 then start Note $L", "if Random(0, 9) = 0 then hook", "", "hook"};
static const char *const waits[] = {"$X", "$X", "delay(1)", "delay($I)", "delay $D",
    "defer print $L", "wait Act$R($L, $S)", "", "if $B\n$w end if", "for i$U = 0 to $I\n$w next",
    "a = race\ndelay $D\nAct$R($L, $S)\nend race"};
/* clang-format on */

static const char opening[] =
    "type Person\nname as string\nhp as long\nx as fixed\nbag(3) as long\nend type\n"
    "dim gold as long, speed as fixed, title as string, party(3) as Person, names(3) as string\n"
    "dim row(3) as long, grid(3, 3) as long, spans(3) as duration, tally as map(long, long)\n"
    "dim low = -2147483647 - 1, high = 2147483647, minus = -1, hook as routine\n"
    "function Deep(n as long) as long\nif n <= 0 then return gold\nreturn Deep(n - 1) + n\n"
    "end function\n"
    "function Called(n as long) as long\ngold += 1\nreturn Deep(n) / (gold mod 50)\nend function\n"
    "function Leader() as Person\nreturn party(0)\nend function\n"
    "function Label(n as long, s as string) as string\nreturn n & Left(s, 9)\nend function\n"
    "function Longer(d as duration) as duration\nreturn JiffiesIn(d) mod 7 + 1 jiffies\n"
    "end function\n"
    "sub wait Note(n as long)\ndelay(1)\nprint n\nend sub\n"
    "sub Bump\ngold += 1\nend sub\n"
    "sub wait Main\nhook = Bump\nfor i = 1 to 12\nstart Act0 i * 977, \"task \" & i\ndelay(2)\n"
    "next\nend sub\n";

static const char locals[] =
    "dim b = 3, x = 0.75, t as string, span = 9 ms, items = [4, 5, 6, 7]\n";

typedef struct script_writer {
    char text[1 << 16];
    size_t length;
    uint32_t dice;
    int routine; /* it may call only later ones */
    int names;
} script_writer;

static uint32_t roll_below(script_writer *w, size_t limit) {
    w->dice = w->dice * 1664525U + 1013904223U;
    return (uint32_t)((w->dice >> 8) * (uint64_t)limit >> 24);
}

static void put_number(script_writer *w, int number) {
    w->length += (size_t)snprintf(w->text + w->length, 12, "%d", number);
}

static void expand(script_writer *w, const char *rule, int depth);

static void expand_one_of(script_writer *w, const char *const *rules, size_t count, int depth) {
    size_t shallow = 0;
    while (*rules[shallow]) {
        shallow++;
    }
    bool goes_deeper = (int)roll_below(w, DEEPEST) >= depth;
    expand(w,
           rules[goes_deeper ? shallow + 1 + roll_below(w, count - shallow - 1)
                             : roll_below(w, shallow)],
           depth + 1);
}

static void expand_block(script_writer *w, const char *line, int depth) {
    for (uint32_t count = depth ? 1 + roll_below(w, 2) : 4; count > 0; count--) {
        expand(w, line, depth);
    }
}

static void expand_part(script_writer *w, char letter, int depth) {
#define PART(letter, rules)                                                                        \
    { rules, COUNT_OF(rules), letter }
    static const struct {
        const char *const *rules;
        size_t count;
        char letter;
    } parts[] = {PART('l', long_places), PART('L', longs),         PART('V', long_variables),
                 PART('I', indexes),     PART('f', fixed_places),  PART('F', fixeds),
                 PART('S', strings),     PART('s', string_places), PART('D', durations),
                 PART('B', bools),       PART('X', statements),    PART('E', errors),
                 PART('W', waits)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].letter == letter) {
            expand_one_of(w, parts[i].rules, parts[i].count, depth);
        }
    }
    if (letter == 'b' || letter == 'w') {
        expand_block(w, letter == 'b' ? "$X\n" : "$W\n", depth);
    } else if (letter == 'N') {
        put_number(w, (int)roll_below(w, 4));
    } else if (letter == 'R') {
        put_number(w, w->routine + 1 + (int)roll_below(w, (size_t)(ROUTINES - w->routine)));
    } else if (letter == 'U' || letter == 'u') { /* a new name, and the latest */
        put_number(w, w->names += letter == 'U');
    } else if (letter == 'r') {
        put_number(w, w->routine);
    }
}

static void expand(script_writer *w, const char *rule, int depth) {
    for (; *rule; rule++) {
        if (w->length + 16 > sizeof w->text) {
            abort();
        } else if (*rule == '$') {
            expand_part(w, *++rule, depth);
        } else {
            w->text[w->length++] = *rule;
        }
    }
}

const char *random_script(uint32_t seed) {
    static script_writer w;
    w = (script_writer){.dice = tk_hash_mix(seed, 1)};
    expand(&w, opening, 0);
    for (; w.routine <= ROUTINES; w.routine++) {
        bool is_last = w.routine == ROUTINES;
        if (w.routine > 0) {
            expand(&w, "function Count$r(a as long, s as string, hero as Person) as long\n", 0);
            expand(&w, locals, 0);
            expand(&w,
                   is_last ? "return a + Len(s)\nend function\n" : "$b return $L\nend function\n",
                   0);
        }
        expand(&w, "sub wait Act$r(a as long, s as string)\ndim hero as Person\n", 0);
        expand(&w, locals, 0);
        expand(&w,
               is_last ? "delay(1)\nend sub\n"
                       : "$w a += Count$R(a, s, hero)\ndelay(1)\nprint a, b, x, s, t\nend sub\n",
               0);
    }
    return w.text;
}
