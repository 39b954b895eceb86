/* Answers a request for completion with the names that can stand at the cursor. */
#include "server.h"

typedef struct completion_list {
    tk_lsp *server;
    json_t *items;
} completion_list;

static void add_completion(const lsp_candidate *item, void *user) {
    completion_list *list = user;
    (void)json_array_append_new(
        list->items,
        json_pack("{so si so so* so*}", "label", tk_json_text(item->name), "kind", item->kind,
                  "sortText",
                  tk_json_text(LSP_FORMAT(list->server, "%c%s", item->rank, item->name)), "detail",
                  item->detail ? tk_json_text(item->detail) : NULL, "documentation",
                  item->text && *item->text ? lsp_markdown(item->text) : NULL));
}

json_t *lsp_completion(const lsp_request *request) {
    completion_list list = {request->server, json_array()};
    lsp_visit_candidates(request, add_completion, &list);
    return list.items;
}
