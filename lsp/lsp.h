/* A server of the Language Server Protocol, apart from how its messages travel. */
#ifndef TICKLET_LSP_LSP_H
#define TICKLET_LSP_LSP_H

#include <ticklet/binding.h>

typedef struct json_t json_t; /* Jansson's */
typedef struct tk_lsp tk_lsp;

typedef struct tk_lsp_def {
    const tk_module *const *modules;
    size_t module_count;
    void (*send)(json_t *message, void *user); /* takes over the message */
    void *user;
    bool reads_no_files; /* it knows only the open documents */
} tk_lsp_def;

tk_lsp *tk_lsp_create(const tk_lsp_def *def);

/* Returns true if the client asked it to shut down. */
bool tk_lsp_destroy(tk_lsp *server);

/* Takes over the message. Returns false once the client has said `exit`. */
bool tk_lsp_handle(tk_lsp *server, json_t *message);

/* Answers bytes that were no message. */
void tk_lsp_reject(tk_lsp *server, const char *cause);

/* Compiles what has changed, and sends its errors. Call it when no message is waiting, so that a
 * burst of keys costs one compilation. */
void tk_lsp_publish(tk_lsp *server);

/* A built-in's documentation, in Markdown. Its names, such as "entity.X", have a space between
 * them, and one that ends in * stands for all that begin so. */
typedef struct tk_builtin_doc {
    const char *names, *text;
} tk_builtin_doc;

/* For the library's modules. The last has null names. */
extern const tk_builtin_doc tk_builtin_docs[];

/* `owner` is a type's name, or null. Returns null if there is no such built-in. */
const tk_builtin_doc *tk_find_builtin_doc(const char *owner, const char *name);

#endif
