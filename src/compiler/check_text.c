/* Checks texts that have fills. A $"…" is joined up at once. A line is packed with its id and its
 * values instead, as stage/line_format.h describes, so that the host can show it in any language.
 */
#include "checker.h"
#include "stage/line_format.h"

static tk_ast *join_text_parts(tk_checker *k, tk_ast *left, tk_ast *right) {
    return left ? tk_new_operation(k, TK_TOKEN_AMPERSAND, left, right) : right;
}

/* Checks a fill's value, and returns it. It is an error node after an error. */
static tk_ast *check_fill_value(tk_checker *k, const tk_ast *fill) {
    tk_ast *value = fill->operand;
    tk_check_value(k, value);
    if ((fill->decimals || fill->singular) && !tk_is_numeric(value) &&
        !tk_has_type_kind(value, TK_TY_ERROR)) {
        tk_error(k->c, value->at, TK_D_MISMATCH,
                 fill->decimals ? "what has decimals" : "what picks a plural", "a number",
                 tk_type_phrase(k, value->type),
                 fill->decimals ? "remove the colon and the count"
                                : "to choose between texts, write each in an if");
        tk_make_error(k, value);
    }
    return value;
}

static tk_ast *finished_fill(tk_checker *k, tk_ast *fill) {
    tk_ast *value = check_fill_value(k, fill);
    if (fill->singular) {
        tk_check_filled_string(k, fill->singular);
        tk_check_filled_string(k, fill->plural);
        return tk_new_either(k,
                             tk_new_operation(k, TK_TOKEN_EQ, value, tk_new_long(k, fill->at, 1)),
                             fill->singular, fill->plural);
    }
    if (fill->decimals && tk_is_numeric(value)) {
        tk_wrap_node(k, value, TK_AST_CONVERT, k->basic[TK_TY_STRING]);
        value->decimals = fill->decimals;
    }
    tk_convert_to_text(k, value);
    return value;
}

void tk_check_filled_string(tk_checker *k, tk_ast *node) {
    tk_ast *joined = NULL;
    TK_EACH_ITEM(part, node->list) {
        joined = join_text_parts(k, joined,
                                 part->kind == TK_AST_FILL
                                     ? finished_fill(k, part)
                                     : tk_new_string(k, part->at, part->text, (size_t)part->value));
    }
    if (node->line) {
        node->line->pattern = node->list->text;
    }
    tk_replace_node(node, joined ? joined : tk_new_string(k, node->at, "", 0));
}

typedef struct line_packer {
    tk_checker *k;
    tk_line_info *line;
    tk_byte_buffer pattern;
    const char *names[TK_MAX_FILLS], *sources[TK_MAX_FILLS];
    tk_ast *values[TK_MAX_FILLS];
    uint32_t count, numbered;
} line_packer;

static void add_to_pattern(line_packer *packer, const char *text) {
    tk_append_bytes(packer->k->c, &packer->pattern, text, strlen(text));
}

static void add_piece(line_packer *packer, const char *text) {
    for (; *text; text++) {
        for (int copies = *text == '{' || *text == '}' ? 2 : 1; copies > 0; copies--) {
            tk_append_bytes(packer->k->c, &packer->pattern, text, 1);
        }
    }
}

/* True for `gold` and `cook.Name`, which tell a translator what they are. */
static bool is_dotted_name(const tk_ast *node) {
    while (node->kind == TK_AST_MEMBER && !node->is_parenthesized) {
        node = node->object;
    }
    return node->kind == TK_AST_NAME && !node->is_parenthesized;
}

/* True if working the value out twice gives the same, and does nothing else. */
static bool is_repeatable(const tk_ast *node) {
    if (!node) {
        return true;
    }
    bool is_property = node->kind == TK_AST_CALL && tk_is_property(node->callee);
    bool is_plain = node->kind == TK_AST_LITERAL || node->kind == TK_AST_VARIABLE ||
                    node->kind == TK_AST_FIELD || node->kind == TK_AST_ELEMENT ||
                    node->kind == TK_AST_LENGTH || node->kind == TK_AST_CONVERT ||
                    node->kind == TK_AST_UNARY || node->kind == TK_AST_BINARY;
    return is_property
               ? is_repeatable(node->list)
               : is_plain && is_repeatable(node->first_child) && is_repeatable(node->second_child);
}

/* Adds the fill's value to the line's, unless it is there already, and returns its name. */
static const char *name_of_fill(line_packer *packer, const tk_ast *fill) {
    tk_compilation *c = packer->k->c;
    bool has_name = is_dotted_name(fill->operand) && !strpbrk(fill->text, " \t");
    tk_ast *value = check_fill_value(packer->k, fill);
    for (uint32_t i = 0; i < packer->count; i++) {
        if (strcmp(packer->sources[i], fill->text) == 0) {
            if (is_repeatable(value)) {
                return packer->names[i];
            }
            has_name = false;
        }
    }
    const char *name =
        has_name ? fill->text : tk_arena_format(c, "%u", (unsigned)++packer->numbered);
    if (!has_name) {
        const char *legend = packer->line->legend;
        packer->line->legend =
            tk_arena_format(c, "%s%s{%s} is %s", legend, *legend ? "; " : "", name, fill->text);
    }
    tk_convert_to_text(packer->k, value);
    TK_ASSERT(packer->count < TK_MAX_FILLS);
    packer->names[packer->count] = name;
    packer->sources[packer->count] = fill->text;
    packer->values[packer->count++] = value;
    return name;
}

/* A string in braces is text, which is how a line can end in {"#"}word or begin with a blank. */
static bool is_escape(const tk_ast *fill) {
    return fill->operand->kind == TK_AST_LITERAL && fill->operand->token == TK_TOKEN_STRING &&
           !fill->decimals && !fill->singular;
}

static void add_parts(line_packer *packer, const tk_ast *text, bool is_in_form) {
    TK_EACH_ITEM(part, text->list) {
        if (part->kind != TK_AST_FILL || (is_escape(part) && !is_in_form)) {
            add_piece(packer, part->kind == TK_AST_FILL ? part->operand->text : part->text);
            continue;
        }
        add_to_pattern(packer, "{");
        add_to_pattern(packer, name_of_fill(packer, part));
        if (part->decimals) {
            add_to_pattern(packer, (const char[]){':', (char)('0' + part->decimals - 1), '\0'});
        } else if (part->singular) {
            add_to_pattern(packer, "|");
            add_parts(packer, part->singular, true);
            add_to_pattern(packer, "|");
            add_parts(packer, part->plural, true);
        }
        add_to_pattern(packer, "}");
    }
}

void tk_check_packed_line(tk_checker *k, tk_ast *node) {
    line_packer packer = {.k = k, .line = node->line};
    add_parts(&packer, node, false);
    if (packer.pattern.size > TK_MAX_STAGE_TEXT) {
        tk_error(k->c, node->at, TK_D_TOO_MANY, TK_MAX_STAGE_TEXT, "bytes in this line",
                 "split it in two");
    }
    node->line->pattern =
        tk_arena_copy_text(k->c, (const char *)packer.pattern.bytes, packer.pattern.size);
    const char *text = tk_arena_format(k->c, TK_FIELD_MARK "%s" TK_FIELD_MARK "%s", node->line->id,
                                       node->line->pattern);
    tk_ast *packed = NULL;
    for (uint32_t i = 0; i < packer.count; i++, text = "") {
        text = tk_arena_format(k->c, "%s" TK_FIELD_MARK "%s=", text, packer.names[i]);
        packed = join_text_parts(k, packed, tk_new_string(k, node->at, text, strlen(text)));
        packed = join_text_parts(k, packed, packer.values[i]);
    }
    tk_replace_node(node, packed ? packed : tk_new_string(k, node->at, text, strlen(text)));
}
