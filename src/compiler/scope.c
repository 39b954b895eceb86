/* Scopes and name lookup. Each interned name points at its innermost symbol, so a lookup needs no
 * search. */
#include "checker.h"

tk_symbol *tk_new_symbol(tk_checker *k, tk_symbol_kind kind, const tk_ast *name, tk_type *type) {
    tk_symbol *symbol = tk_arena_alloc(k->c, sizeof *symbol);
    *symbol = (tk_symbol){
        .kind = kind, .interned = name->interned, .name = name->text, .at = name->at, .type = type};
    symbol->was = name->kind == TK_AST_DIM ? name->was : NULL;
    if (name->kind == TK_AST_DIM || name->kind == TK_AST_CONST || name->kind == TK_AST_ROUTINE ||
        name->kind == TK_AST_BINDING || name->kind == TK_AST_FOR || name->kind == TK_AST_FOR_EACH) {
        tk_note_name(k->c, name, (tk_name_use){.symbol = symbol, .declared_by = name->kind});
    }
    return symbol;
}

void tk_enter_symbol(tk_checker *k, tk_symbol *symbol) {
    tk_symbol *old = symbol->interned->symbol;
    if (old && old->scope == k->scope && old->at.source) {
        tk_error(k->c, symbol->at, TK_D_DUPLICATE, symbol->name, old->at.source->path,
                 (unsigned)old->at.line);
        return;
    }
    if (symbol->interned->number == TK_TOKEN_REM && symbol->at.source) {
        tk_warning(k->c, symbol->at, TK_D_NAMED_REM, symbol->name);
    }
    symbol->scope = k->scope;
    symbol->shadowed = old;
    symbol->next = k->scope_symbols;
    k->scope_symbols = symbol->interned->symbol = symbol;
}

void tk_open_scope(tk_checker *k) {
    k->scope++;
}

void tk_close_scope(tk_checker *k) {
    TK_ASSERT(k->scope > 0);
    for (; k->scope_symbols && k->scope_symbols->scope == k->scope;
         k->scope_symbols = k->scope_symbols->next) {
        k->scope_symbols->interned->symbol = k->scope_symbols->shadowed;
    }
    k->scope--;
}

static const char *fix_for_name(tk_checker *k, const tk_ast *name) {
    static const char *const foreign_forms[][2] = {
        {"sleep", "to let time pass, write a line such as: delay 2 sec"},
        {"let", "leave it out: assign with n = 1, and declare with dim"},
        {"call", "leave it out: a routine's name alone calls it"},
        {"goto", "there are no labels; use a loop, or jump to a routine"},
        {"once", "to open a block, close it with 'end once'"},
        {"vary", "to open a block, close it with 'end vary'"},
        {"jump", "name a routine, as in: jump Kitchen"},
        {"_", "a line goes on only after a comma, and inside [ ]"}};
    for (size_t i = 0; i < sizeof foreign_forms / sizeof *foreign_forms; i++) {
        if (tk_intern_name(k->c, foreign_forms[i][0]) == name->interned) {
            return foreign_forms[i][1];
        }
    }
    tk_suggestion suggestion = tk_new_suggestion(name->text);
    /* The script's own names come first, so that one wins a tie with a built-in. */
    for (const tk_interned *interned = k->c->names.newest; interned; interned = interned->older) {
        if (interned->symbol && interned->symbol->type != k->basic[TK_TY_ERROR]) {
            tk_consider_spelling(&suggestion, interned->symbol->name);
        }
    }
    for (const tk_interned *interned = k->c->names.newest; interned; interned = interned->older) {
        if (!interned->symbol && interned->built_in) {
            tk_consider_spelling(&suggestion, interned->built_in->name);
        } else if (interned->number && interned != name->interned) {
            tk_consider_spelling(&suggestion, interned->text);
        }
    }
    return tk_suggested_fix(k->c, &suggestion,
                            "declare it with dim, const, SUB or FUNCTION; if the game binds it, "
                            "name its module or use 'declare'");
}

tk_symbol *tk_look_up(tk_checker *k, const tk_ast *name) {
    tk_symbol *symbol = name->interned->symbol ? name->interned->symbol : name->interned->built_in;
    tk_note_name(k->c, name, (tk_name_use){.symbol = symbol});
    if (!symbol) {
        if (tk_would_report(k->c, name->at)) {
            tk_error(k->c, name->at, TK_D_UNKNOWN_NAME, name->text, fix_for_name(k, name));
        }
        /* Declare a placeholder, so that the name is reported only once in this block. */
        tk_symbol *placeholder = tk_new_symbol(k, TK_SYMBOL_LOCAL, name, k->basic[TK_TY_ERROR]);
        placeholder->at.source = NULL;
        tk_enter_symbol(k, placeholder);
    } else if (!symbol->type) {
        tk_error(k->c, name->at, TK_D_TOO_EARLY, name->text);
    }
    return symbol && symbol->type ? symbol : NULL;
}

tk_symbol *tk_find_member(const tk_type *type, const tk_interned *name) {
    tk_symbol *member = type->members;
    while (member && member->interned != name) {
        member = member->next;
    }
    return member;
}

tk_symbol *tk_look_up_member(tk_checker *k, const tk_type *type, const tk_ast *name) {
    tk_symbol *found = tk_find_member(type, name->interned);
    tk_note_name(k->c, name, (tk_name_use){.symbol = found, .owner = type});
    if (found || type->kind == TK_TY_ERROR || !tk_would_report(k->c, name->at)) {
        return found;
    }
    tk_suggestion suggestion = tk_new_suggestion(name->text);
    const char *others =
        type->kind == TK_TY_ARRAY
            ? "Length, Append, Insert, Remove, Clear, Contains, IndexOf, Sort, SortDescending"
            : NULL;
    size_t listed = 0;
    for (const tk_symbol *member = type->members; member; member = member->next) {
        tk_consider_spelling(&suggestion, member->name);
        if (listed++ < TK_MAX_ARGUMENTS) {
            others = others ? tk_arena_format(k->c, "%s, %s", member->name, others) : member->name;
        }
    }
    others =
        others ? tk_arena_format(k->c, "it has %s", others) : "it has no parts; remove the dot";
    tk_error(k->c, name->at, TK_D_UNKNOWN_MEMBER, tk_type_phrase(k, type), name->text,
             tk_suggested_fix(k->c, &suggestion, others));
    return NULL;
}
