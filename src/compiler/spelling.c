/* "Did you mean ...?": picks the candidate with the least edit distance from a misspelled name. */
#include "compilation.h"

/* A candidate may differ in about a third of the name's letters. */
tk_suggestion tk_new_suggestion(const char *misspelled) {
    size_t length = strlen(misspelled);
    return (tk_suggestion){.misspelled = misspelled,
                           .distance = length < 2 ? 0 : (length + 1) / 3 + 1};
}

static size_t least_of(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The edit distance counts insertions, deletions, substitutions and swaps of adjacent letters,
 * ignoring case. Only the last three rows of its table are kept. Returns `limit` as soon as a row
 * shows that the distance cannot be less. */
static size_t edit_distance(const char *a, size_t width, const char *b, size_t height,
                            size_t limit) {
    size_t rows[3][TK_MAX_NAME + 1];
    for (size_t x = 0; x <= width; x++) {
        rows[0][x] = x;
    }
    for (size_t y = 1; y <= height; y++) {
        size_t *row = rows[y % 3];
        const size_t *above = rows[(y + 2) % 3];
        char theirs = tk_ascii_lower(b[y - 1]);
        size_t least = row[0] = y;
        for (size_t x = 1; x <= width; x++) {
            char ours = tk_ascii_lower(a[x - 1]);
            row[x] = least_of(least_of(row[x - 1], above[x]) + 1, above[x - 1] + (ours != theirs));
            if (x > 1 && y > 1 && ours == tk_ascii_lower(b[y - 2]) &&
                theirs == tk_ascii_lower(a[x - 2])) {
                row[x] = least_of(row[x], rows[(y + 1) % 3][x - 2] + 1);
            }
            least = least_of(least, row[x]);
        }
        if (least >= limit) {
            return limit;
        }
    }
    return rows[height % 3][width];
}

/* Letters that both names begin or end with add nothing to the distance. */
void tk_consider_spelling(tk_suggestion *suggestion, const char *candidate) {
    const char *a = suggestion->misspelled;
    const char *b = candidate;
    size_t width = least_of(strlen(a), TK_MAX_NAME);
    size_t height = strlen(b);
    if (height >= width + suggestion->distance || width >= height + suggestion->distance) {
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
    size_t distance = edit_distance(a, width, b, height, suggestion->distance);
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
