/* Makes a random program with its edit, and writes either version as source. */
#include "random_program.h"

#include <stdio.h>
#include <string.h>

#define MAX_DEPTH 3

static bool one_in(program *p, uint32_t count) {
    return roll(&p->dice, count) == 0;
}

static bool has_twins(const program *p) {
    return p->style == MARKED_TWINS || p->style == INSERTED_TWINS || p->style == REMOVED_TWINS;
}

static bool inserts(const program *p) {
    return p->style != REMOVALS && p->style != REMOVED_TWINS;
}

static bool removes(const program *p) {
    return !inserts(p) || p->style == MIXTURE;
}

static bool changes(const program *p) {
    return p->style == CHANGES || p->style == MIXTURE;
}

static statement *new_statement(program *p, statement_kind kind, const bool in[2]) {
    assert_true(p->statement_count < MAX_STATEMENTS);
    statement *s = &p->statements[p->statement_count++];
    int number = has_twins(p) ? 7 + (int)roll(&p->dice, 2) : 2 * p->statement_count;
    *s = (statement){kind, {in[OLD], in[NEW]}, .number = {number, number}};
    return s;
}

/* A statement that uses a variable is only in the versions that have the variable. */
static void pick_variable(program *p, statement *s) {
    const variable *v = NULL;
    do {
        s->variable = (int)roll(&p->dice, has_twins(p) ? 1 : VARIABLES);
        v = &p->variables[s->variable];
    } while ((s->in[OLD] && !v->in[OLD]) || (s->in[NEW] && !v->in[NEW]));
}

/* Only the new version calls the last routine, or a changed call could pass for its neighbour. */
static void pick_callee(program *p, statement *s, int caller) {
    s->callee[OLD] = caller + 1 + (int)roll(&p->dice, ROUTINES - 2 - (uint32_t)caller);
    s->callee[NEW] = p->style == MIXTURE && one_in(p, 5) ? ROUTINES - 1 : s->callee[OLD];
    s->in[NEW] &= !p->routines[s->callee[NEW]].is_removed;
}

static statement *make_block(program *p, int owner, int depth, const bool outer[2]);

/* A new call beside a changed one would pass for it, and so would any new wait. */
static statement_kind pick_kind(program *p, int owner, int depth, const bool in[2]) {
    statement_kind kind = (statement_kind)roll(&p->dice, depth < MAX_DEPTH ? FOR + 1 : CALL + 1);
    if (kind == CALL && (owner >= ROUTINES - 2 || (!in[OLD] && changes(p)))) {
        kind = DELAY;
    }
    return kind == DELAY && !in[OLD] && p->style == CHANGES ? PRINT : kind;
}

static statement *make_statement(program *p, int owner, int depth, const bool outer[2]) {
    bool in[2] = {outer[OLD], outer[NEW]};
    if (in[OLD] && in[NEW] && one_in(p, 5)) {
        in[!inserts(p) || (removes(p) && one_in(p, 2)) ? NEW : OLD] = false;
    }
    statement *s = new_statement(p, pick_kind(p, owner, depth, in), in);
    pick_variable(p, s);
    if (s->kind == CALL) {
        pick_callee(p, s, owner);
    }
    if ((s->kind == DELAY || s->kind == CALL) && changes(p) && one_in(p, 3)) {
        s->number[NEW]++;
    }
    if (s->kind == IF || s->kind == FOR) {
        s->is_wrapper = in[OLD] != in[NEW] && outer[OLD] && outer[NEW] && one_in(p, 2);
        s->body = make_block(p, owner, depth + 1, s->is_wrapper ? outer : in);
    }
    if (s->kind == IF && !s->is_wrapper && one_in(p, 2)) {
        s->otherwise = make_block(p, owner, depth + 1, in);
    }
    return s;
}

static statement *make_block(program *p, int owner, int depth, const bool outer[2]) {
    statement *first = NULL;
    statement **link = &first;
    for (uint32_t count = 1 + roll(&p->dice, depth ? 3 : 7); count > 0; count--) {
        *link = make_statement(p, owner, depth, outer);
        link = &(*link)->next;
    }
    return first;
}

void make_program(program *p, uint32_t seed, edit_style style) {
    p->style = style;
    p->dice = tk_hash_mix(seed, style) | 1;
    p->statement_count = 0;
    for (int i = 0; i < VARIABLES; i++) {
        variable *v = &p->variables[i];
        *v = (variable){.kind = i % 3, .in = {true, true}};
        if (i >= 3 && one_in(p, 3)) {
            v->in[roll(&p->dice, 2)] = false;
        }
        v->is_renamed = one_in(p, 4);
        v->becomes_fixed = one_in(p, 4);
        v->first_value = v->kind == LOCAL ? (int)roll(&p->dice, 50) : 0;
    }
    for (int i = 0; i < ROUTINES; i++) {
        p->routines[i].is_renamed = one_in(p, 4);
        p->routines[i].is_removed = i > 0 && removes(p) && one_in(p, 10);
    }
    for (int i = 0; i < ROUTINES; i++) {
        p->routines[i].body = make_block(p, i, 0, (bool[]){true, true});
    }
}

typedef struct source_writer {
    const program *p;
    int version;
    char text[1 << 16];
    size_t length;
} source_writer;

__attribute__((format(printf, 2, 3))) static void put(source_writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
    int length = vsnprintf(w->text + w->length, sizeof w->text - w->length, format, arguments);
    va_end(arguments);
    w->length += (size_t)length;
    assert_true(w->length < sizeof w->text);
}

static const char *suffix(const source_writer *w, bool is_renamed) {
    return is_renamed && w->version == NEW ? "_new" : "";
}

static void put_variable(source_writer *w, int index) {
    const variable *v = &w->p->variables[index];
    put(w, "%sv%d%s%s", v->kind == FIELD ? "stats(me)." : "", index, suffix(w, v->is_renamed),
        v->kind == GLOBAL ? "(me)" : "");
}

static void put_block(source_writer *w, const statement *s);

static void put_simple(source_writer *w, const statement *s) {
    int number = s->number[w->version];
    if (s->kind == PRINT) {
        put(w, "print me, %d, Now, given, ", number);
        put_variable(w, s->variable);
    } else if (s->kind == ADD) {
        put_variable(w, s->variable);
        put(w, " = given + %d", number);
    } else if (s->kind == DELAY) {
        put(w, "delay %d jiffies", number);
    } else {
        int callee = s->callee[w->version];
        put(w, "wait R%d%s(me, %d)", callee, suffix(w, w->p->routines[callee].is_renamed), number);
    }
    if (w->p->style == MARKED_TWINS && s->kind >= DELAY) {
        put(w, " #mark%d", (int)(s - w->p->statements));
    }
    put(w, "\n");
}

static void put_statement(source_writer *w, const statement *s) {
    if (!s->in[w->version]) {
        put_block(w, s->is_wrapper ? s->body : NULL);
    } else if (s->kind == FOR) {
        put(w, "for i%d = 1 to 2\n", (int)(s - w->p->statements));
        put_block(w, s->body);
        put(w, "next\n");
    } else if (s->kind == IF) {
        put(w, "if (Now + %d) mod 3 > 0\n", s->number[w->version]);
        put_block(w, s->body);
        put(w, "%s", s->otherwise ? "else\n" : "");
        put_block(w, s->otherwise);
        put(w, "end if\n");
    } else {
        put_simple(w, s);
    }
}

static void put_block(source_writer *w, const statement *s) {
    for (; s; s = s->next) {
        put_statement(w, s);
    }
}

static void put_declarations(source_writer *w, unsigned kind) {
    for (int turn = 0; turn < VARIABLES; turn++) {
        int index = w->version == OLD ? turn : VARIABLES - 1 - turn;
        const variable *v = &w->p->variables[index];
        if (v->kind != kind || !v->in[w->version]) {
            continue;
        }
        put(w, "%sv%d%s%s as %s", kind == FIELD ? "" : "dim ", index, suffix(w, v->is_renamed),
            kind == GLOBAL ? "(9)" : "", v->becomes_fixed && w->version == NEW ? "fixed" : "long");
        if (*suffix(w, v->is_renamed)) {
            put(w, " was v%d", index);
        }
        if (kind == LOCAL) {
            put(w, " = %d", v->first_value);
        }
        put(w, "\n");
    }
}

const char *write_program(const program *p, int version) {
    static source_writer writers[2];
    source_writer *w = &writers[version];
    w->p = p;
    w->version = version;
    w->length = 0;
    put(w, "type Stat\n");
    put_declarations(w, FIELD);
    put(w, "end type\ndim stats(9) as Stat\n");
    put_declarations(w, GLOBAL);
    for (int turn = 0; turn < ROUTINES; turn++) {
        int index = version == OLD ? turn : ROUTINES - 1 - turn;
        const routine *r = &p->routines[index];
        if (version == NEW && r->is_removed) {
            continue;
        }
        put(w, "SUB WAIT R%d%s(me as long, given as long)", index, suffix(w, r->is_renamed));
        if (*suffix(w, r->is_renamed)) {
            put(w, " was R%d", index);
        }
        put(w, "\n");
        put_declarations(w, LOCAL);
        put_block(w, r->body);
        put(w, "END SUB\n");
    }
    return w->text;
}
