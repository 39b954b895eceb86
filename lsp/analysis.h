/* What the compiler can tell an editor about a game. None of this needs JSON, so the playground
 * uses it too. */
#ifndef TICKLET_LSP_ANALYSIS_H
#define TICKLET_LSP_ANALYSIS_H

#include <stdlib.h>

#include "compiler/characters.h"
#include "compiler/parser.h"
#include "lsp.h"
#include "main_script.h"

/* A main script with its includes, compiled. */
typedef struct lsp_game {
    struct lsp_game *next;
    char *path;
    tk_compile_def def;
    tk_compilation c;
    tk_source_index index;
    bool is_compiled; /* and nothing that it read has changed */
    bool is_sorted;   /* its uses are in order of position, each once */
} lsp_game;

/* A file that is open in the editor, whose text counts in place of the disk's. */
typedef struct lsp_document {
    struct lsp_document *next;
    char *uri;
    char *path; /* for a document that is no file, its URI */
    bool is_file;
    char *text; /* ends in a zero, and begins with a BOM if the editor sent one */
    size_t size;
    long long version;
    uint32_t hash_of_includes;
    lsp_game *game;    /* null until it has been found */
    bool is_published; /* the editor has the errors of this version */
} lsp_document;

/* A text that one compilation reads in place of a file. */
typedef struct lsp_overlay {
    const struct lsp_overlay *next;
    const char *path;
    tk_byte_buffer text;
} lsp_overlay;

struct tk_lsp {
    tk_lsp_def def;
    lsp_document *documents;
    lsp_game *games;
    json_t *published; /* the diagnostics that the editor has, by URI */
    bool is_initialized, is_shut_down, has_changes;
    bool can_confirm_edits, can_watch_files, can_nest_symbols;
    char *old_name, *new_name; /* of the last rename that left no `was`; otherwise null */

    /* These last for one message. */
    tk_compilation scratch; /* an arena, and what a lexer needs */
    lsp_game trial;         /* a game with overlays */
    int error_code;         /* nonzero if the request has failed */
    const char *error;
};

/* A request about a document, whose game is compiled. */
typedef struct lsp_request {
    tk_lsp *server;
    const json_t *params;
    lsp_document *document;
    lsp_game *game;
    const tk_source *source; /* the document, in the game */
    uint32_t offset;         /* of the request's position, in the source */
} lsp_request;

#define LSP_FORMAT(server, ...) tk_arena_format(&(server)->scratch, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here */
#define LSP_EACH(type, item, buffer)                                                               \
    for (type *item = (type *)(void *)(buffer).bytes;                                              \
         item && (const uint8_t *)item < (buffer).bytes + (buffer).size; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Runs one piece of work with a fresh scratch arena. False if memory ran out. */
bool lsp_with_scratch(tk_lsp *server, void (*work)(void *data), void *data);

/* Words. */
uint32_t lsp_line_start(const char *text, uint32_t offset);
uint32_t lsp_word_size(const char *text); /* in bytes; zero if no name begins here */

/* Games. */
lsp_document *lsp_document_at(const tk_lsp *server, const char *path);
const char *lsp_full_path(tk_lsp *server, const char *path); /* lasts for the message */
lsp_game *lsp_game_of(tk_lsp *server, lsp_document *document);
void lsp_compile_games(tk_lsp *server);
void lsp_note_edit(tk_lsp *server, const char *path);
void lsp_forget_games(tk_lsp *server);
lsp_game *lsp_compile_trial(const lsp_request *request, const lsp_overlay *overlays);
const tk_source *lsp_source_in(tk_lsp *server, const lsp_game *game, const char *path);

/* What the index holds. Each returns null if there is none. */
tk_byte_buffer lsp_uses(lsp_game *game);
const tk_name_use *lsp_use_at(lsp_game *game, const tk_source *source, uint32_t offset);
const tk_name_use *lsp_declaration_of(lsp_game *game, const tk_name_use *use);
bool lsp_names_the_same(const tk_name_use *a, const tk_name_use *b);

/* The last line that starts at or before the offset, and the one after a line in its file. */
const tk_line_span *lsp_line_at(const lsp_game *game, const tk_source *source, uint32_t offset);
const tk_line_span *lsp_next_line(const lsp_game *game, const tk_line_span *line);

/* Descriptions. */
typedef struct lsp_word_doc {
    const char *owner; /* "array", "map", or null */
    const char *name, *signature, *text;
} lsp_word_doc;
extern const lsp_word_doc lsp_word_docs[]; /* of the language's own; the last has a null name */

/* What the language itself gives this name, or null. */
const lsp_word_doc *lsp_word_doc_of(const tk_type *owner, const char *name, size_t size);
const char *lsp_signature_of(tk_lsp *server, const tk_callee *callee);
const char *lsp_describe_symbol(tk_lsp *server, const tk_symbol *symbol);
const char *lsp_symbol_doc(tk_lsp *server, const tk_symbol *symbol); /* may be empty */
const char *lsp_builtin_text(const char *owner, const char *name);   /* may be empty */

/* The comment lines just above the position's line, or else the comment at its end. */
const char *lsp_comment_at(tk_lsp *server, tk_position at);

/* What is being typed: the statement's tokens, up to a name that stands for the word at the cursor.
 * `word` is null in a comment, a string or spoken text. */
typedef struct lsp_typing {
    const tk_token *first, *word;
    uint32_t base; /* the offset in the source that the tokens count from */
    bool is_in_fill;
} lsp_typing;
lsp_typing lsp_typing_at(const lsp_request *request);

/* A name that can stand at the cursor. `kind` has the protocol's numbers. Lower ranks come first.
 * `detail` and `text`, which is Markdown, may be null. */
typedef struct lsp_candidate {
    const char *name, *detail, *text;
    int kind;
    char rank;
} lsp_candidate;
typedef void lsp_candidate_visitor(const lsp_candidate *candidate, void *user);
void lsp_visit_candidates(const lsp_request *request, lsp_candidate_visitor *visit, void *user);

#endif
