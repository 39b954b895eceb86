/* Checks that no old name is claimed twice in a scope, and that no mark comes twice in a routine.
 * Either would leave a saved value or a waiting task with two places to go. */
#include "checker.h"

/* Returns the node that has claimed `key` in `scope` already, or null if `node` is the first. */
static const tk_ast *claim(tk_compilation *c, tk_intern_table *claims, const void *scope,
                           uintptr_t key, const tk_ast *node) {
    const uintptr_t pair[] = {(uintptr_t)scope, key};
    tk_interned *entry = tk_intern(c, claims, pair, sizeof pair);
    const tk_ast *first = entry->claimant;
    entry->claimant = first ? first : node;
    return first;
}

static void claim_old_name(tk_compilation *c, tk_intern_table *claims, const void *scope,
                           const tk_ast *node) {
    const tk_ast *first =
        node->was ? claim(c, claims, scope, (uintptr_t)node->was->interned, node) : NULL;
    if (first) {
        tk_error(c, node->was->at, TK_D_DUPLICATE_WAS, node->was->text, first->text,
                 first->at.source->path, (unsigned)first->at.line);
    }
}

/* A block's scope is named by its node. */
static void claim_variables(tk_compilation *c, tk_intern_table *claims, const tk_ast *scope,
                            tk_ast *list) {
    TK_EACH_ITEM(node, list) {
        if (node->kind == TK_AST_DIM) {
            claim_old_name(c, claims, scope, node);
        } else {
            claim_variables(c, claims, node, node->body);
        }
    }
}

static void claim_marks(tk_compilation *c, tk_intern_table *claims, const tk_ast *routine) {
    TK_EACH_ITEM(mark, routine->marks) {
        const tk_ast *first = claim(c, claims, routine->marks, (uintptr_t)mark->value, mark);
        if (first) {
            tk_error(c, mark->at, TK_D_DUPLICATE_MARK, first->text, (unsigned)first->at.line);
        }
    }
}

void tk_check_identities(tk_compilation *c, tk_ast *declarations) {
    tk_intern_table claims = {0};
    tk_intern_table type_claims = {0}; /* types have a namespace of their own */
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_DIM) {
            claim_old_name(c, &claims, NULL, node);
        } else if (node->kind == TK_AST_RECORD) {
            claim_old_name(c, &type_claims, NULL, node);
            claim_variables(c, &claims, node, node->list);
        } else if (node->kind == TK_AST_ENUM) {
            claim_old_name(c, &type_claims, NULL, node);
            TK_EACH_ITEM(member, node->list) {
                claim_old_name(c, &claims, node, member);
            }
        } else if (node->kind == TK_AST_ROUTINE) {
            claim_old_name(c, &claims, NULL, node);
            claim_variables(c, &claims, node, node->list);
            claim_variables(c, &claims, node, node->body);
            claim_marks(c, &claims, node);
        }
    }
}
