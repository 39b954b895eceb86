/* Writes a game's bindings as a script of `declare` lines. */
#include <errno.h>
#include <stdio.h>

#include <ticklet/script_tools.h>

#include "ast.h"
#include "port/files.h"

static const char declarations_heading[] = "' The game's bindings. tk_declarations_write writes";

static const char *keywords_of_binding(const tk_ast *node) {
    switch (node->binding_kind) {
    case TK_PRIVATE_BINDING_TYPE:
        return "type";
    case TK_PRIVATE_BINDING_CONSTANT:
        return "const";
    case TK_PRIVATE_BINDING_OBJECT:
        return "object";
    case TK_PRIVATE_BINDING_PROPERTY:
        return node->is_writable ? "property" : "readonly property";
    case TK_PRIVATE_BINDING_FUNCTION:
        return node->declared_type ? "function" : "sub";
    default:
        return node->declared_type ? "function wait" : "sub wait";
    }
}

/* Six decimals tell every fixed from its neighbours. */
static const char *value_of_bound_constant(tk_compilation *c, const tk_ast *node, int32_t value) {
    const tk_interned *type = node->declared_type ? node->declared_type->interned : NULL;
    int64_t size = value < 0 ? -(int64_t)value : value;
    if (type == tk_intern_name(c, "fixed")) {
        return tk_arena_format(c, " = %s%ld.%06ld", value < 0 ? "-" : "", (long)(size >> 16),
                               (long)(((size & 0xFFFF) * 1000000 + 0x8000) >> 16));
    }
    if (type == tk_intern_name(c, "bool")) {
        return value ? " = true" : " = false";
    }
    return tk_arena_format(c, " = %ld", (long)value);
}

static void append_declaration_text(tk_compilation *c, tk_byte_buffer *out, const char *text) {
    tk_append_bytes(c, out, text, strlen(text));
}

static void append_declarations(tk_compilation *c, tk_byte_buffer *out, size_t module) {
    append_declaration_text(c, out, "\n");
    for (size_t i = 0; i < c->def->modules[module]->count; i++) {
        const tk_binding *binding = &c->def->modules[module]->bindings[i];
        const tk_ast *node = tk_parse_binding(c, binding, module + 1);
        append_declaration_text(c, out,
                                tk_arena_format(c, "declare %s ", keywords_of_binding(node)));
        append_declaration_text(c, out, node->declaration);
        if (binding->kind == TK_PRIVATE_BINDING_CONSTANT) {
            append_declaration_text(c, out, value_of_bound_constant(c, node, binding->value));
        }
        append_declaration_text(c, out, "\n");
    }
}

/* Returns how many bytes of the file agree with `text`, or SIZE_MAX if the two are the same. A
 * carriage return, which a checkout may add, does not count. */
static size_t bytes_in_common(FILE *file, tk_byte_buffer text) {
    size_t same = 0;
    for (int byte = 0; (byte = getc(file)) != EOF;) {
        if (same < text.size && byte == text.bytes[same]) {
            same++;
        } else if (byte != '\r') {
            return same;
        }
    }
    return same == text.size ? SIZE_MAX : same;
}

static bool save_declarations(const char *path, tk_byte_buffer text) {
    FILE *file = tk_port_open(path, "rb");
    if (file) {
        size_t same = bytes_in_common(file, text);
        bool is_empty = ftell(file) == 0;
        (void)fclose(file);
        if (same == SIZE_MAX) {
            return true;
        }
        if (same < sizeof declarations_heading - 1 && !is_empty) {
            (void)fprintf(stderr, "%s: error: it was written by hand; remove it first\n", path);
            return false;
        }
    }
    file = tk_port_open(path, "wb");
    bool is_written = file && fwrite(text.bytes, 1, text.size, file) == text.size;
    if (!file || fclose(file) != 0 || !is_written) {
        (void)fprintf(stderr, "%s: error: cannot write it: %s\n", path, strerror(errno));
        return false;
    }
    return true;
}

static TK_NOT_INLINE bool declare_modules_in_file(tk_compilation *c) {
    tk_byte_buffer text = {0};
    tk_intern_keywords(c);
    append_declaration_text(c, &text, declarations_heading);
    append_declaration_text(c, &text, " this file, so do not edit it.\n");
    for (size_t module = 0; c->def->modules && module < c->def->module_count; module++) {
        if (c->def->modules[module] && c->def->modules[module]->count) {
            append_declarations(c, &text, module);
        }
    }
    return c->error_count == 0 && save_declarations(c->def->path, text);
}

static bool declare_catching_abort(tk_compilation *c) {
    if (setjmp(c->abort_jump)) {
        return false;
    }
    return declare_modules_in_file(c);
}

bool tk_declarations_write(const char *path, const tk_module *const *modules, size_t module_count) {
    if (!path) {
        (void)fputs("tk_declarations_write: there is no path\n", stderr);
        return false;
    }
    tk_compile_def def = {.path = path, .modules = modules, .module_count = module_count};
    tk_compilation c = {.def = &def, .whole_program = {.path = path, .order = UINT32_MAX}};
    bool is_written = declare_catching_abort(&c);
    tk_deliver_diagnostics(&c);
    tk_arena_free(&c);
    return is_written;
}
