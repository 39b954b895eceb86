/* Records names and lines in a compilation's index. */
#include "source_index.h"

bool tk_is_written_name(const tk_ast *name) {
    const tk_source *source = name->at.source;
    return source && source->text && !source->module && name->interned && name->text &&
           strncmp(source->text + name->at.offset, name->text, name->interned->length) == 0;
}

void tk_add_name_use(tk_compilation *c, const tk_ast *name, tk_name_use use) {
    if (tk_is_written_name(name)) {
        use.at = name->at;
        use.name = name->interned;
        tk_append_bytes(c, &c->index->uses, &use, sizeof use);
    }
}

void tk_note_line(const tk_lexer *lexer, uint32_t depth, bool belongs_to_block) {
    const tk_token *first = (const tk_token *)(const void *)lexer->tokens.bytes;
    const tk_token *last = first + lexer->tokens.size / sizeof *first - 1;
    if (first == last || lexer->at.source->module) {
        return;
    }
    bool divides = first->kind == TK_TOKEN_ELSE || first->kind == TK_TOKEN_ELSEIF ||
                   first->kind == TK_TOKEN_CASE || first->kind == TK_TOKEN_NAME;
    tk_line_span line = {first->at, last->at, depth, belongs_to_block && !divides,
                         belongs_to_block && divides};
    tk_append_bytes(lexer->c, &lexer->c->index->lines, &line, sizeof line);
}
