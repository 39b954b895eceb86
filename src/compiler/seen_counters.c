/* What a story has seen is kept in hidden globals, so snapshots, saves and the hash need nothing of
 * their own for it. This makes those globals, with the names by which a patch finds them again;
 * docs/bytecode.md lists the names. */
#include "characters.h"
#include "checker.h"
#include "core/base/crc32.h"
#include "vm/symbol_format.h"

static tk_ast *new_name(tk_checker *k, const char *text, tk_ast *next) {
    tk_ast *name = tk_new_node(k->c, TK_AST_NAME, (tk_position){0});
    name->text = text;
    name->next = next;
    return name;
}

static tk_symbol *new_hidden_global(tk_checker *k, tk_position at, const char *name, tk_ast *was) {
    tk_ast *dim = *k->hidden_globals_end = tk_new_node(k->c, TK_AST_DIM, at);
    k->hidden_globals_end = &dim->next;
    dim->text = name;
    dim->was = was;
    dim->symbol = tk_new_symbol(k, TK_SYMBOL_GLOBAL, dim, k->basic[TK_TY_LONG]);
    tk_place_global(k, dim);
    return dim->symbol;
}

tk_symbol *tk_visit_counter(tk_checker *k, tk_callee *routine) {
    const tk_ast *definition = routine->definition;
    if (!routine->visits) {
        tk_ast *was = NULL;
        tk_ast **end = &was;
        TK_EACH_ITEM(old, definition->was) {
            *end = new_name(k, tk_arena_format(k->c, TK_VISITS_PREFIX "%s", old->text), NULL);
            end = &(*end)->next;
        }
        routine->visits = new_hidden_global(
            k, definition->at, tk_arena_format(k->c, TK_VISITS_PREFIX "%s", definition->text), was);
    }
    return routine->visits;
}

bool tk_check_visits(tk_checker *k, tk_ast *node) {
    const tk_ast *name = node->kind == TK_AST_APPLY ? node->applied : node;
    if (name->kind != TK_AST_NAME || name->interned->symbol || name->interned->built_in ||
        name->interned != tk_intern_name(k->c, "Visits")) {
        return false;
    }
    const tk_ast *argument = node->kind == TK_AST_APPLY ? node->list : NULL;
    bool is_name = argument && !argument->next && argument->kind == TK_AST_NAME;
    const tk_symbol *symbol = is_name ? tk_look_up(k, argument) : NULL;
    if (symbol && symbol->callee && !symbol->callee->import_kind) {
        tk_replace_node(node, tk_new_variable(k, node->at, tk_visit_counter(k, symbol->callee)));
        tk_wrap_node(k, node, TK_AST_CONVERT, node->type); /* so that it cannot be assigned to */
        return true;
    }
    if (symbol || !is_name) {
        tk_error(k->c, node->at, TK_D_VISITS);
    }
    tk_make_error(k, node);
    return true;
}

/* The line of source on which a statement begins, without its blanks, comment or mark. */
static const char *essence_of_statement(tk_compilation *c, const tk_ast *node) {
    const char *source = node->at.source->text;
    const char *at = source + node->at.offset;
    tk_byte_buffer text = {0};
    while (at > source && at[-1] != '\n' && at[-1] != '\r') {
        at--;
    }
    for (bool quoted = false; !strchr(quoted ? "\r\n" : "'#\r\n", *at);) {
        uint32_t size = 0;
        bool is_blank = tk_is_blank(tk_decode_character(at, &size));
        quoted ^= *at == '"';
        for (; size > 0; size--) {
            tk_append_uint(c, &text, (uint8_t)tk_ascii_lower(*at++), !is_blank);
        }
    }
    return tk_arena_copy_text(c, (const char *)text.bytes, text.size);
}

/* What a block is known by: its first few lines or, if it has none, its first few statements. */
typedef struct block_sample {
    const tk_line_info *first_line;
    const char *hashes; /* eight hex digits for each */
    uint32_t count;
} block_sample;

static void add_to_sample(tk_compilation *c, block_sample *sample, const char *text) {
    uint32_t hash = tk_crc32(0, (const uint8_t *)text, strlen(text));
    sample->hashes = tk_arena_format(c, "%s%08x", sample->hashes, (unsigned)hash);
    sample->count++;
}

/* By the text and not the id, so that tagging a line changes nothing. */
static void sample_lines(tk_compilation *c, block_sample *sample, const tk_ast *node) {
    for (; node && sample->count < TK_SEEN_SAMPLES; node = node->next) {
        if (node->kind == TK_AST_LINE) {
            sample->first_line = sample->first_line ? sample->first_line : node->spoken->line;
            add_to_sample(c, sample, node->spoken->line->source);
        } else {
            sample_lines(c, sample, node->body);
        }
    }
}

static block_sample sample_block(tk_compilation *c, const tk_ast *body) {
    block_sample sample = {.hashes = ""};
    sample_lines(c, &sample, body);
    for (; body && !sample.first_line && sample.count < TK_SEEN_SAMPLES; body = body->next) {
        add_to_sample(c, &sample, essence_of_statement(c, body));
    }
    return sample;
}

static const char *start_of_text(tk_compilation *c, const char *text) {
    size_t length = strlen(text);
    while (length > TK_SEEN_TEXT || ((uint8_t)text[length] & 0xC0) == 0x80) {
        length = length > TK_SEEN_TEXT ? TK_SEEN_TEXT : length - 1;
    }
    return tk_arena_copy_text(c, text, length);
}

tk_symbol *tk_new_seen_counter(tk_checker *k, const tk_ast *node) {
    tk_compilation *c = k->c;
    const tk_ast *routine = k->routine->definition;
    bool is_option = node->kind == TK_AST_OPTION;
    block_sample sample = sample_block(c, node->body);
    if (is_option && !sample.first_line) {
        sample.hashes = ""; /* many options do the same, such as `exit` */
    }
    const tk_line_info *line = is_option ? node->label->line : sample.first_line;
    const char *text = line ? line->source : node->body ? essence_of_statement(c, node->body) : "";
    const char *id = line ? line->id : tk_make_line_id(c, routine, "", text);
    const char *place = routine->text;
    TK_EACH_ITEM(was, routine->was) {
        place = was->text;
    }
    if (node->mark) {
        id = node->mark->text;
    }
    const char *name =
        tk_arena_format(c, " %s %s%s",
                        is_option                   ? "option"
                        : node->kind == TK_AST_ONCE ? "once"
                                                    : "vary",
                        (is_option ? line->is_tagged : node->mark != NULL) ? "#" : "", id);
    tk_ast *rest = new_name(k, start_of_text(c, text), new_name(k, sample.hashes, NULL));
    tk_symbol *symbol = new_hidden_global(k, node->at, name, new_name(k, place, rest));
    symbol->name = " seen"; /* a statement's hash does not depend on which counter it has */
    symbol->was = NULL;
    return symbol;
}

static void count_visits_of(tk_checker *k, tk_ast *routine) {
    tk_ast *count = tk_new_node(k->c, TK_AST_ASSIGN, routine->at);
    count->target = tk_new_variable(k, routine->at, routine->callee->visits);
    count->source = tk_new_operation(k, TK_TOKEN_PLUS, count->target, tk_new_long(k, count->at, 1));
    count->next = routine->body;
    routine->body = count;
}

void tk_finish_seen_counters(tk_checker *k, tk_ast *declarations) {
    tk_ast *last = NULL;
    TK_EACH_ITEM(node, declarations) {
        if (node->kind == TK_AST_ROUTINE && node->callee->visits) {
            count_visits_of(k, node);
        }
        last = node;
    }
    if (last) {
        last->next = k->hidden_globals;
    }
}
