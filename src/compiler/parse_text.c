/* Parses spoken lines, options' texts and $"…", and lists those that are for translation. */
#include "parser.h"

static const char *source_between(const tk_parser *p, uint32_t start, uint32_t end) {
    const char *text = p->lexer.at.source->text;
    while (end > start && (text[end - 1] == ' ' || text[end - 1] == '\t')) {
        end--;
    }
    return tk_arena_copy_text(p->c, text + start, end > start ? end - start : 0);
}

static tk_ast *parse_text_parts(tk_parser *p, uint32_t *fills);

static uint16_t taller_of(uint16_t height, const tk_ast *node) {
    return node && node->height > height ? node->height : height;
}

static tk_ast *parse_fill(tk_parser *p, uint32_t *fills) {
    tk_ast *node = tk_node_from_token(p, TK_AST_FILL);
    if (++*fills > TK_MAX_FILLS) {
        tk_error(p->c, node->at, TK_D_TOO_MANY, TK_MAX_FILLS, "fills in this text",
                 "split it in two");
        return tk_skip_rest_of_line(p);
    }
    uint32_t start = p->token->at.offset;
    node->operand = tk_parse_expression(p);
    node->text = source_between(p, start, p->token->at.offset);
    if (tk_next_is(p, TK_TOKEN_DECIMALS)) {
        node->decimals = (uint32_t)p->token++->value + 1;
    } else if (tk_accept(p, TK_TOKEN_FORM)) {
        node->singular = parse_text_parts(p, fills);
        node->plural = tk_accept(p, TK_TOKEN_FORM) ? parse_text_parts(p, fills) : NULL;
        if (!node->plural || tk_next_is(p, TK_TOKEN_FORM)) {
            tk_error(p->c, node->at, TK_D_FILL, "a plural has two forms, for one and for many",
                     "write, for example: {n|slice|slices}; a translation can have more");
            return tk_skip_rest_of_line(p);
        }
    }
    if (!tk_accept(p, TK_TOKEN_FILL_END)) {
        return tk_syntax_error(p, "'}'",
                               "braces hold one value; for a brace in the text, write {{");
    }
    node->height = taller_of(taller_of(node->operand->height, node->singular), node->plural);
    return node;
}

static tk_ast *parse_text_parts(tk_parser *p, uint32_t *fills) {
    tk_ast *text = tk_new_node_here(p, TK_AST_TEXT);
    tk_ast **end = &text->list;
    while (tk_next_is(p, TK_TOKEN_PIECE) || tk_next_is(p, TK_TOKEN_FILL)) {
        tk_ast *part = tk_next_is(p, TK_TOKEN_FILL) ? parse_fill(p, fills)
                                                    : tk_node_from_token(p, TK_AST_LITERAL);
        text->height = taller_of(text->height, part);
        end = tk_append_items(end, part->kind == TK_AST_ERROR ? NULL : part);
    }
    return text;
}

static tk_ast *parse_text(tk_parser *p, tk_line_kind kind, const char *speaker) {
    const tk_token *opening = p->token++;
    uint32_t fills = 0;
    tk_ast *text = parse_text_parts(p, &fills);
    const tk_token *end = p->token;
    text->at = opening->at;
    bool is_whole = tk_accept(p, TK_TOKEN_TEXT_END);
    if (kind == TK_LINE_STRING && (fills || !text->list)) {
        return text;
    }
    if (!text->list) {
        tk_error(p->c, opening->at, TK_D_EMPTY_LINE);
    }
    text->line = tk_arena_alloc(p->c, sizeof *text->line);
    *text->line =
        (tk_line_info){.kind = kind,
                       .at = opening->at,
                       .routine = p->routine,
                       .speaker = speaker,
                       .source = source_between(p, (uint32_t)opening->value, end->at.offset),
                       .id = is_whole && end->text ? end->text : "",
                       .legend = "",
                       .is_tagged = is_whole && end->text};
    tk_append_bytes(p->c, &p->c->lines, &text->line, sizeof text->line);
    return text;
}

tk_ast *tk_parse_filled_string(tk_parser *p) {
    return parse_text(p, TK_LINE_STRING, "");
}

tk_ast *tk_parse_option_text(tk_parser *p) {
    return parse_text(p, TK_LINE_OPTION, "");
}

tk_ast *tk_parse_line(tk_parser *p, tk_ast *speaker, tk_position start) {
    tk_ast *node = tk_new_node(p->c, TK_AST_LINE, start);
    node->speaker = speaker;
    node->spoken = parse_text(p, speaker ? TK_LINE_SPEECH : TK_LINE_NARRATION,
                              source_between(p, start.offset, p->token->at.offset));
    if (node->spoken->at.line == start.line) { /* its place must be the line that an id would end */
        node->spoken->line->at = start;
    }
    p->lexer.mark.text = NULL; /* in a race or an all, it is an id but not a mark */
    return node;
}
