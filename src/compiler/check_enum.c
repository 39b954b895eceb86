/* Checks enums. A member is a constant whose value is its place in the list. */
#include "checker.h"

#define MAX_ENUM_MEMBERS 32767 /* so that each fits an instruction's operand */

static void declare_member(tk_checker *k, tk_type *type, tk_ast *member, uint32_t number) {
    tk_symbol *symbol = member->symbol = tk_new_symbol(k, TK_SYMBOL_CONSTANT, member, type);
    symbol->was = member->was;
    symbol->value = tk_new_long(k, member->at, number);
    symbol->value->type = type;
    symbol->value->symbol = symbol;
    tk_enter_symbol(k, symbol);
    if (number == MAX_ENUM_MEMBERS) {
        tk_error(k->c, member->at, TK_D_TOO_MANY, MAX_ENUM_MEMBERS, "members in this enum",
                 "split it in two");
    }
}

void tk_declare_enum(tk_checker *k, tk_ast *node) {
    const tk_ast *old = node->interned->type ? node->interned->type->definition : NULL;
    if (old) {
        tk_error(k->c, node->at, TK_D_DUPLICATE, node->text, old->at.source->path,
                 (unsigned)old->at.line);
    }
    tk_type *type = node->type = node->interned->type = tk_new_type(k, TK_TY_ENUM, node->text);
    type->definition = node;
    tk_note_name(k->c, node, (tk_name_use){.type = type, .declared_by = node->kind});
    tk_append_bytes(k->c, &k->enums, &type, sizeof type);
    type->index = (uint32_t)(k->enums.size / sizeof type);
    if (type->index == TK_MAX_TABLE + 1) {
        tk_error(k->c, node->at, TK_D_TOO_MANY, TK_MAX_TABLE, "enums", "use constants for some");
    }
    uint32_t number = 0;
    TK_EACH_ITEM(member, node->list) {
        declare_member(k, type, member, number++);
    }
}

bool tk_check_enum_member(tk_checker *k, tk_ast *node) {
    const tk_ast *owner = node->kind == TK_AST_MEMBER ? node->object : NULL;
    const tk_type *type = owner && owner->kind == TK_AST_NAME ? owner->interned->type : NULL;
    if (!type || type->kind != TK_TY_ENUM ||
        (owner->interned->symbol && owner->interned->symbol->type != type)) {
        return false;
    }
    const tk_symbol *symbol = node->interned->symbol;
    while (symbol && symbol->shadowed) {
        symbol = symbol->shadowed;
    }
    bool is_member = symbol && symbol->kind == TK_SYMBOL_CONSTANT && symbol->type == type;
    tk_note_name(k->c, owner, (tk_name_use){.type = type});
    tk_note_name(k->c, node, (tk_name_use){.symbol = is_member ? symbol : NULL, .owner = type});
    if (is_member) {
        tk_replace_node(node, symbol->value);
        return true;
    }
    tk_suggestion suggestion = tk_new_suggestion(node->text);
    TK_EACH_ITEM(member, tk_would_report(k->c, node->at) ? type->definition->list : NULL) {
        tk_consider_spelling(&suggestion, member->text);
    }
    tk_error(k->c, node->at, TK_D_UNKNOWN_MEMBER, type->name, node->text,
             tk_suggested_fix(k->c, &suggestion, "add it to the enum"));
    tk_make_error(k, node);
    return true;
}
