/* Creates types, resolves type names, and describes types for messages. */
#include "checker.h"

tk_type *tk_new_type(tk_checker *k, tk_type_kind kind, const char *name) {
    tk_type *type = tk_arena_alloc(k->c, sizeof *type);
    *type = (tk_type){.kind = kind, .name = name};
    return type;
}

tk_type *tk_array_of(tk_checker *k, tk_type *element, int64_t rank, tk_position at) {
    for (; rank > 0 && element->kind != TK_TY_ERROR; rank--) {
        if (element->depth == TK_MAX_TYPE_DEPTH) {
            tk_error(k->c, at, TK_D_TYPE_DEPTH, TK_MAX_TYPE_DEPTH);
            return k->basic[TK_TY_ERROR];
        }
        if (!element->array) {
            element->array =
                tk_new_type(k, TK_TY_ARRAY, tk_arena_format(k->c, "array of %s", element->name));
            element->array->element = element;
            element->array->depth = element->depth + 1;
        }
        element = element->array;
    }
    return element;
}

static const char *fix_for_type(tk_checker *k, const tk_ast *name) {
    static const char *const foreign_forms[][2] = {
        {"integer", "long"}, {"int", "long"},     {"float", "fixed"},  {"single", "fixed"},
        {"double", "fixed"}, {"boolean", "bool"}, {"number", "fixed"}, {"text", "string"}};
    static const char *const modules[][2] = {{"timer", "tk_timer_module"},
                                             {"group", "tk_scene_module"},
                                             {"entity", "tk_entity_module"},
                                             {"bullets", "tk_bullet_module"},
                                             {"actor", "tk_stage_module"}};
    if (name->interned == tk_intern_name(k->c, "map")) {
        return "give the types of its keys and its values, as in map(string, long)";
    }
    tk_suggestion suggestion = tk_new_suggestion(name->text);
    for (const tk_interned *interned = k->c->names.newest; interned; interned = interned->older) {
        if (interned->type) {
            tk_consider_spelling(&suggestion, interned->type->name);
        }
    }
    for (size_t i = 0; i < sizeof foreign_forms / sizeof *foreign_forms; i++) {
        if (tk_intern_name(k->c, foreign_forms[i][0]) == name->interned) {
            suggestion.best = foreign_forms[i][1];
        }
    }
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++) {
        if (tk_intern_name(k->c, modules[i][0]) == name->interned) {
            return tk_arena_format(k->c, "the game must compile with %s among its modules",
                                   modules[i][1]);
        }
    }
    return tk_suggested_fix(k->c, &suggestion,
                            "use long, fixed, bool or string, or define it with 'type'");
}

tk_type *tk_resolve_type(tk_checker *k, const tk_ast *name) {
    if (name->kind == TK_AST_TYPE_NAME && name->left) {
        return tk_array_of(k, tk_resolve_map_type(k, name), name->rank, name->at);
    }
    tk_type *type = name->kind == TK_AST_ERROR ? k->basic[TK_TY_ERROR] : name->interned->type;
    tk_note_name(k->c, name, (tk_name_use){.type = type});
    if (!type) {
        tk_error(k->c, name->at, TK_D_UNKNOWN_TYPE, name->text,
                 tk_would_report(k->c, name->at) ? fix_for_type(k, name) : "");
    } else if (type->is_incomplete) {
        tk_error(k->c, name->at, TK_D_TOO_EARLY, name->text);
    } else {
        return tk_array_of(k, type, name->rank, name->at);
    }
    return k->basic[TK_TY_ERROR];
}

const char *tk_type_phrase(tk_checker *k, const tk_type *type) {
    if (type->kind == TK_TY_NONE || type->kind == TK_TY_VOID) {
        return type->name;
    }
    return tk_arena_format(k->c, "%s %s", strchr("aeioAEIO", type->name[0]) ? "an" : "a",
                           type->name);
}
