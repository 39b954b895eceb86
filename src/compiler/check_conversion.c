/* Implicit conversions: which are allowed, what each costs, and the error when there is none. */
#include "checker.h"
#include "vm/arithmetic.h"
#include "vm/object.h"

int tk_conversion_cost(const tk_ast *node, const tk_type *type) {
    tk_type_kind from = node->type->kind;
    if (node->type == type || from == TK_TY_ERROR || type->kind == TK_TY_ERROR) {
        return 0;
    }
    if (node->kind == TK_AST_ARRAY) {
        bool fits = type->kind == TK_TY_ARRAY;
        TK_EACH_ITEM(item, node->list) {
            fits = fits && tk_conversion_cost(item, type->element) >= 0;
        }
        return fits ? 1 : -1;
    }
    bool takes_none = type->kind == TK_TY_HANDLE || type->kind == TK_TY_ROUTINE;
    return (from == TK_TY_LONG && type->kind == TK_TY_FIXED) ||
                   (from == TK_TY_NONE && takes_none) ||
                   (from == TK_TY_ENUM && type->kind == TK_TY_LONG)
               ? 1
               : -1;
}

static const char *fix_for_mismatch(const tk_type *from, const tk_type *to) {
    bool is_number = from->kind == TK_TY_LONG || from->kind == TK_TY_FIXED;
    if (from->kind == TK_TY_ROUTINE) {
        return "a SUB gives no value; make it a FUNCTION";
    }
    switch (to->kind) {
    case TK_TY_LONG:
    case TK_TY_FIXED:
        return from->kind == TK_TY_FIXED    ? "make it whole with Int( ), Round( ) or Floor( )"
               : from->kind == TK_TY_STRING ? "read the number with Val( )"
                                            : "give a number";
    case TK_TY_BOOL:
        return is_number ? "compare it, as in n <> 0" : "compare it with = or <>";
    case TK_TY_STRING:
        return is_number ? "write it as text with Str( ), or join it with &" : "give text in \" \"";
    case TK_TY_DURATION:
        return "add a unit: ms, sec, jiffies or hz";
    case TK_TY_ENUM:
        return "name one of its members";
    case TK_TY_ROUTINE:
        return "name a SUB that has no parameters";
    default:
        return "check the order of the values, and the declaration";
    }
}

void tk_convert(tk_checker *k, tk_ast *node, tk_type *type, const char *what) {
    int cost = tk_conversion_cost(node, type);
    if (cost != 0 && node->kind == TK_AST_ARRAY && type->kind == TK_TY_ARRAY) {
        TK_EACH_ITEM(item, node->list) {
            tk_convert(k, item, type->element, "each element");
        }
        node->type = type;
    } else if (cost < 0) {
        tk_error(k->c, node->at, TK_D_MISMATCH, what, tk_type_phrase(k, type),
                 tk_type_phrase(k, node->type), fix_for_mismatch(node->type, type));
        tk_make_error(k, node);
    } else if (cost == 0) {
        /* nothing to convert */
    } else if (node->kind != TK_AST_LITERAL) {
        tk_wrap_node(k, node, TK_AST_CONVERT, type);
    } else if (tk_has_type_kind(node, TK_TY_ENUM)) {
        tk_make_literal(node, type, node->value);
    } else if (tk_fits_fixed((int32_t)node->value)) {
        tk_make_literal(node, type, node->value * 65536); /* also right for `none`, which is 0 */
    } else {
        tk_error(k->c, node->at, TK_D_FIXED_RANGE);
        tk_make_error(k, node);
    }
}

void tk_convert_to_text(tk_checker *k, tk_ast *node) {
    tk_type *string = k->basic[TK_TY_STRING];
    if (tk_has_type_kind(node, TK_TY_ENUM) && node->kind == TK_AST_LITERAL) {
        const char *name = node->symbol->name;
        tk_replace_node(node, tk_new_string(k, node->at, name, strlen(name)));
    } else if (!tk_is_numeric(node) && !tk_has_type_kind(node, TK_TY_BOOL) &&
               !tk_has_type_kind(node, TK_TY_ENUM)) {
        tk_convert(k, node, string, "what is printed or joined");
    } else if (node->kind == TK_AST_LITERAL) {
        char text[TK_NUMBER_TEXT_SIZE];
        size_t length = tk_format_value(text, (uint32_t)node->value, node->type->kind);
        tk_make_literal(node, string, (int64_t)length);
        node->text = tk_arena_copy_text(k->c, text, length);
    } else {
        tk_wrap_node(k, node, TK_AST_CONVERT, string);
    }
}
