/* Collects errors and warnings, sorts them, and formats each with its source line and a caret. */
#include <stdio.h>

#include "source_index.h"

/* Of a long line, this many bytes on each side of the caret are shown. */
#define EXCERPT_RADIUS 100
#define EXCERPT_SIZE (2 * EXCERPT_RADIUS + 16)

void tk_abort_compilation(tk_compilation *c) {
    longjmp(c->abort_jump, 1);
}

/* True if the line has a syntax error already, or this very position has any error. A further
 * message would most likely be a consequence of the first. */
static bool is_cascading_error(const tk_compilation *c, tk_position at) {
    for (uint32_t i = 0; i < c->diagnostic_count; i++) {
        const tk_pending_diagnostic *old = &c->diagnostics[i];
        if (old->at.source == at.source && old->at.line == at.line && !old->is_warning &&
            (old->is_syntax || old->at.offset == at.offset)) {
            return true;
        }
    }
    return false;
}

bool tk_would_report(const tk_compilation *c, tk_position at) {
    bool is_moot =
        c->error_count > TK_MAX_ERRORS || (c->index && c->index->lacks_file && !c->is_parsing);
    return !c->mutes_diagnostics && !is_moot && !is_cascading_error(c, at);
}

static void add_diagnostic(tk_compilation *c, tk_pending_diagnostic diagnostic, const char *format,
                           va_list *arguments) {
    bool over_limit =
        diagnostic.is_warning && c->diagnostic_count - c->error_count == TK_MAX_ERRORS;
    if (over_limit || !tk_would_report(c, diagnostic.at)) {
        return;
    }
    diagnostic.text = tk_arena_format_list(c, format, arguments);
    diagnostic.is_syntax = c->is_parsing;
    TK_ASSERT(c->diagnostic_count < sizeof c->diagnostics / sizeof *c->diagnostics);
    c->diagnostics[c->diagnostic_count++] = diagnostic;
    c->error_count += !diagnostic.is_warning;
}

void tk_error(tk_compilation *c, tk_position at, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(c, (tk_pending_diagnostic){.at = at, .code = code}, format, &arguments);
    va_end(arguments);
    if (c->error_count == TK_MAX_ERRORS && at.source != &c->whole_program) {
        tk_error(c, (tk_position){.source = &c->whole_program}, TK_D_GIVING_UP, TK_MAX_ERRORS);
        if (!c->index) {
            tk_abort_compilation(c);
        }
    }
}

void tk_warning(tk_compilation *c, tk_position at, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(c, (tk_pending_diagnostic){.at = at, .code = code, .is_warning = true}, format,
                   &arguments);
    va_end(arguments);
}

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static bool ends_source_line(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

/* Copies the source line to `line`, and writes a caret under the position to `caret`. The caret's
 * line keeps the source's tabs, so that it lines up at any tab width. */
static void quote_source_line(tk_position at, char *line, char *caret) {
    const char *text = at.source->text;
    size_t first = at.offset;
    size_t last = at.offset;
    while (first > 0 && !ends_source_line(text[first - 1]) && at.offset - first < EXCERPT_RADIUS) {
        first--;
    }
    while (first < at.offset && continues_character(text[first])) {
        first++;
    }
    while (!ends_source_line(text[last]) &&
           last - at.offset < EXCERPT_RADIUS + (continues_character(text[last]) ? 3U : 0U)) {
        last++;
    }
    for (size_t i = first; i < last; i++) {
        bool is_control = ((uint8_t)text[i] < ' ' && text[i] != '\t') || text[i] == 0x7F;
        *line++ = (char)(is_control ? '?' : text[i]);
        if (i < at.offset && !continues_character(text[i])) {
            *caret++ = text[i] == '\t' ? '\t' : ' ';
        }
    }
    *caret = '^';
}

static void deliver_diagnostic(const tk_compilation *c, tk_position at, bool is_warning,
                               const char *code, const char *message, const char *fix) {
    char location[32] = "";
    char quote[2 * EXCERPT_SIZE + 16] = "";
    char text[8192];
    if (at.line) {
        char line[EXCERPT_SIZE] = "";
        char caret[EXCERPT_SIZE] = "";
        quote_source_line(at, line, caret);
        (void)snprintf(location, sizeof location, ":%u:%u", (unsigned)at.line, (unsigned)at.column);
        (void)snprintf(quote, sizeof quote, "%s\n%s\n", line, caret);
    }
    (void)snprintf(text, sizeof text, "%.2000s%s: %s: %.2500s [%s]\n%s%s%.2500s%s", at.source->path,
                   location, is_warning ? "warning" : "error", message, code, quote,
                   *fix ? "  fix: " : "", fix, *fix ? "\n" : "");
    tk_diagnostic diagnostic = {is_warning, code, at.source->path, at.line, at.column, message,
                                fix,        text};
    if (c->def->on_diagnostic) {
        c->def->on_diagnostic(&diagnostic, c->def->user);
    } else {
        (void)fputs(text, stderr);
    }
}

static bool comes_earlier(tk_position a, tk_position b) {
    return a.source->order != b.source->order ? a.source->order < b.source->order
                                              : a.offset < b.offset;
}

/* Formats on the stack, because the arena is full. */
static void deliver_out_of_memory(const tk_compilation *c, const char *code, const char *format,
                                  ...) {
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    tk_format_list(text, sizeof text, format, &arguments);
    va_end(arguments);
    char *fix = strchr(text, '\n');
    *fix++ = '\0';
    deliver_diagnostic(c, (tk_position){.source = &c->whole_program}, false, code, text, fix);
}

void tk_deliver_diagnostics(tk_compilation *c) {
    tk_pending_diagnostic *all = c->diagnostics;
    for (uint32_t i = 1; i < c->diagnostic_count; i++) {
        for (uint32_t k = i; k > 0 && comes_earlier(all[k].at, all[k - 1].at); k--) {
            tk_pending_diagnostic earlier = all[k];
            all[k] = all[k - 1];
            all[k - 1] = earlier;
        }
    }
    for (uint32_t i = 0; i < c->diagnostic_count; i++) {
        char *fix = strrchr(all[i].text, '\n');
        if (fix) {
            *fix++ = '\0';
        }
        deliver_diagnostic(c, all[i].at, all[i].is_warning, all[i].code, all[i].text,
                           fix ? fix : "");
    }
    if (c->ran_out_of_memory) {
        deliver_out_of_memory(c, TK_D_TOO_BIG, "the compiler ran out of memory");
    }
}
