/* Parses statements and blocks, and recovers from a block that is closed wrongly or never. */
#include "parser.h"

static const char *closer_of_block(tk_compilation *c, tk_token_kind opener) {
    return opener == TK_TOKEN_WHILE ? "wend"
           : opener == TK_TOKEN_FOR ? "next"
           : opener == TK_TOKEN_DO  ? "loop"
                                    : tk_arena_format(c, "end %s", tk_token_kind_text(opener));
}

tk_token_kind tk_block_closed_here(const tk_parser *p) {
    tk_token_kind keyword = tk_statement_keyword(p);
    switch (keyword) {
    case TK_TOKEN_END:
        keyword = p->token[1].kind;
        for (int word = TK_TOKEN_ONCE; word <= TK_TOKEN_ENUM; word++) {
            keyword = tk_is_word(p->token + 1, (tk_token_kind)word) ? (tk_token_kind)word : keyword;
        }
        return keyword >= TK_FIRST_RESERVED_KEYWORD ? keyword : TK_TOKEN_END;
    case TK_TOKEN_ELSE:
    case TK_TOKEN_ELSEIF:
    case TK_TOKEN_ENDIF:
        return TK_TOKEN_IF;
    case TK_TOKEN_CASE:
        return TK_TOKEN_SELECT;
    case TK_TOKEN_WEND:
        return TK_TOKEN_WHILE;
    case TK_TOKEN_NEXT:
        return TK_TOKEN_FOR;
    case TK_TOKEN_LOOP:
        return TK_TOKEN_DO;
    default:
        return tk_begins_option(p->token) ? TK_TOKEN_CHOOSE : TK_TOKEN_NAME;
    }
}

bool tk_close_block(tk_parser *p, tk_token_kind opener, tk_position at) {
    if (tk_block_closed_here(p) != opener) {
        tk_error(p->c, at, TK_D_UNCLOSED, tk_token_kind_text(opener),
                 closer_of_block(p->c, opener));
        return false;
    }
    p->token += tk_next_is(p, TK_TOKEN_END) ? 2 : 1;
    return true;
}

static tk_ast *end_block(tk_parser *p, tk_ast *node, tk_token_kind opener) {
    if (tk_close_block(p, opener, node->at)) {
        tk_finish_line(p);
    }
    return node;
}

static tk_ast *node_from_keyword(tk_parser *p, tk_ast_kind kind) {
    TK_ASSERT(p->token->kind != TK_TOKEN_LINE_END);
    tk_ast *node = tk_new_node_here(p, kind);
    node->token = (uint8_t)p->token++->kind;
    return node;
}

static tk_ast *parse_optional_value(tk_parser *p, tk_ast_kind kind) {
    tk_ast *node = node_from_keyword(p, kind);
    node->operand = tk_is_statement_end(p->token) ? NULL : tk_parse_expression(p);
    return node;
}

static tk_ast *parse_exit(tk_parser *p) {
    tk_ast *node = node_from_keyword(p, TK_AST_EXIT);
    tk_token_kind keyword = p->token->kind;
    node->is_continue = node->token == TK_TOKEN_CONTINUE;
    bool names_routine =
        !node->is_continue && (keyword == TK_TOKEN_SUB || keyword == TK_TOKEN_FUNCTION);
    bool names_block = names_routine || keyword == TK_TOKEN_FOR || keyword == TK_TOKEN_WHILE ||
                       keyword == TK_TOKEN_DO;
    node->token = (uint8_t)(names_block ? keyword : TK_TOKEN_NAME);
    p->token += names_block;
    return node;
}

static tk_ast *parse_redim(tk_parser *p) {
    p->token++;
    tk_ast *node = tk_parse_expression(p);
    if (node->kind != TK_AST_APPLY || !node->list) {
        return tk_syntax_error(p, "the new bounds", "write redim a(10), with the last index");
    }
    node->kind = TK_AST_REDIM; /* `applied` becomes `array` */
    return node;
}

static bool opens_wait_group(const tk_parser *p) {
    return (tk_statement_keyword(p) == TK_TOKEN_RACE || tk_statement_keyword(p) == TK_TOKEN_ALL) &&
           p->token[1].kind == TK_TOKEN_LINE_END;
}

static bool opens_block(const tk_parser *p) {
    tk_token_kind keyword = tk_statement_keyword(p);
    return keyword == TK_TOKEN_WHILE || keyword == TK_TOKEN_DO || keyword == TK_TOKEN_FOR ||
           keyword == TK_TOKEN_SELECT || keyword == TK_TOKEN_CUTSCENE || opens_wait_group(p) ||
           tk_story_block_opened_here(p) != TK_TOKEN_NAME;
}

static bool opens_another_race(const tk_token *line) {
    const tk_token *last = line;
    while (last[1].kind != TK_TOKEN_LINE_END) {
        last++;
    }
    return last->kind == TK_TOKEN_RACE && (last == line || last[-1].kind == TK_TOKEN_EQ);
}

/* In `winner = race`, `race` opens a block only if an `end race` follows, so this looks ahead for
 * one. Otherwise `race` is the name of a variable. */
static bool gives_race_winner(const tk_parser *p) {
    if (tk_statement_keyword(p) != TK_TOKEN_RACE || !opens_wait_group(p)) {
        return false;
    }
    bool follows_choose = false;
    tk_lexer ahead = p->lexer;
    ahead.tokens = (tk_byte_buffer){0};
    p->c->mutes_diagnostics = true;
    const tk_token *line = tk_lex_line(&ahead);
    for (int i = 0;
         i <= TK_MAX_MEMBERS && line->kind != TK_TOKEN_END && line->kind != TK_TOKEN_LINE_END &&
         !opens_another_race(line) && !tk_begins_option(line);
         i++) {
        follows_choose = tk_is_word(line, TK_TOKEN_CHOOSE);
        line = tk_lex_line(&ahead);
    }
    p->c->mutes_diagnostics = false;
    if (follows_choose && tk_begins_option(line)) {
        return !p->token->interned->names_variable; /* its end may be far off */
    }
    return line->kind == TK_TOKEN_END && line[1].kind == TK_TOKEN_RACE;
}

/* Leaves `source` null in `winner = race`, for parse_statement to fill with the block. */
static tk_ast *parse_assignment_or_call(tk_parser *p) {
    tk_position start = p->token->at;
    tk_ast *target = tk_next_is(p, TK_TOKEN_COLON) ? NULL : tk_parse_command(p);
    bool is_command =
        target && target->kind == TK_AST_APPLY && p->token[-1].kind != TK_TOKEN_RIGHT_PAREN;
    if (!target || (tk_next_is(p, TK_TOKEN_COLON) && !is_command)) {
        return tk_parse_line(p, target, start);
    }
    if (!tk_follows_target(p->token) || tk_next_is(p, TK_TOKEN_COLON)) {
        return target;
    }
    tk_ast *node = node_from_keyword(p, TK_AST_ASSIGN);
    node->at = target->at;
    node->target = target;
    node->source =
        node->token == TK_TOKEN_EQ && gives_race_winner(p) ? NULL : tk_parse_expression(p);
    return node;
}

static tk_ast *parse_if(tk_parser *p, bool is_on_one_line);

/* Parses a statement that opens no block. It does not consume the end of the line. */
static tk_ast *parse_simple_statement(tk_parser *p) {
    tk_token_kind keyword = tk_statement_keyword(p);
    tk_ast *node = NULL;
    switch (keyword) {
    case TK_TOKEN_DIM:
    case TK_TOKEN_CONST:
        p->token++;
        return tk_parse_variables(p, keyword == TK_TOKEN_DIM ? TK_AST_DIM : TK_AST_CONST);
    case TK_TOKEN_REDIM:
        return parse_redim(p);
    case TK_TOKEN_EXIT:
    case TK_TOKEN_CONTINUE:
        return parse_exit(p);
    case TK_TOKEN_RETURN:
        return parse_optional_value(p, TK_AST_RETURN);
    case TK_TOKEN_ABORT:
        return parse_optional_value(p, TK_AST_ABORT);
    case TK_TOKEN_WAIT:
    case TK_TOKEN_START:
        return tk_parse_wait_or_start(p, true);
    case TK_TOKEN_PRINT:
        node = node_from_keyword(p, TK_AST_PRINT);
        node->list = tk_parse_arguments(p);
        return node;
    case TK_TOKEN_DELAY:
        node = node_from_keyword(p, TK_AST_DELAY);
        node->list = tk_parse_expression(p);
        return node;
    case TK_TOKEN_DISMISS:
    case TK_TOKEN_KILL:
        node = node_from_keyword(p, TK_AST_END_TASK);
        node->operand = tk_parse_expression(p);
        return node;
    case TK_TOKEN_DEFER:
        node = node_from_keyword(p, TK_AST_DEFER);
        node->operand = tk_statement_keyword(p) == TK_TOKEN_PRINT ? parse_simple_statement(p)
                                                                  : tk_parse_command(p);
        return node;
    case TK_TOKEN_INCLUDE:
    case TK_TOKEN_DECLARE:
        tk_error(p->c, p->token->at, TK_D_INSIDE, tk_token_kind_text(keyword));
        return tk_skip_rest_of_line(p);
    default:
        node = tk_parse_jump(p);
        return node ? node : parse_assignment_or_call(p);
    }
}

static void enter_block(tk_parser *p, tk_token_kind opener) {
    if (p->block_depth++ > TK_MAX_BLOCK_DEPTH) {
        tk_error(p->c, p->token->at, TK_D_BLOCK_DEPTH, TK_MAX_BLOCK_DEPTH);
        tk_abort_compilation(p->c);
    }
    p->open_blocks[opener]++;
}

static void leave_block(tk_parser *p, tk_token_kind opener) {
    TK_ASSERT(p->block_depth > 0 && p->open_blocks[opener] > 0);
    p->block_depth--;
    p->open_blocks[opener]--;
}

/* Parses the statement after `then` or `else` in an `if` on one line. */
static tk_ast *parse_one_line_arm(tk_parser *p) {
    tk_position at = p->token->at;
    enter_block(p, TK_TOKEN_THEN);
    tk_ast *node = tk_next_is(p, TK_TOKEN_IF) ? parse_if(p, true)
                   : opens_block(p)           ? NULL
                                              : parse_simple_statement(p);
    leave_block(p, TK_TOKEN_THEN);
    if (!node || (node->kind == TK_AST_ASSIGN && !node->source)) {
        tk_error(p->c, at, TK_D_ONE_LINE_BLOCK);
        return tk_skip_rest_of_line(p);
    }
    return node;
}

/* Parses the body of an arm whose tests have been parsed, and appends the arm at `end`. */
static tk_ast **add_arm(tk_parser *p, tk_ast **end, tk_ast *arm, tk_token_kind opener,
                        bool *had_else) {
    if (*had_else) {
        tk_error(p->c, arm->at, TK_D_AFTER_ELSE);
    }
    *had_else = !arm->list;
    (void)tk_place_mark(p, tk_take_mark(p), arm);
    tk_finish_line(p);
    arm->body = tk_parse_block(p, opener);
    return tk_append_items(end, arm);
}

static tk_ast *parse_if(tk_parser *p, bool is_on_one_line) {
    tk_ast *node = node_from_keyword(p, TK_AST_CONDITIONAL);
    tk_ast *arm = tk_new_node(p->c, TK_AST_ARM, node->at);
    arm->list = tk_parse_expression(p);
    if (is_on_one_line && !tk_next_is(p, TK_TOKEN_THEN)) {
        return tk_syntax_error(p, "'then'", "an if on one line needs it");
    }
    if (tk_accept(p, TK_TOKEN_THEN) && (is_on_one_line || !tk_next_is(p, TK_TOKEN_LINE_END))) {
        node->body = arm;
        arm->body = parse_one_line_arm(p);
        if (tk_next_is(p, TK_TOKEN_ELSE)) {
            arm->next = node_from_keyword(p, TK_AST_ARM);
            arm->next->body = parse_one_line_arm(p);
        }
        if (!is_on_one_line) {
            tk_finish_line(p);
        }
        return node;
    }
    bool had_else = false;
    tk_ast **end = add_arm(p, &node->body, arm, TK_TOKEN_IF, &had_else);
    while (tk_next_is(p, TK_TOKEN_ELSE) || tk_next_is(p, TK_TOKEN_ELSEIF)) {
        arm = node_from_keyword(p, TK_AST_ARM);
        if (arm->token == TK_TOKEN_ELSEIF || tk_accept(p, TK_TOKEN_IF)) {
            arm->list = tk_parse_expression(p);
            (void)tk_accept(p, TK_TOKEN_THEN);
        }
        end = add_arm(p, end, arm, TK_TOKEN_IF, &had_else);
    }
    return end_block(p, node, TK_TOKEN_IF);
}

/* A null `left` stands for the select's subject. */
static tk_ast *new_binary(tk_parser *p, tk_token_kind op, tk_ast *left, tk_ast *right) {
    tk_ast *node = tk_new_node(p->c, TK_AST_BINARY, right->at);
    node->token = (uint8_t)op;
    node->left = left ? left : tk_new_node(p->c, TK_AST_SUBJECT, right->at);
    node->right = right;
    return node;
}

/* Turns `case 3`, `case is < 3` or `case 1 to 3` into a condition on the subject. */
static tk_ast *parse_case_test(tk_parser *p) {
    p->token += tk_next_is(p, TK_TOKEN_IS) && tk_is_comparison(p->token[1].kind);
    tk_token_kind op = tk_is_comparison(p->token->kind) ? p->token++->kind : TK_TOKEN_EQ;
    tk_ast *value = tk_parse_expression(p);
    if (op != TK_TOKEN_EQ || !tk_accept(p, TK_TOKEN_TO)) {
        return new_binary(p, op, NULL, value);
    }
    tk_ast *from = new_binary(p, TK_TOKEN_GE, NULL, value);
    return new_binary(p, TK_TOKEN_AND, from,
                      new_binary(p, TK_TOKEN_LE, NULL, tk_parse_expression(p)));
}

static tk_ast *parse_select(tk_parser *p) {
    tk_ast *node = node_from_keyword(p, TK_AST_CONDITIONAL);
    tk_ast **end = &node->body;
    bool had_else = false;
    tk_expect(p, TK_TOKEN_CASE, "write select case, and then the value");
    node->subject = tk_parse_expression(p);
    tk_finish_line(p);
    if (tk_block_closed_here(p) == TK_TOKEN_NAME && !tk_next_is(p, TK_TOKEN_LINE_END)) {
        tk_syntax_error(p, "'case'", "every statement in a select belongs to a case");
        tk_finish_line(p);
        (void)tk_parse_block(p, TK_TOKEN_SELECT);
    }
    while (tk_next_is(p, TK_TOKEN_CASE)) {
        tk_ast *arm = node_from_keyword(p, TK_AST_ARM);
        tk_ast **tests = &arm->list;
        for (bool more = !tk_accept(p, TK_TOKEN_ELSE); more; more = tk_accept(p, TK_TOKEN_COMMA)) {
            tests = tk_append_items(tests, parse_case_test(p));
        }
        end = add_arm(p, end, arm, TK_TOKEN_SELECT, &had_else);
    }
    return end_block(p, node, TK_TOKEN_SELECT);
}

/* Parses an optional `while` or `until`, and returns the condition for going on. */
static tk_ast *parse_loop_test(tk_parser *p) {
    if (!tk_next_is(p, TK_TOKEN_UNTIL)) {
        return tk_accept(p, TK_TOKEN_WHILE) ? tk_parse_expression(p) : NULL;
    }
    tk_ast *opposite = node_from_keyword(p, TK_AST_UNARY);
    opposite->token = TK_TOKEN_NOT;
    opposite->operand = tk_parse_expression(p);
    return opposite;
}

static tk_ast *parse_loop(tk_parser *p) {
    tk_ast *node = node_from_keyword(p, TK_AST_LOOP);
    tk_token_kind opener = (tk_token_kind)node->token;
    node->pre_test = opener == TK_TOKEN_WHILE ? tk_parse_expression(p) : parse_loop_test(p);
    tk_finish_line(p);
    node->body = tk_parse_block(p, opener);
    if (tk_close_block(p, opener, node->at)) {
        node->post_test = opener == TK_TOKEN_DO ? parse_loop_test(p) : NULL;
        tk_finish_line(p);
    }
    return node;
}

static tk_ast *parse_for(tk_parser *p) {
    static const char fix[] = "write for i = 1 to 10, or for each item in items";
    tk_position at = p->token++->at;
    bool is_each = tk_next_is(p, TK_TOKEN_EACH) && p->token[1].kind != TK_TOKEN_EQ;
    p->token += is_each;
    tk_ast *node = tk_parse_name(p, is_each ? TK_AST_FOR_EACH : TK_AST_FOR);
    node->token = TK_TOKEN_FOR;
    tk_expect(p, is_each ? TK_TOKEN_IN : TK_TOKEN_EQ, fix);
    if (is_each) {
        node->array = tk_parse_expression(p);
    } else {
        node->from = tk_parse_expression(p);
        tk_expect(p, TK_TOKEN_TO, fix);
        node->to = tk_parse_expression(p);
        node->step = tk_accept(p, TK_TOKEN_STEP) ? tk_parse_expression(p) : NULL;
    }
    tk_finish_line(p);
    node->body = tk_parse_block(p, TK_TOKEN_FOR);
    if (tk_close_block(p, TK_TOKEN_FOR, at)) {
        const tk_token *name = tk_is_name(p->token) ? p->token++ : NULL;
        if (name && node->interned && name->interned != node->interned) {
            tk_error(p->c, name->at, TK_D_WRONG_NEXT, node->text, name->text, node->text);
        } else if (name) {
            tk_note_name(p->c,
                         &(tk_ast){.at = name->at, .interned = name->interned, .text = name->text},
                         (tk_name_use){.loop_offset = node->at.offset});
        }
        tk_finish_line(p);
    }
    return node;
}

static tk_ast *parse_plain_block(tk_parser *p, tk_ast_kind kind) {
    tk_ast *node = node_from_keyword(p, kind);
    tk_finish_line(p);
    *(kind == TK_AST_WAIT_GROUP ? &node->list : &node->body) =
        tk_parse_block(p, (tk_token_kind)node->token);
    return end_block(p, node, (tk_token_kind)node->token);
}

/* For `winner = race` and `dim winner = race`, returns the link where the race's block belongs.
 * Otherwise returns null. A dim has consumed `race` as a name, so this steps back over it. */
static tk_ast **link_for_race_winner(tk_parser *p, tk_ast *node) {
    if (node->kind == TK_AST_ASSIGN && !node->source) {
        return &node->source;
    }
    while (node->next) {
        node = node->next;
    }
    if (node->kind != TK_AST_DIM || !node->initializer || node->initializer->kind != TK_AST_NAME) {
        return NULL;
    }
    p->token--;
    if (gives_race_winner(p)) {
        return &node->initializer;
    }
    p->token++;
    return NULL;
}

static tk_ast *parse_statement(tk_parser *p) {
    tk_token_kind keyword = tk_statement_keyword(p);
    if (keyword == TK_TOKEN_IF) {
        return parse_if(p, false);
    }
    if (tk_story_block_opened_here(p) != TK_TOKEN_NAME) {
        return tk_parse_story_block(p, tk_story_block_opened_here(p));
    }
    if (opens_block(p)) {
        return keyword == TK_TOKEN_FOR                               ? parse_for(p)
               : keyword == TK_TOKEN_SELECT                          ? parse_select(p)
               : keyword == TK_TOKEN_WHILE || keyword == TK_TOKEN_DO ? parse_loop(p)
               : keyword == TK_TOKEN_CUTSCENE ? parse_plain_block(p, TK_AST_CUTSCENE)
                                              : parse_plain_block(p, TK_AST_WAIT_GROUP);
    }
    tk_ast *node = parse_simple_statement(p);
    tk_ast **winner = link_for_race_winner(p, node);
    if (winner) {
        *winner = parse_plain_block(p, TK_AST_WAIT_GROUP);
        (*winner)->gives_winner = true;
    } else {
        tk_finish_line(p);
    }
    return node;
}

static bool begins_declaration(const tk_parser *p) {
    return tk_next_is(p, TK_TOKEN_SUB) || tk_next_is(p, TK_TOKEN_FUNCTION) ||
           (tk_statement_keyword(p) == TK_TOKEN_TYPE && tk_is_name(p->token + 1));
}

tk_ast *tk_parse_block(tk_parser *p, tk_token_kind opener) {
    tk_ast *first = NULL;
    tk_ast **end = &first;
    enter_block(p, opener);
    while (!tk_next_is(p, TK_TOKEN_LINE_END) && !begins_declaration(p)) {
        tk_token_kind closed = tk_block_closed_here(p);
        if (closed == TK_TOKEN_NAME) {
            tk_ast *mark = tk_take_mark(p);
            end = tk_append_items(end, tk_place_mark(p, mark, parse_statement(p)));
        } else if (p->open_blocks[closed] || closed == TK_TOKEN_SUB ||
                   closed == TK_TOKEN_FUNCTION) {
            break;
        } else {
            tk_error(p->c, p->token->at, TK_D_STRAY, p->token->text,
                     closed == TK_TOKEN_END ? "named block" : tk_token_kind_text(closed));
            tk_skip_rest_of_line(p);
            tk_finish_line(p);
        }
    }
    leave_block(p, opener);
    return first;
}
