/* What the files that speak the protocol share. */
#ifndef TICKLET_LSP_SERVER_H
#define TICKLET_LSP_SERVER_H

#include "analysis.h"
#include "protocol/framing.h"

enum { LSP_INVALID_PARAMS = -32602, LSP_REQUEST_FAILED = -32803 };

/* Makes the request's answer an error. Returns null. */
json_t *lsp_fail(tk_lsp *server, int code, const char *message);

/* Takes over the parameters. */
void lsp_notify(tk_lsp *server, const char *method, json_t *params);

/* Follows keys with dots between them. Returns null if any is missing. */
json_t *lsp_get(const json_t *object, const char *keys);

/* Documents. */
lsp_document *lsp_document_named(tk_lsp *server, const json_t *params);
void lsp_open_document(tk_lsp *server, const json_t *params);
void lsp_change_document(tk_lsp *server, const json_t *params);
void lsp_close_document(tk_lsp *server, const json_t *params);
void lsp_free_document(lsp_document *document);

/* Paths and URIs. A result lasts for the message, but lsp_path_of_uri's is from malloc, and is null
 * for a URI that is not a file's. */
char *lsp_path_of_uri(const char *uri);
const char *lsp_uri_of(tk_lsp *server, const char *path);

/* Positions. The protocol counts lines from 0, and columns in UTF-16 units. */
size_t lsp_offset_in(const lsp_document *document, const json_t *position);
uint32_t lsp_source_offset(const lsp_request *request, const json_t *position);
uint32_t lsp_utf16_length(const char *text, size_t size);
json_t *lsp_span(tk_lsp *server, tk_position start, tk_position end);
json_t *lsp_range(tk_lsp *server, tk_position at, uint32_t size); /* within one line */
json_t *lsp_location(tk_lsp *server, tk_position at, uint32_t size);
json_t *lsp_edit(tk_lsp *server, tk_position at, uint32_t size, const char *text);

json_t *lsp_markdown(const char *text);

json_t *lsp_diagnostic(tk_lsp *server, const tk_pending_diagnostic *diagnostic);
void lsp_publish_diagnostics(tk_lsp *server);

/* The edit that adds `was old_name` to a declaration, or null if saves do not hold such a thing. */
json_t *lsp_was_edit(tk_lsp *server, const tk_name_use *declaration, const char *old_name);

/* The requests. A null result is JSON's null. */
json_t *lsp_code_actions(const lsp_request *request);
json_t *lsp_completion(const lsp_request *request);
json_t *lsp_definition(const lsp_request *request);
json_t *lsp_formatting(const lsp_request *request);
json_t *lsp_hover(const lsp_request *request);
json_t *lsp_outline(const lsp_request *request);
json_t *lsp_prepare_rename(const lsp_request *request);
json_t *lsp_references(const lsp_request *request);
json_t *lsp_rename(const lsp_request *request);
json_t *lsp_signature_help(const lsp_request *request);
json_t *lsp_workspace_symbols(tk_lsp *server, const json_t *params);

#endif
