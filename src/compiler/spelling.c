/* "Did you mean ...?": picks the candidate with the least edit distance from a misspelled name. */
#include "compilation.h"
#include "vm/edit_distance.h"

/* A candidate may differ in about a third of the name's letters. */
tk_suggestion tk_new_suggestion(const char *misspelled) {
    size_t length = strlen(misspelled);
    return (tk_suggestion){.misspelled = misspelled,
                           .distance = length < 2 ? 0 : (length + 1) / 3 + 1};
}

/* Letters that both names begin or end with add nothing to the distance. */
void tk_consider_spelling(tk_suggestion *suggestion, const char *candidate) {
    const char *a = suggestion->misspelled;
    const char *b = candidate;
    size_t width = strlen(a) < TK_MAX_NAME ? strlen(a) : TK_MAX_NAME;
    size_t height = strlen(b);
    if (height > TK_LONGEST_COMPARED || height >= width + suggestion->distance ||
        width >= height + suggestion->distance) {
        return;
    }
    for (; width && height && tk_ascii_lower(*a) == tk_ascii_lower(*b); a++, b++) {
        width--;
        height--;
    }
    while (width && height && tk_ascii_lower(a[width - 1]) == tk_ascii_lower(b[height - 1])) {
        width--;
        height--;
    }
    size_t distance = tk_edit_distance(a, width, b, height, suggestion->distance);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}

const char *tk_suggested_fix(tk_compilation *c, const tk_suggestion *suggestion,
                             const char *otherwise) {
    return suggestion->best ? tk_arena_format(c, "did you mean '%s'?", suggestion->best)
                            : otherwise;
}
