/* Checks lines, once, vary, choose and jump, and rewrites all but the last as plainer statements.
 *
 * A routine that has any of them counts its visits, so that a later version of the script can ask.
 */
#include <ticklet/dialogue.h>

#include "checker.h"

static tk_callee *built_in_callee(tk_checker *k, const char *name) {
    const tk_symbol *symbol = tk_intern_name(k->c, name)->built_in;
    return symbol ? symbol->callee : NULL;
}

/* Only the stage's own bindings can read a packed line. Null if it has none of these. */
static tk_callee *overload_of_stage(tk_checker *k, tk_callee *callee) {
    const tk_callee *known = built_in_callee(k, "NarrateLine");
    size_t stage = known ? known->definition->at.source->module : SIZE_MAX;
    while (callee && callee->definition->at.source->module != stage) {
        callee = callee->next_overload;
    }
    return callee;
}

static void call_stage(tk_checker *k, tk_ast *node, const char *name, tk_ast *arguments) {
    tk_callee *callee = overload_of_stage(k, built_in_callee(k, name));
    if (callee && callee->waits) {
        tk_resolve_call(k, node, callee, arguments);
    } else {
        tk_error(k->c, node->at, TK_D_NO_DIALOGUE, "dialogue", "tk_stage_module");
        tk_make_error(k, node);
    }
}

/* Null after an error. */
static tk_callee *check_speaker(tk_checker *k, tk_ast *speaker) {
    tk_check_expression(k, speaker);
    const tk_symbol *say = tk_find_member(speaker->type, tk_intern_name(k->c, "Say"));
    if (say && say->callee && say->callee->waits && !tk_is_waiting_call(speaker)) {
        return say->callee;
    }
    if (!tk_has_type_kind(speaker, TK_TY_ERROR)) {
        tk_error(k->c, speaker->at, TK_D_SPEAKER,
                 tk_has_type_kind(speaker, TK_TY_VOID) ? "a SUB"
                                                       : tk_type_phrase(k, speaker->type));
    }
    return NULL;
}

/* A Say of the game's own gets the finished text. */
void tk_check_line(tk_checker *k, tk_ast *node) {
    tk_ast *speaker = node->speaker;
    tk_ast *text = node->spoken;
    tk_callee *say = speaker ? check_speaker(k, speaker) : NULL;
    (void)tk_visit_counter(k, k->routine);
    if (say && say != overload_of_stage(k, say)) {
        text->line = NULL;
        tk_check_filled_string(k, text);
    } else {
        tk_check_packed_line(k, text);
    }
    if (say) {
        speaker->next = text;
        tk_resolve_call(k, node, say, speaker);
    } else if (speaker) {
        tk_make_error(k, node);
    } else {
        call_stage(k, node, "NarrateLine", text);
    }
}

static tk_ast *new_test(tk_checker *k, tk_position at, tk_symbol *variable, int64_t value) {
    return tk_new_operation(k, TK_TOKEN_EQ, tk_new_variable(k, at, variable),
                            tk_new_long(k, at, value));
}

static void begin_arm_by_setting(tk_checker *k, tk_ast *arm, tk_symbol *counter, int64_t value) {
    tk_ast *set = tk_new_node(k->c, TK_AST_ASSIGN, arm->at);
    set->target = tk_new_variable(k, arm->at, counter);
    set->source = tk_new_long(k, arm->at, value);
    set->next = arm->body;
    arm->body = set;
}

static void make_conditional(tk_checker *k, tk_ast *node, tk_ast *subject, tk_ast *arms) {
    tk_replace_node(node, &(tk_ast){.kind = TK_AST_CONDITIONAL, .subject = subject, .body = arms});
    node->symbol = subject ? tk_new_symbol(k, TK_SYMBOL_LOCAL, node, k->basic[TK_TY_LONG]) : NULL;
}

bool tk_check_once(tk_checker *k, tk_ast *node) {
    tk_symbol *seen = tk_new_seen_counter(k, node);
    tk_ast *arm = tk_new_node(k->c, TK_AST_ARM, node->at);
    (void)tk_visit_counter(k, k->routine);
    arm->list = new_test(k, node->at, seen, 0);
    arm->body = node->body;
    (void)tk_check_scoped_block(k, arm->body);
    begin_arm_by_setting(k, arm, seen, 1);
    make_conditional(k, node, NULL, arm);
    return true;
}

/* The number of the line to run, from 0. Past the end it means the last. */
static tk_ast *subject_of_vary(tk_checker *k, const tk_ast *node, tk_symbol *counter) {
    uint32_t count = tk_count_items(node->body);
    if (counter) {
        tk_ast *next = tk_new_variable(k, node->at, counter);
        return node->token == TK_TOKEN_CYCLE
                   ? tk_new_operation(k, TK_TOKEN_MOD, next, tk_new_long(k, node->at, count))
                   : next;
    }
    tk_ast *call = tk_new_long(k, node->at, 0);
    tk_ast *bounds = tk_new_long(k, node->at, 0);
    bounds->next = tk_new_long(k, node->at, count - 1);
    if (built_in_callee(k, "Random")) {
        tk_resolve_call(k, call, built_in_callee(k, "Random"), bounds);
        tk_convert(k, call, k->basic[TK_TY_LONG], "what Random gives");
    } else {
        tk_error(k->c, node->at, TK_D_NO_DIALOGUE, "random numbers", "tk_core_module");
    }
    return call;
}

bool tk_check_vary(tk_checker *k, tk_ast *node) {
    tk_ast *line = node->body;
    bool falls_through = false;
    if (!line) {
        tk_error(k->c, node->at, TK_D_EMPTY_BLOCK, "put each variation on a line of its own");
        return true;
    }
    tk_symbol *counter = node->token == TK_TOKEN_RANDOM ? NULL : tk_new_seen_counter(k, node);
    (void)tk_visit_counter(k, k->routine);
    make_conditional(k, node, subject_of_vary(k, node, counter), NULL);
    tk_ast **end = &node->body;
    for (int64_t number = 0; line; number++, end = &(*end)->next) {
        tk_ast *arm = *end = tk_new_node(k->c, TK_AST_ARM, line->at);
        arm->body = arm->label = line;
        line = line->next;
        arm->body->next = NULL;
        arm->list = line ? new_test(k, arm->at, node->symbol, number) : NULL;
        falls_through |= tk_check_scoped_block(k, arm->body);
        arm->label = arm->label->kind == TK_AST_CONST ? NULL : arm->label;
        if (counter) {
            begin_arm_by_setting(k, arm, counter, number + 1);
        }
    }
    return falls_through;
}

/* The option's argument for Choose: its packed text if it is on offer, and otherwise "". */
static tk_ast *check_offer(tk_checker *k, tk_ast *option) {
    tk_ast *condition = option->list;
    tk_ast *text = tk_new_node(k->c, TK_AST_ERROR, option->at);
    const char *source = option->label->line->source;
    option->symbol = option->is_once ? tk_new_seen_counter(k, option) : NULL;
    if (condition) {
        tk_check_as(k, condition, k->basic[TK_TY_BOOL], "a condition");
    }
    if (option->symbol) {
        tk_ast *is_new = new_test(k, option->at, option->symbol, 0);
        condition = condition ? tk_new_operation(k, TK_TOKEN_AND, is_new, condition) : is_new;
    }
    tk_replace_node(text, option->label);
    tk_check_packed_line(k, text);
    option->label = tk_new_string(k, option->at, source, strlen(source));
    return condition ? tk_new_either(k, condition, text, tk_new_string(k, option->at, "", 0))
                     : text;
}

static tk_ast *check_offers(tk_checker *k, const tk_ast *node) {
    tk_ast *call = tk_new_node(k->c, TK_AST_ERROR, node->at);
    tk_ast *offers = NULL;
    tk_ast **end = &offers;
    uint32_t count = 0;
    (void)tk_visit_counter(k, k->routine);
    TK_EACH_ITEM(option, node->body) {
        if (option->label) {
            *end = check_offer(k, option);
            end = &(*end)->next;
        }
        if (option->label && ++count == TK_MAX_OPTIONS + 1) {
            tk_error(k->c, option->at, TK_D_TOO_MANY, TK_MAX_OPTIONS, "options in this choose",
                     "move some to a second choose, under an option such as: More...");
        }
    }
    if (!count) {
        tk_error(k->c, node->at, TK_D_EMPTY_BLOCK, "add an option, as in: option: Hello.");
    }
    if (count && count <= TK_MAX_OPTIONS) {
        call_stage(k, call, "Choose", offers);
    } else {
        tk_make_error(k, call);
    }
    return call;
}

void tk_check_raced_choose(tk_checker *k, tk_ast *node, uint32_t place) {
    tk_ast *rest = k->raced_choice = tk_new_node(k->c, TK_AST_CHOOSE, node->at);
    rest->body = node->body;
    rest->subject = tk_new_long(k, node->at, place);
    rest->subject->kind = TK_AST_PICKED;
    tk_replace_node(node, check_offers(k, node));
    node->gives_pick = true;
}

/* Choose gives an option's number, or 0 if none is on offer. */
bool tk_check_choose(tk_checker *k, tk_ast *node) {
    tk_ast *subject = node->subject;
    bool falls_through = subject != NULL;
    bool runs_one = false;
    if (!subject) {
        tk_require_waiting_routine(k, node, "choose");
        subject = check_offers(k, node);
        tk_wrap_node(k, subject, TK_AST_WAIT, subject->type);
        subject->propagates_abort = true;
    }
    make_conditional(k, node, subject, node->body);
    int64_t number = 0;
    TK_EACH_ITEM(arm, node->body) {
        runs_one |= !arm->list && !arm->is_once;
        arm->kind = TK_AST_ARM;
        arm->list = new_test(k, arm->at, node->symbol, arm->label ? ++number : 0);
        falls_through |= tk_check_scoped_block(k, arm->body);
        if (arm->symbol) {
            begin_arm_by_setting(k, arm, arm->symbol, 1);
        }
    }
    return falls_through || !runs_one;
}

void tk_check_jump(tk_checker *k, tk_ast *node) {
    tk_ast *call = node->operand;
    tk_require_waiting_routine(k, node, "jump");
    tk_check_expression(k, call);
    if (k->routine->result->kind != TK_TY_VOID) {
        tk_error(k->c, node->at, TK_D_JUMP,
                 "a FUNCTION cannot jump, since its caller needs its value",
                 "make it a SUB WAIT, or use 'wait' and 'return'");
    } else if (call->kind == TK_AST_CALL && !call->callee->import_kind &&
               tk_has_type_kind(call, TK_TY_VOID)) {
        k->routine->jumps = call->callee->is_jump_target = true;
        (void)tk_visit_counter(k, k->routine);
        (void)tk_visit_counter(k, call->callee);
    } else if (!tk_has_type_kind(call, TK_TY_ERROR)) {
        tk_error(k->c, call->at, TK_D_JUMP, "a jump can go only to one of the script's SUBs",
                 "put this in a SUB WAIT, and jump to that");
    }
}
