/* Parses an expression and evaluates it in the same pass. It does not go through the compiler and
 * the VM, because it must change nothing and must work in a game that has no source. */
#include <stdio.h>
#include <string.h>

#include "core/task/task.h"
#include "value.h"

#define MAX_NESTING 100
#define MAX_STRING ((size_t)16 << 20)

typedef struct parser {
    tk_dbg_evaluator *evaluator;
    const char *at;
    int nesting;
    bool skips; /* it only checks the syntax, as on the right of `false and` */
} parser;

static const tk_dbg_value no_value = {0};

tk_dbg_value tk_dbg_fail(tk_dbg_evaluator *evaluator, const char *format, ...) {
    if (!*evaluator->error) {
        va_list arguments;
        va_start(arguments, format);
        /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it was started above */
        (void)vsnprintf(evaluator->error, sizeof evaluator->error, format, arguments);
        va_end(arguments);
    }
    return no_value;
}

static char *new_text(tk_dbg_evaluator *evaluator, size_t length) {
    char *bytes =
        length <= MAX_STRING ? tk_job_take(evaluator->memory, length + 1, 1, TK_FOR_JOB) : NULL;
    if (!bytes) {
        (void)tk_dbg_fail(evaluator, "the string is too long");
    }
    return bytes;
}

tk_dbg_value tk_dbg_new_string(tk_dbg_evaluator *evaluator, tk_text head, tk_text tail) {
    char *bytes = new_text(evaluator, (size_t)head.length + tail.length);
    if (!bytes) {
        return no_value;
    }
    memcpy(bytes, head.length ? head.bytes : "", head.length);
    memcpy(bytes + head.length, tail.length ? tail.bytes : "", tail.length);
    return (tk_dbg_value){.type.kind = TK_VALUE_STRING, .text = {bytes, head.length + tail.length}};
}

static bool is_evaluating(const parser *p) {
    return !p->skips && !*p->evaluator->error;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_part(char c) {
    char lower = tk_ascii_lower(c);
    return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

static void skip_blanks(parser *p) {
    p->at += strspn(p->at, " \t\r\n");
}

/* Takes a keyword or punctuation if it comes next. After an error nothing does, so loops end. */
static bool accept(parser *p, const char *token) {
    size_t length = strlen(token);
    skip_blanks(p);
    bool matches = !*p->evaluator->error && tk_is_same_word(p->at, length, token) &&
                   !(is_name_part(*token) && is_name_part(p->at[length]));
    p->at += matches ? length : 0;
    return matches;
}

static tk_dbg_value fail_to_find(const parser *p, const char *wanted) {
    return *p->at ? tk_dbg_fail(p->evaluator, "expected %s, but found '%.20s'", wanted, p->at)
                  : tk_dbg_fail(p->evaluator, "expected %s at the end", wanted);
}

static tk_text read_name(parser *p) {
    skip_blanks(p);
    tk_text name = {p->at, 0};
    for (; !is_digit(*name.bytes) && is_name_part(*p->at); p->at++) {
        name.length++;
    }
    return name;
}

static int hex_digit(char c) {
    char lower = tk_ascii_lower(c);
    return is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

/* Rounds to the nearest 1/65536, as the compiler does. */
static uint64_t read_fraction(parser *p) {
    const char *point = p->at;
    uint64_t halves = 0;
    p->at += 1 + strspn(point + 1, "0123456789");
    for (const char *digit = p->at - 1; digit > point; digit--) {
        halves = (halves + (uint64_t)(*digit - '0') * 131072) / 10;
    }
    return (halves + 1) / 2;
}

static tk_dbg_value parse_number(parser *p, bool is_negated) {
    bool is_hex = p->at[0] == '0' && tk_ascii_lower(p->at[1]) == 'x' && hex_digit(p->at[2]) < 16;
    int base = is_hex ? 16 : 10;
    uint64_t number = 0;
    for (p->at += is_hex ? 2 : 0; hex_digit(*p->at) < base && number <= UINT32_MAX; p->at++) {
        number = number * (uint64_t)base + (uint64_t)hex_digit(*p->at);
    }
    bool is_fixed = !is_hex && p->at[0] == '.' && is_digit(p->at[1]);
    number = is_fixed ? (number << 16) + read_fraction(p) : number;
    if (number > (is_hex ? UINT32_MAX : (uint64_t)INT32_MAX + is_negated)) {
        return tk_dbg_fail(p->evaluator, "the number is too big");
    }
    return tk_dbg_word(is_fixed ? TK_VALUE_FIXED : TK_VALUE_LONG,
                       (uint32_t)(is_negated ? 0 - number : number));
}

static tk_dbg_value parse_string(parser *p) {
    const char *end = p->at;
    while (*end && (*end != '"' || end[1] == '"')) {
        end += *end == '"' ? 2 : 1;
    }
    if (!*end) {
        return tk_dbg_fail(p->evaluator, "the string has no closing quote");
    }
    char *bytes = is_evaluating(p) ? new_text(p->evaluator, (size_t)(end - p->at)) : NULL;
    uint32_t length = 0;
    for (; bytes && p->at < end; p->at += *p->at == '"' ? 2 : 1) {
        bytes[length++] = *p->at;
    }
    p->at = end + 1;
    return (tk_dbg_value){.type.kind = TK_VALUE_STRING, .text = {bytes ? bytes : "", length}};
}

static tk_dbg_value parse_or(parser *p);

/* After the opening bracket. */
static size_t parse_arguments(parser *p, tk_dbg_value arguments[TK_DBG_MAX_ARGUMENTS]) {
    size_t count = 0;
    if (accept(p, ")")) {
        return 0;
    }
    do {
        arguments[count++] = parse_or(p);
    } while (count < TK_DBG_MAX_ARGUMENTS && accept(p, ","));
    if (!accept(p, ")")) {
        (void)fail_to_find(p, "')'");
    }
    return count;
}

static bool is_called(const char *name, tk_text text) {
    return tk_is_same_word(text.bytes, text.length, name);
}

static bool find_variable(tk_dbg_evaluator *evaluator, tk_text name, tk_dbg_value *value) {
    const tk_dbg_call *call = &evaluator->call;
    const tk_dbg_program *program = call->program;
    const tk_sym_variable *innermost = NULL;
    uint32_t index = 0;
    for (const tk_sym_variable *local; (local = tk_dbg_next_local(call, &index)) != NULL;) {
        innermost = is_called(tk_present_name(&local->names), name) ? local : innermost;
    }
    if (innermost) {
        evaluator->reads_local = true;
        *value = tk_dbg_read_local(call, innermost);
        return true;
    }
    for (uint32_t i = 0; program->has_symbols && i < program->symbols.global_count; i++) {
        const tk_sym_variable *global = &program->symbols.globals[i].variable;
        if (is_called(tk_present_name(&global->names), name)) {
            *value = tk_dbg_read_global(program, global);
            return true;
        }
    }
    return false;
}

static uint32_t find_routine(const tk_dbg_program *program, tk_text name) {
    tk_dbg_text copy = TK_DBG_TEXT(128);
    tk_dbg_append(&copy, "%.*s", (int)name.length, name.bytes);
    return tk_find_routine(&program->bytecode, copy.bytes);
}

static tk_dbg_value read_wait_err(const tk_dbg_call *call) {
    const tk_task_record *task = tk_find_task(call->program->script->world, call->task);
    const tk_script_state *state = task ? tk_stackless_state(task->self) : NULL;
    return tk_dbg_word(TK_VALUE_LONG, state ? (uint32_t)state->wait_err : 0);
}

static tk_dbg_value call_function(tk_dbg_evaluator *evaluator, tk_text name,
                                  const tk_dbg_value *arguments, size_t count) {
    const tk_dbg_program *program = evaluator->call.program;
    tk_dbg_value result = no_value;
    bool is_array = count == 1 && tk_dbg_shape_of(program, arguments) != TK_DBG_SCALAR &&
                    tk_dbg_shape_of(program, arguments) != TK_DBG_RECORD;
    if (is_array && (is_called("Len", name) || is_called("UBound", name))) {
        return tk_dbg_word(TK_VALUE_LONG,
                           tk_dbg_length(program, arguments) - is_called("UBound", name));
    }
    if (tk_dbg_ask_host(evaluator, NULL, name, arguments, count, &result)) {
        return result;
    }
    return is_called("WaitErr", name) && count == 0
               ? read_wait_err(&evaluator->call)
               : tk_dbg_fail(evaluator, "'%.*s' is not declared here", (int)name.length,
                             name.bytes);
}

/* Takes `CALM`, or `Mood` and then `.CALM`. */
static bool parse_enum_member(parser *p, tk_text name, tk_dbg_value *value) {
    const tk_dbg_program *program = p->evaluator->call.program;
    uint32_t count = program->has_symbols ? program->symbols.enum_count : 0;
    uint32_t named = 0;
    for (uint32_t i = 0; i < count; i++) {
        named = is_called(tk_present_name(&program->symbols.enums[i].names), name) ? i + 1 : named;
    }
    name = named && accept(p, ".") ? read_name(p) : name;
    for (uint32_t i = named ? named - 1 : 0; i < (named ? named : count); i++) {
        const tk_sym_enum *type = &program->symbols.enums[i];
        for (uint32_t member = 0; member < type->member_count; member++) {
            if (is_called(tk_present_name(&type->members[member].names), name)) {
                *value = tk_dbg_word(TK_VALUE_LONG, member);
                value->type.index = (uint16_t)(i + 1);
                return true;
            }
        }
    }
    return false;
}

/* After `Visits(`. The compiler gives only some routines a counter. */
static tk_dbg_value parse_visits(parser *p) {
    tk_text routine = read_name(p);
    tk_dbg_text name = TK_DBG_TEXT(128);
    tk_dbg_value value = no_value;
    tk_dbg_append(&name, TK_VISITS_PREFIX "%.*s", (int)routine.length, routine.bytes);
    if (!find_variable(p->evaluator, (tk_text){name.bytes, (uint32_t)name.length}, &value)) {
        return tk_dbg_fail(p->evaluator, "the script does not count the visits of '%.*s'",
                           (int)routine.length, routine.bytes);
    }
    return accept(p, ")") ? value : fail_to_find(p, "')'");
}

/* The script's own names hide the host's. */
static tk_dbg_value parse_name(parser *p, tk_text name) {
    tk_dbg_evaluator *evaluator = p->evaluator;
    const tk_dbg_program *program = evaluator->call.program;
    tk_dbg_value value = no_value;
    if (!is_evaluating(p) || find_variable(evaluator, name, &value) ||
        parse_enum_member(p, name, &value)) {
        return value;
    }
    uint32_t routine = find_routine(program, name);
    bool has_arguments = accept(p, "(");
    if (routine != TK_NO_ROUTINE) {
        bool has_result = tk_read16(tk_routine_at(&program->bytecode, routine) + TK_ROUTINE_RESULT);
        return has_arguments || has_result
                   ? tk_dbg_fail(evaluator, "'%.*s' is not called, since it could change the game",
                                 (int)name.length, name.bytes)
                   : tk_dbg_word(TK_KIND_ROUTINE, routine);
    }
    if (has_arguments && is_called("Visits", name)) {
        return parse_visits(p);
    }
    if (!has_arguments && evaluator->find_constant &&
        evaluator->find_constant(evaluator->user, program, name, &value)) {
        return value;
    }
    tk_dbg_value arguments[TK_DBG_MAX_ARGUMENTS];
    size_t count = has_arguments ? parse_arguments(p, arguments) : 0;
    return is_evaluating(p) ? call_function(evaluator, name, arguments, count) : no_value;
}

static tk_dbg_value parse_primary(parser *p) {
    if (accept(p, "(")) {
        tk_dbg_value inner = parse_or(p);
        return accept(p, ")") ? inner : fail_to_find(p, "')'");
    }
    if (accept(p, "\"")) {
        return parse_string(p);
    }
    if (is_digit(*p->at)) {
        return parse_number(p, false);
    }
    tk_text name = read_name(p);
    if (is_called("true", name) || is_called("false", name)) {
        return tk_dbg_word(TK_VALUE_BOOL, is_called("true", name));
    }
    return !name.length              ? fail_to_find(p, "a value")
           : is_called("none", name) ? no_value
                                     : parse_name(p, name);
}

/* Returns the entry's index, or TK_NO_INDEX. */
static uint32_t find_entry(tk_dbg_evaluator *evaluator, const tk_dbg_value *map, tk_dbg_value key) {
    const tk_dbg_program *program = evaluator->call.program;
    for (uint32_t i = 0; i < tk_dbg_child_count(program, map) && !*evaluator->error; i++) {
        if (!tk_dbg_is_gap(program, map, i) &&
            tk_dbg_apply(evaluator, TK_DBG_EQ, tk_dbg_key(program, map, i), key).words[0]) {
            return i;
        }
    }
    return TK_NO_INDEX;
}

static bool is_map(const tk_dbg_evaluator *evaluator, const tk_dbg_value *value) {
    return tk_dbg_shape_of(evaluator->call.program, value) == TK_DBG_MAP;
}

/* After `.Contains(`. */
static tk_dbg_value parse_contains(parser *p, const tk_dbg_value *map) {
    tk_dbg_value key = parse_or(p);
    return accept(p, ")")
               ? tk_dbg_word(TK_VALUE_BOOL, find_entry(p->evaluator, map, key) != TK_NO_INDEX)
               : fail_to_find(p, "')'");
}

static tk_dbg_value read_element(tk_dbg_evaluator *evaluator, const tk_dbg_value *array,
                                 const tk_dbg_value *index) {
    const tk_dbg_program *program = evaluator->call.program;
    if (is_map(evaluator, array)) {
        uint32_t entry = find_entry(evaluator, array, *index);
        return entry == TK_NO_INDEX ? tk_dbg_fail(evaluator, "the map has no such key")
                                    : tk_dbg_child(program, array, entry);
    }
    if (tk_dbg_shape_of(program, array) != TK_DBG_ARRAY || index->type.kind != TK_VALUE_LONG) {
        return tk_dbg_fail(evaluator, "only an array has indexes, and they are longs");
    }
    uint32_t length = tk_dbg_child_count(program, array);
    return index->words[0] < length
               ? tk_dbg_child(program, array, index->words[0])
               : tk_dbg_fail(evaluator, "index %ld is out of range; the length is %lu",
                             (long)(int32_t)index->words[0], (unsigned long)length);
}

static tk_dbg_value read_member(tk_dbg_evaluator *evaluator, const tk_dbg_value *owner,
                                tk_text name) {
    const tk_dbg_program *program = evaluator->call.program;
    tk_dbg_shape shape = tk_dbg_shape_of(program, owner);
    tk_dbg_value result = no_value;
    for (uint32_t i = 0; shape == TK_DBG_RECORD && i < tk_dbg_child_count(program, owner); i++) {
        if (is_called(tk_dbg_field_name(program, owner, i), name)) {
            return tk_dbg_child(program, owner, i);
        }
    }
    if (shape != TK_DBG_SCALAR && shape != TK_DBG_RECORD && is_called("Length", name)) {
        return tk_dbg_word(TK_VALUE_LONG, tk_dbg_length(program, owner));
    }
    if (owner->type.kind == TK_VALUE_HANDLE &&
        tk_dbg_ask_host(evaluator, owner, name, NULL, 0, &result)) {
        return result;
    }
    tk_dbg_text type = TK_DBG_TEXT(128);
    tk_dbg_write_type(&type, program, &owner->type);
    return tk_dbg_fail(evaluator, "%s has no '%.*s'", type.bytes, (int)name.length, name.bytes);
}

static tk_dbg_value parse_postfix(parser *p) {
    tk_dbg_value value = parse_primary(p);
    for (;;) {
        if (accept(p, "(")) {
            tk_dbg_value indexes[TK_DBG_MAX_ARGUMENTS];
            size_t count = parse_arguments(p, indexes);
            for (size_t i = 0; i < count && is_evaluating(p); i++) {
                value = read_element(p->evaluator, &value, &indexes[i]);
            }
        } else if (accept(p, ".")) {
            tk_text name = read_name(p);
            if (is_evaluating(p) && is_map(p->evaluator, &value) && is_called("Contains", name) &&
                accept(p, "(")) {
                value = parse_contains(p, &value);
                continue;
            }
            value = !name.length       ? fail_to_find(p, "a name")
                    : is_evaluating(p) ? read_member(p->evaluator, &value, name)
                                       : no_value;
        } else {
            return value;
        }
    }
}

static tk_dbg_value apply(parser *p, tk_dbg_operator op, tk_dbg_value left, tk_dbg_value right) {
    return is_evaluating(p) ? tk_dbg_apply(p->evaluator, op, left, right) : no_value;
}

static tk_dbg_value parse_negation(parser *p) {
    size_t minuses = 0;
    while (accept(p, "-")) {
        minuses++;
    }
    bool is_literal = minuses && is_digit(*p->at);
    tk_dbg_value value = is_literal ? parse_number(p, true) : parse_postfix(p);
    for (size_t i = is_literal; i < minuses; i++) {
        value = apply(p, TK_DBG_SUBTRACT, tk_dbg_word(TK_VALUE_LONG, 0), value);
    }
    return value;
}

/* Level 0 binds least. */
static tk_dbg_value parse_binary(parser *p, size_t level) {
    static const tk_dbg_operator ranges[][2] = {{TK_DBG_NE, TK_DBG_GT},
                                                {TK_DBG_JOIN, TK_DBG_JOIN},
                                                {TK_DBG_ADD, TK_DBG_SUBTRACT},
                                                {TK_DBG_MULTIPLY, TK_DBG_MOD}};
    if (level == sizeof ranges / sizeof *ranges) {
        return parse_negation(p);
    }
    tk_dbg_value left = parse_binary(p, level + 1);
    for (unsigned op = ranges[level][0]; op <= ranges[level][1];) {
        if (accept(p, tk_dbg_operator_texts[op])) {
            left = apply(p, (tk_dbg_operator)op, left, parse_binary(p, level + 1));
            op = ranges[level][0];
        } else {
            op++;
        }
    }
    return left;
}

static bool truth_of(parser *p, const tk_dbg_value *value, const char *keyword) {
    if (is_evaluating(p) && value->type.kind != TK_VALUE_BOOL) {
        (void)tk_dbg_fail(p->evaluator, "'%s' needs a bool, not %s", keyword,
                          tk_kind_name(value->type.kind));
    }
    return value->words[0] != 0;
}

static tk_dbg_value parse_not(parser *p) {
    size_t nots = 0;
    while (accept(p, "not")) {
        nots++;
    }
    tk_dbg_value value = parse_binary(p, 0);
    return nots ? tk_dbg_word(TK_VALUE_BOOL, truth_of(p, &value, "not") != (nots % 2 == 1)) : value;
}

/* `settling` is the value of the left side that makes the right side needless. */
static tk_dbg_value parse_logic(parser *p, const char *keyword, bool settling,
                                tk_dbg_value (*parse_side)(parser *p)) {
    tk_dbg_value value = parse_side(p);
    while (accept(p, keyword)) {
        bool skipped = p->skips;
        bool is_settled = truth_of(p, &value, keyword) == settling;
        p->skips |= is_settled;
        tk_dbg_value right = parse_side(p);
        value = is_settled ? value : tk_dbg_word(TK_VALUE_BOOL, truth_of(p, &right, keyword));
        p->skips = skipped;
    }
    return value;
}

static tk_dbg_value parse_and(parser *p) {
    return parse_logic(p, "and", false, parse_not);
}

static tk_dbg_value parse_or(parser *p) {
    tk_dbg_value value = ++p->nesting > MAX_NESTING
                             ? tk_dbg_fail(p->evaluator, "the expression is nested too deeply")
                             : parse_logic(p, "or", true, parse_and);
    p->nesting--;
    return value;
}

static tk_dbg_value parse_whole(tk_dbg_evaluator *evaluator, const char *expression, bool skips) {
    parser p = {evaluator, expression, 0, skips};
    evaluator->reads_local = evaluator->calls_host = false;
    evaluator->error[0] = '\0';
    tk_dbg_value value = parse_or(&p);
    skip_blanks(&p);
    return *p.at || *evaluator->error ? fail_to_find(&p, "an operator") : value;
}

tk_dbg_value tk_dbg_evaluate(tk_dbg_evaluator *evaluator, const char *expression) {
    return parse_whole(evaluator, expression, false);
}

bool tk_dbg_check_syntax(tk_dbg_evaluator *evaluator, const char *expression) {
    (void)parse_whole(evaluator, expression, true);
    return !*evaluator->error;
}
