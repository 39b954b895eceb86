/* Lays a script out. The parser says how deep each line lies, and the tokens are then copied with
 * new blanks between them. Every token keeps its line, so the bytecode is the same. */
#include <stdlib.h>

#include <ticklet/script_tools.h>

#include "characters.h"
#include "parser.h"

#define FORMAT_INDENT 4

typedef struct formatter {
    tk_compilation *c;
    const char *text;
    const char *line_end; /* the file's first, which all lines get */
    tk_byte_buffer out;
    uint32_t copied;      /* the offset up to which the text has been dealt with */
    uint32_t owed_breaks; /* held back, so that the file does not end in empty lines */
    tk_lexer scratch;     /* for finding where a token ends */
} formatter;

static void put_formatted(formatter *f, const char *bytes, size_t size) {
    for (; f->owed_breaks > 0; f->owed_breaks--) {
        tk_append_bytes(f->c, &f->out, f->line_end, strlen(f->line_end));
    }
    tk_append_bytes(f->c, &f->out, bytes, size);
}

static void put_indent(formatter *f, uint32_t depth) {
    for (uint32_t i = 0; i < depth * FORMAT_INDENT; i++) {
        put_formatted(f, " ", 1);
    }
}

static uint32_t offset_after_blanks(const formatter *f, uint32_t at) {
    for (uint32_t size = 0; tk_is_blank(tk_decode_character(f->text + at, &size));) {
        at += size;
    }
    return at;
}

/* Copies from `start` to the end of its line, without the blanks there. */
static void put_rest_of_line(formatter *f, uint32_t start) {
    uint32_t end = f->copied = start + (uint32_t)strcspn(f->text + start, "\r\n");
    while (end > start && (f->text[end - 1] == ' ' || f->text[end - 1] == '\t')) {
        end--;
    }
    put_formatted(f, f->text + start, end - start);
}

/* A comment or a mark after code keeps its distance, so that a column of them stays in line. */
static void put_line_tail(formatter *f) {
    uint32_t start = offset_after_blanks(f, f->copied);
    if (!tk_is_line_break((uint8_t)f->text[start])) {
        put_formatted(f, " ", start == f->copied);
        start = f->copied;
    }
    put_rest_of_line(f, start);
}

/* Copies the comments and line breaks up to `next`, where a token begins a line at `depth`. A
 * comment that was indented by more than `inner_after` bytes belongs to the block above. */
static void put_comment_lines(formatter *f, uint32_t next, uint32_t depth, int64_t inner_after) {
    for (uint32_t start = 0; (start = offset_after_blanks(f, f->copied)) < next;) {
        if (tk_is_line_break((uint8_t)f->text[start])) {
            f->copied = start + (f->text[start] == '\r' && f->text[start + 1] == '\n' ? 2 : 1);
            f->owed_breaks++;
        } else {
            put_indent(f, depth + (start - f->copied > inner_after));
            put_rest_of_line(f, start);
        }
    }
}

static bool token_ends_value(const tk_token *token) {
    return tk_is_name(token) || token->kind < TK_TOKEN_LINE_END ||
           token->kind == TK_TOKEN_RIGHT_PAREN || token->kind == TK_TOKEN_RIGHT_BRACKET ||
           token->kind == TK_TOKEN_TRUE || token->kind == TK_TOKEN_FALSE ||
           token->kind == TK_TOKEN_NONE;
}

/* After a name, as in `Move -3`, only the writer's own spacing tells a sign from a subtraction. */
static bool token_is_sign(const formatter *f, const tk_token *token) {
    const char *at = f->text + token->at.offset;
    return (token->kind == TK_TOKEN_MINUS || token->kind == TK_TOKEN_PLUS) &&
           (!token_ends_value(token - 1) ||
            (tk_is_name(token - 1) && strchr(" \t", at[-1]) && !strchr(" \t", at[1])));
}

static bool needs_blank_before(const formatter *f, const tk_token *token) {
    const tk_token *before = token - 1;
    bool had_blank = token->at.offset > f->copied;
    if (before->kind == TK_TOKEN_LEFT_PAREN || before->kind == TK_TOKEN_LEFT_BRACKET ||
        before->kind == TK_TOKEN_DOT || token_is_sign(f, before)) {
        return false;
    }
    switch (token->kind) {
    case TK_TOKEN_COMMA:
    case TK_TOKEN_RIGHT_PAREN:
    case TK_TOKEN_RIGHT_BRACKET:
    case TK_TOKEN_ELLIPSIS:
        return false;
    case TK_TOKEN_DOT: /* straight after a quote, it would look like part of the string */
        return had_blank && before->kind == TK_TOKEN_STRING;
    case TK_TOKEN_COLON:
        return before->kind == TK_TOKEN_THEN ||
               (before->kind == TK_TOKEN_ELSE && before[-1].kind != TK_TOKEN_DOT);
    case TK_TOKEN_LEFT_PAREN: /* `Move (a + b) / 2, y` is not `Move(a + b)` */
        return had_blank || !(token_ends_value(before) || before->interned);
    default:
        return true;
    }
}

/* Copies a token, or a whole text, and returns the next token. */
static const tk_token *put_token(formatter *f, const tk_token *token) {
    if (token->kind == TK_TOKEN_COLON) {
        put_formatted(f, ": ", 2);
        put_rest_of_line(f, (uint32_t)token->value);
        while (token->kind != TK_TOKEN_LINE_END && token->at.offset <= f->copied) {
            token++;
        }
        return token;
    }
    f->scratch.at = token->at;
    f->scratch.tokens.size = 0;
    (void)tk_lex_token(&f->scratch, &(tk_token){.at = token->at});
    f->copied = f->scratch.at.offset;
    put_formatted(f, f->text + token->at.offset, f->copied - token->at.offset);
    return token + 1 + f->scratch.tokens.size / sizeof *token;
}

/* The first token of the line's speaker, or its end. A line's id is made from the speaker as it is
 * spelled, so that keeps its blanks. */
static const tk_token *first_of_speaker(const tk_token *line) {
    const tk_token *first = line;
    const tk_token *token = line;
    for (; token->kind != TK_TOKEN_COLON && token->kind != TK_TOKEN_LINE_END; token++) {
        bool is_member = token > line && token[-1].kind == TK_TOKEN_DOT;
        if ((token->kind == TK_TOKEN_THEN || token->kind == TK_TOKEN_ELSE) && !is_member) {
            first = token + 1;
        }
    }
    return token->kind == TK_TOKEN_COLON && !tk_begins_option(line) ? first : NULL;
}

static void put_statement(formatter *f, const tk_token *line, const tk_line_span *span) {
    const tk_token *speaker = first_of_speaker(line);
    uint32_t indent = 0;
    while (indent < line->at.offset &&
           !tk_is_line_break((uint8_t)f->text[line->at.offset - indent - 1])) {
        indent++;
    }
    put_comment_lines(f, line->at.offset, span->depth,
                      span->ends_block      ? -1
                      : span->divides_block ? (int64_t)indent
                                            : INT64_MAX);
    put_indent(f, span->depth);
    for (const tk_token *token = put_token(f, line); token->kind != TK_TOKEN_LINE_END;
         token = put_token(f, token)) {
        if (speaker && token > speaker && token->kind != TK_TOKEN_COLON) {
            put_formatted(f, f->text + f->copied, token->at.offset - f->copied);
        } else if (token->at.line > token[-1].at.line) {
            put_line_tail(f);
            put_comment_lines(f, token->at.offset, span->depth + 1, INT64_MAX);
            put_indent(f, span->depth + (token->kind != TK_TOKEN_RIGHT_BRACKET));
        } else {
            put_formatted(f, " ", needs_blank_before(f, token));
        }
    }
    put_line_tail(f);
}

static TK_NOT_INLINE char *format_parsed_source(tk_compilation *c, const tk_source *source) {
    const char *first_break = source->text + strcspn(source->text, "\r\n");
    formatter f = {.c = c, .text = source->text, .scratch = tk_new_lexer(c, source)};
    f.line_end = *first_break != '\r' ? "\n" : first_break[1] == '\n' ? "\r\n" : "\r";
    put_formatted(&f, "\xEF\xBB\xBF", source->has_bom ? 3 : 0);
    tk_lexer lexer = tk_new_lexer(c, source);
    const tk_line_span *spans = (const tk_line_span *)(const void *)c->index->lines.bytes;
    c->mutes_diagnostics = true;
    for (size_t i = 0; i < c->index->lines.size / sizeof *spans; i++) {
        const tk_token *line = tk_lex_line(&lexer);
        TK_ASSERT(line->at.offset == spans[i].start.offset);
        put_statement(&f, line, &spans[i]);
    }
    put_comment_lines(&f, (uint32_t)strlen(f.text), 0, INT64_MAX);
    f.owed_breaks = f.out.size > (source->has_bom ? 3U : 0U);
    put_formatted(&f, "", 1);
    char *text = malloc(f.out.size);
    c->ran_out_of_memory = !text;
    return text ? memcpy(text, f.out.bytes, f.out.size) : NULL;
}

static char *format_catching_abort(tk_compilation *c) {
    if (setjmp(c->abort_jump)) {
        return NULL;
    }
    return format_parsed_source(c, c->paths.newest->source);
}

/* The caller frees the arena. */
static char *parse_and_format(tk_compilation *c, const tk_compile_def *def, bool has_own_jump) {
    tk_source_index index = {.parses_one_file = true, .assumes_own_jump = has_own_jump};
    (void)tk_run_compiler(c, def, &index);
    char *text = c->error_count || c->ran_out_of_memory ? NULL : format_catching_abort(c);
    c->index = NULL;
    return text;
}

char *tk_source_format(const tk_compile_def *def) {
    if (!tk_has_something_to_read(def, "tk_source_format")) {
        return NULL;
    }
    tk_compilation c;
    char *text = parse_and_format(&c, def, false);
    if (!text && c.has_read_jump) {
        tk_compilation again;
        text = parse_and_format(&again, def, true);
        tk_arena_free(&again);
    }
    if (!text) {
        tk_deliver_diagnostics(&c);
    }
    tk_arena_free(&c);
    return text;
}

void tk_source_free(char *text) {
    free(text);
}
