/* Hashes checked statements and expressions. A hash leaves out whatever can change while the
 * statement means the same: types, conversions, registers, positions and ways of spelling. */
#include "statement_hash.h"

#include "stage/line_format.h"

typedef struct tree_hasher {
    const tk_callee *const *callees;
    tk_statement_hashes hashes;
    const tk_ast *first_wait; /* the first wait, delay, race or all in the tree */
} tree_hasher;

/* A kind of node is hashed as its letter, and an operator as its spelling, since the numbers of
 * both may change from one release to the next. */
static const uint8_t node_letters[TK_AST_BINDING + 1] = {
    [TK_AST_LITERAL] = 'l',  [TK_AST_UNARY] = 'u',       [TK_AST_BINARY] = 'b',
    [TK_AST_UNIT] = 't',     [TK_AST_ARRAY] = 'a',       [TK_AST_WAIT] = 'w',
    [TK_AST_START] = 's',    [TK_AST_DELAY] = 'd',       [TK_AST_WAIT_GROUP] = 'g',
    [TK_AST_VARIABLE] = 'v', [TK_AST_ELEMENT] = 'e',     [TK_AST_FIELD] = 'f',
    [TK_AST_CALL] = 'c',     [TK_AST_JOIN] = 'j',        [TK_AST_LENGTH] = 'n',
    [TK_AST_WAIT_ERR] = 'x', [TK_AST_INSERT] = 'i',      [TK_AST_REMOVE] = 'r',
    [TK_AST_DIM] = 'D',      [TK_AST_REDIM] = 'M',       [TK_AST_ASSIGN] = '=',
    [TK_AST_ARM] = 'A',      [TK_AST_CONDITIONAL] = 'I', [TK_AST_LOOP] = 'L',
    [TK_AST_FOR] = 'F',      [TK_AST_FOR_EACH] = 'E',    [TK_AST_EXIT] = 'X',
    [TK_AST_RETURN] = 'R',   [TK_AST_ABORT] = 'B',       [TK_AST_PRINT] = 'P',
    [TK_AST_END_TASK] = 'K', [TK_AST_DEFER] = 'Y',       [TK_AST_CUTSCENE] = 'C',
    [TK_AST_FIND] = '?',     [TK_AST_SORT] = '<',        [TK_AST_CALL_VALUE] = '*',
    [TK_AST_JUMP] = 'J',     [TK_AST_EITHER] = 'o',      [TK_AST_SHARED] = 'h',
    [TK_AST_PICKED] = 'p'};

#define FNV_BASIS 2166136261U
#define MAX_TWIN_DIGITS 5 /* a made-up id ends in six hex digits */

static uint32_t add_byte(uint32_t hash, char byte) {
    return (hash ^ (uint8_t)byte) * 16777619U;
}

/* Ignores case. The subject of a select has a null name. */
static uint32_t hash_of_name(const char *name) {
    uint32_t hash = FNV_BASIS;
    for (; name && *name; name++) {
        hash = add_byte(hash, tk_ascii_lower(*name));
    }
    return hash;
}

static uint32_t hash_of_oldest_name(const char *name, const tk_ast *was) {
    for (; was; was = was->next) {
        name = was->text;
    }
    return hash_of_name(name);
}

static uint32_t hash_of_token(const tk_ast *node) {
    return hash_of_name(tk_token_kind_text((tk_token_kind)node->token));
}

static void hash_number(tree_hasher *h, uint32_t value) {
    h->hashes.present = tk_mix_hash(h->hashes.present, value);
    h->hashes.former = tk_mix_hash(h->hashes.former, value);
}

static void hash_name(tree_hasher *h, const char *name, const tk_ast *was) {
    uint32_t present = hash_of_name(name);
    h->hashes.present = tk_mix_hash(h->hashes.present, present);
    h->hashes.former =
        tk_mix_hash(h->hashes.former, was ? hash_of_oldest_name(name, was) : present);
}

static void add_word(tree_hasher *h, uint32_t hash) {
    h->hashes.words |= (uint32_t)1 << (tk_mix_hash(0, hash) >> 27);
}

/* A packed line begins with its id. Equal lines get _2, _3 and so on in order, so an edit can pass
 * a number from one to another. Hashes the id without it, and returns where the rest begins. */
static size_t hash_line_id(tree_hasher *h, const char *text, size_t length) {
    const char *end =
        length && *text == *TK_FIELD_MARK ? memchr(text + 1, *text, length - 1) : NULL;
    if (!end) {
        return 0;
    }
    const char *number = end;
    while (end - number < MAX_TWIN_DIGITS && number[-1] >= '0' && number[-1] <= '9') {
        number--;
    }
    uint32_t hash = FNV_BASIS;
    for (const char *at = text; at < (number[-1] == '_' ? number - 1 : end); at++) {
        hash = add_byte(hash, *at);
    }
    hash_number(h, hash);
    return (size_t)(end + 1 - text);
}

static void hash_string(tree_hasher *h, const char *text, size_t length) {
    uint32_t whole = FNV_BASIS;
    uint32_t word = FNV_BASIS;
    for (size_t i = hash_line_id(h, text, length); i < length; i++) {
        whole = add_byte(whole, text[i]);
        word = text[i] == ' ' ? FNV_BASIS : add_byte(word, tk_ascii_lower(text[i]));
        if (text[i] != ' ' && (i + 1 == length || text[i + 1] == ' ')) {
            add_word(h, word);
        }
    }
    hash_number(h, whole);
}

/* In its lowest terms, so that 2, 2.0 and the two ways to write a duration hash alike. */
static void hash_fraction(tree_hasher *h, int64_t numerator, int64_t denominator) {
    int64_t divisor = denominator;
    for (int64_t rest = numerator < 0 ? -numerator : numerator; rest != 0;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    uint32_t hash = tk_mix_hash(tk_mix_hash(0, (uint32_t)(numerator / divisor)),
                                (uint32_t)(denominator / divisor));
    hash_number(h, hash);
    add_word(h, hash);
}

static void hash_literal(tree_hasher *h, const tk_ast *node) {
    tk_type_kind kind = node->type->kind;
    hash_number(h, kind == TK_TY_FIXED ? TK_TY_LONG : kind);
    if (kind == TK_TY_STRING) {
        hash_string(h, node->text, (size_t)node->value);
    } else if (tk_is_numeric(node)) {
        hash_fraction(h, node->value, kind == TK_TY_FIXED ? 65536 : 1);
    } else if (kind == TK_TY_DURATION) {
        hash_fraction(h, node->value, node->high_word);
    } else if (kind == TK_TY_ENUM) {
        hash_name(h, node->symbol->name, node->symbol->was);
    } else if (kind == TK_TY_ROUTINE && node->value != 0) {
        const tk_ast *routine = h->callees[node->value]->definition;
        hash_name(h, routine->text, routine->was);
    } else {
        hash_number(h, (uint32_t)node->value);
    }
}

static void hash_callee(tree_hasher *h, tk_callee *callee) {
    const tk_ast *definition = callee->definition;
    if (!callee->import_kind) {
        hash_name(h, definition->text, definition->was);
        return;
    }
    if (!callee->signature_hash) {
        char signature[TK_MAX_SIGNATURE + 1];
        (void)tk_write_signature(callee->import_kind, definition->declaration, 0, signature);
        callee->signature_hash = hash_of_name(signature);
    }
    hash_number(h, callee->signature_hash);
    add_word(h, hash_of_name(definition->text));
}

/* Hashes what a node holds besides its children. */
static void hash_details(tree_hasher *h, const tk_ast *node) {
    switch (node->kind) {
    case TK_AST_LITERAL:
        hash_literal(h, node);
        break;
    case TK_AST_VARIABLE:
    case TK_AST_FIELD:
    case TK_AST_DIM:
    case TK_AST_FOR:
    case TK_AST_FOR_EACH:
        hash_name(h, node->symbol->name, node->symbol->was);
        break;
    case TK_AST_CALL:
        hash_callee(h, node->callee);
        hash_number(h, node->is_setter);
        break;
    case TK_AST_UNARY:
    case TK_AST_BINARY:
    case TK_AST_UNIT:
    case TK_AST_WAIT_GROUP:
    case TK_AST_END_TASK:
        hash_number(h, hash_of_token(node));
        break;
    case TK_AST_WAIT:
        hash_number(h, node->propagates_abort);
        break;
    case TK_AST_CONVERT:
        hash_number(h, node->decimals);
        break;
    case TK_AST_SORT:
        hash_name(h, node->symbol ? node->symbol->name : NULL,
                  node->symbol ? node->symbol->was : NULL);
        hash_number(h, node->is_descending);
        break;
    case TK_AST_DELAY:
        hash_number(h, node->counts_frames);
        break;
    case TK_AST_EXIT:
        hash_number(h, node->is_continue);
        hash_number(h, node->token == TK_TOKEN_NAME ? 0 : hash_of_token(node));
        break;
    default:
        break;
    }
}

static void hash_tree(tree_hasher *h, const tk_ast *node);

static void hash_child(tree_hasher *h, const tk_ast *child, uint32_t place) {
    if (child) {
        hash_number(h, place);
        hash_tree(h, child);
    }
}

static void hash_tree(tree_hasher *h, const tk_ast *node) {
    while (node->kind == TK_AST_CONVERT && !node->decimals) {
        node = node->operand;
    }
    tk_ast_kind kind = (tk_ast_kind)node->kind;
    if (!h->first_wait &&
        (kind == TK_AST_WAIT || kind == TK_AST_DELAY || kind == TK_AST_WAIT_GROUP)) {
        h->first_wait = node;
    }
    hash_number(h, node_letters[kind]);
    hash_details(h, node);
    /* An exit's first slot is its loop, a join's repeats its list, and a dim's second is a type. */
    bool skips_first = kind == TK_AST_EXIT || kind == TK_AST_JOIN || kind == TK_AST_CUTSCENE;
    hash_child(h, skips_first ? NULL : node->first_child, 1);
    if (kind != TK_AST_DIM) {
        hash_child(h, node->second_child, 2);
        hash_child(h, node->third_child, 3);
    }
    bool is_if = kind == TK_AST_CONDITIONAL && !node->subject;
    bool has_label = kind == TK_AST_ARM && node->label;
    TK_EACH_ITEM(item, has_label ? NULL : is_if ? node->body->list : node->list) {
        hash_child(h, item, 4);
    }
    hash_number(h, 0);
}

/* The overloads of a host's function have one shape. */
static uint32_t shape_of_callee(const tk_callee *callee) {
    const tk_ast *definition = callee->definition;
    if (!callee->import_kind) {
        return hash_of_oldest_name(definition->text, definition->was);
    }
    return tk_mix_hash(hash_of_name(definition->owner ? definition->owner->text : NULL),
                       hash_of_name(definition->text));
}

static uint32_t shape_of_action(const tk_ast *node) {
    uint32_t shape = tk_mix_hash(0, node_letters[node->kind]);
    switch (node->kind) {
    case TK_AST_WAIT:
    case TK_AST_START:
    case TK_AST_DEFER:
        return tk_mix_hash(shape, shape_of_action(node->operand));
    case TK_AST_CALL:
        return tk_mix_hash(shape, shape_of_callee(node->callee));
    case TK_AST_WAIT_GROUP:
    case TK_AST_END_TASK:
        return tk_mix_hash(shape, hash_of_token(node));
    case TK_AST_FOR:
        return tk_mix_hash(shape, hash_of_oldest_name(node->symbol->name, node->symbol->was));
    default:
        return shape;
    }
}

/* The part of a statement that gives it its shape. Where a result goes makes no difference. */
static const tk_ast *main_action_of(const tk_ast *node, const tk_ast *first_wait) {
    if (first_wait && tk_statement_kind_of(node) == TK_STATEMENT_SIMPLE) {
        return first_wait;
    }
    const tk_ast *value = node->kind == TK_AST_ASSIGN ? node->source
                          : node->kind == TK_AST_DIM  ? node->initializer
                                                      : NULL;
    value = value && value->kind == TK_AST_CONVERT ? value->operand : value;
    return value && (value->kind == TK_AST_CALL || value->kind == TK_AST_START) ? value : node;
}

tk_statement_kind tk_statement_kind_of(const tk_ast *node) {
    static const uint8_t kinds[TK_AST_BINDING + 1] = {[TK_AST_CONDITIONAL] =
                                                          TK_STATEMENT_CONDITIONAL,
                                                      [TK_AST_ARM] = TK_STATEMENT_ARM,
                                                      [TK_AST_LOOP] = TK_STATEMENT_LOOP,
                                                      [TK_AST_FOR] = TK_STATEMENT_FOR,
                                                      [TK_AST_FOR_EACH] = TK_STATEMENT_FOR_EACH,
                                                      [TK_AST_CUTSCENE] = TK_STATEMENT_CUTSCENE};
    return (tk_statement_kind)kinds[node->kind];
}

tk_statement_hashes tk_hash_statement(const tk_callee *const *callees, const tk_ast *node) {
    tree_hasher h = {.callees = callees};
    hash_tree(&h, node);
    h.hashes.shape = (uint16_t)shape_of_action(main_action_of(node, h.first_wait));
    return h.hashes;
}

uint32_t tk_hash_value(const tk_callee *const *callees, const tk_ast *node) {
    tree_hasher h = {.callees = callees};
    hash_tree(&h, node);
    return h.hashes.former;
}
