/* Maps, and the members that search and sort arrays. To the rest of the compiler a map is a record
 * with no fields that a script can name. vm/map.h has its layout. */
#include "checker.h"
#include "vm/map.h"

static tk_ast *add_map_field(tk_checker *k, tk_type *map, const char *name, tk_type *type) {
    tk_ast *dim = tk_new_node(k->c, TK_AST_DIM, (tk_position){0});
    dim->text = name;
    dim->symbol = tk_new_symbol(k, TK_SYMBOL_FIELD, dim, type);
    dim->symbol->slot = tk_is_ref_type(type) ? map->refs++ : map->words++;
    dim->symbol->next = map->members;
    map->members = dim->symbol;
    return dim;
}

static tk_type *new_map_type(tk_checker *k, tk_type *key, tk_type *value, tk_position at) {
    static const char *const names[TK_MAP_SLOTS] = {"keys",  "values", "stamps", "table",
                                                    "count", "serial", "first"};
    tk_type *number = k->basic[TK_TY_LONG];
    tk_type *map =
        tk_new_type(k, TK_TY_RECORD, tk_arena_format(k->c, "map(%s, %s)", key->name, value->name));
    tk_ast *definition = tk_new_node(k->c, TK_AST_RECORD, at);
    tk_ast **end = &definition->list;
    for (size_t slot = 0; slot < TK_MAP_SLOTS; slot++, end = &(*end)->next) {
        tk_type *item = slot == TK_MAP_KEYS ? key : slot == TK_MAP_VALUES ? value : number;
        *end = add_map_field(k, map, names[slot], tk_array_of(k, item, slot < TK_MAP_REFS, at));
    }
    definition->text = TK_MAP_TYPE_NAME;
    map->definition = definition;
    map->depth = value->depth + 2;
    map->key = key;
    map->value = value;
    return map;
}

/* Equal durations can have different bits. */
static bool can_be_found(const tk_type *type) {
    return !tk_is_object_type(type) && type->kind != TK_TY_DURATION;
}

tk_type *tk_resolve_map_type(tk_checker *k, const tk_ast *name) {
    tk_type *key = tk_resolve_type(k, name->left);
    tk_type *value = tk_resolve_type(k, name->right);
    if (key->kind == TK_TY_ERROR || value->kind == TK_TY_ERROR) {
        return k->basic[TK_TY_ERROR];
    }
    if (!can_be_found(key)) {
        tk_error(k->c, name->left->at, TK_D_MAP_KEY, tk_type_phrase(k, key));
        return k->basic[TK_TY_ERROR];
    }
    if (value->depth + 2 > TK_MAX_TYPE_DEPTH) {
        tk_error(k->c, name->at, TK_D_TYPE_DEPTH, TK_MAX_TYPE_DEPTH);
        return k->basic[TK_TY_ERROR];
    }
    tk_type *map = value->maps;
    while (map && map->key != key) {
        map = map->next_map;
    }
    if (!map) {
        map = new_map_type(k, key, value, name->at);
        map->next_map = value->maps;
        value->maps = map;
    }
    return map;
}

void tk_mark_as_changed(tk_ast *node) {
    for (; node->kind == TK_AST_ELEMENT || node->kind == TK_AST_FIELD; node = node->first_child) {
        node->adds_key = node->kind == TK_AST_ELEMENT && node->array->type->key;
    }
}

typedef enum collection_member {
    MEMBER_CONTAINS,
    MEMBER_INDEX_OF,
    MEMBER_SORT,
    MEMBER_SORT_DESCENDING,
    MEMBER_LENGTH, /* from here on, only of a map */
    MEMBER_REMOVE,
    MEMBER_CLEAR,
    MEMBER_NONE
} collection_member;

static const struct {
    const char *name, *declaration;
    uint32_t arguments;
} collection_members[] = {
    {"Contains", "Contains(value)", 1},
    {"IndexOf", "IndexOf(value)", 1},
    {"Sort", "Sort, or Sort(field) for records", 0},
    {"SortDescending", "SortDescending, or SortDescending(field) for records", 0},
    {"Length", "Length", 0},
    {"Remove", "Remove(key)", 1},
    {"Clear", "Clear", 0}};

static collection_member member_named(tk_checker *k, const tk_ast *name) {
    int member = 0;
    while (member < MEMBER_NONE &&
           name->interned != tk_intern_name(k->c, collection_members[member].name)) {
        member++;
    }
    return (collection_member)member;
}

static bool sorts(collection_member member) {
    return member == MEMBER_SORT || member == MEMBER_SORT_DESCENDING;
}

static void check_search(tk_checker *k, tk_ast *node, tk_ast *object, tk_ast *wanted,
                         bool as_bool) {
    tk_type *type = object->type->key ? object->type->key : object->type->element;
    if (!can_be_found(type)) {
        tk_error(k->c, node->at, TK_D_NOT_SEARCHABLE, tk_type_phrase(k, object->type));
        tk_make_error(k, node);
        return;
    }
    tk_check_as(k, wanted, type, object->type->key ? "the key" : "what is looked for");
    tk_replace_node(node, &(tk_ast){.kind = TK_AST_FIND,
                                    .array = object,
                                    .index = wanted,
                                    .type = k->basic[TK_TY_LONG]});
    if (as_bool) {
        tk_wrap_node(k, node, TK_AST_BINARY, k->basic[TK_TY_BOOL]);
        node->token = TK_TOKEN_GE;
        node->right = tk_new_node(k->c, TK_AST_ERROR, node->at);
        tk_make_literal(node->right, k->basic[TK_TY_LONG], 0);
    }
}

static bool has_an_order(const tk_type *type) {
    return (type->kind >= TK_TY_LONG && type->kind <= TK_TY_STRING) || type->kind == TK_TY_ENUM ||
           type->kind == TK_TY_ERROR;
}

static const char *field_with_an_order(const tk_type *record) {
    const char *name = "name";
    for (const tk_symbol *field = record->members; field; field = field->next) {
        name = has_an_order(field->type) ? field->name : name;
    }
    return name;
}

/* `field` is null unless the items are records. It is a field's name, and so is not a value. */
static void check_sort(tk_checker *k, tk_ast *node, tk_ast *array, const tk_ast *field,
                       bool descending) {
    const tk_type *item = array->type->element;
    bool is_record = item->kind == TK_TY_RECORD && !item->key;
    tk_symbol *symbol = NULL;
    if (is_record && (!field || field->kind != TK_AST_NAME)) {
        tk_error(k->c, field ? field->at : node->at, TK_D_SORT_FIELD, item->name,
                 field_with_an_order(item));
    } else if (is_record && (symbol = tk_look_up_member(k, item, field)) == NULL) {
        /* reported */
    } else if (!has_an_order(symbol ? symbol->type : item)) {
        tk_error(k->c, node->at, TK_D_NOT_SORTABLE,
                 tk_type_phrase(k, symbol ? symbol->type : item));
    } else {
        tk_replace_node(node, &(tk_ast){.kind = TK_AST_SORT,
                                        .array = array,
                                        .symbol = symbol,
                                        .is_descending = descending,
                                        .type = k->basic[TK_TY_VOID]});
        return;
    }
    tk_make_error(k, node);
}

static void check_map_member(tk_checker *k, tk_ast *node, tk_ast *map, collection_member member,
                             tk_ast *key) {
    tk_ast rewritten = {.kind = TK_AST_REDIM, .array = map, .type = k->basic[TK_TY_VOID]};
    if (member == MEMBER_LENGTH) {
        rewritten.kind = TK_AST_LENGTH;
        rewritten.type = k->basic[TK_TY_LONG];
    } else if (member == MEMBER_REMOVE) {
        tk_check_as(k, key, map->type->key, "the key");
        rewritten.kind = TK_AST_REMOVE;
        rewritten.index = key;
    }
    tk_replace_node(node, &rewritten);
}

static bool has_argument_count(tk_checker *k, const tk_ast *name, collection_member member,
                               const tk_type *type, const tk_ast *arguments) {
    uint32_t count = tk_count_items(arguments);
    bool by_field = sorts(member) && type->element->kind == TK_TY_RECORD;
    uint32_t wanted = collection_members[member].arguments + by_field;
    if (count != wanted && !(by_field && count == 0)) {
        tk_error(k->c, name->at, TK_D_ARGUMENTS, collection_members[member].name,
                 wanted ? "1 argument" : "0 arguments", (unsigned)count,
                 collection_members[member].declaration);
        return false;
    }
    return true;
}

bool tk_check_collection_member(tk_checker *k, tk_ast *node, const tk_ast *name, tk_ast *object,
                                tk_ast *arguments) {
    const tk_type *type = object->type;
    collection_member member = type->key || type->element ? member_named(k, name) : MEMBER_NONE;
    if (!type->key && member >= MEMBER_LENGTH) {
        return false;
    }
    if (type->key && (member == MEMBER_NONE || member == MEMBER_INDEX_OF || sorts(member))) {
        tk_error(k->c, name->at, TK_D_UNKNOWN_MEMBER, tk_type_phrase(k, type), name->text,
                 "it has Length, Contains, Remove, Clear; to add or change an entry, write "
                 "m(key) = value");
        tk_make_error(k, node);
    } else if (!has_argument_count(k, name, member, type, arguments)) {
        tk_make_error(k, node);
    } else if (sorts(member)) {
        check_sort(k, node, object, arguments, member == MEMBER_SORT_DESCENDING);
    } else if (member < MEMBER_LENGTH) {
        check_search(k, node, object, arguments, member == MEMBER_CONTAINS);
    } else {
        check_map_member(k, node, object, member, arguments);
    }
    return true;
}

bool tk_check_collection_function(tk_checker *k, tk_ast *node, const tk_ast *name,
                                  tk_ast *arguments) {
    if (!arguments || name->interned->symbol || name->interned->built_in ||
        member_named(k, name) >= MEMBER_LENGTH) {
        return false;
    }
    tk_ast *rest = arguments->next;
    arguments->next = NULL;
    tk_check_value(k, arguments);
    if (tk_check_collection_member(k, node, name, arguments, rest)) {
        return true;
    }
    if (!tk_has_type_kind(arguments, TK_TY_ERROR)) {
        tk_error(k->c, arguments->at, TK_D_MISMATCH,
                 tk_arena_format(k->c, "the first argument of %s", name->text), "an array",
                 tk_type_phrase(k, arguments->type),
                 tk_has_type_kind(arguments, TK_TY_STRING) ? "to search in text, use InStr"
                                                           : "put the array or the map first");
    }
    tk_make_error(k, node);
    return true;
}
