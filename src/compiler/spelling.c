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
 * ignoring case. Only the last three rows of its table are kept. */
void tk_consider_spelling(tk_suggestion *suggestion, const char *candidate) {
    const char *misspelled = suggestion->misspelled;
    size_t width = least_of(strlen(misspelled), TK_MAX_NAME);
    size_t height = strlen(candidate);
    size_t rows[3][TK_MAX_NAME + 1];
    if (height >= width + suggestion->distance || width >= height + suggestion->distance) {
        return;
    }
    for (size_t y = 0; y <= height; y++) {
        size_t *row = rows[y % 3];
        const size_t *above = rows[(y + 2) % 3];
        for (size_t x = 0; x <= width; x++) {
            if (x == 0 || y == 0) {
                row[x] = x + y;
                continue;
            }
            char ours = tk_ascii_lower(misspelled[x - 1]);
            char theirs = tk_ascii_lower(candidate[y - 1]);
            row[x] = least_of(least_of(row[x - 1], above[x]) + 1, above[x - 1] + (ours != theirs));
            if (x > 1 && y > 1 && ours == tk_ascii_lower(candidate[y - 2]) &&
                theirs == tk_ascii_lower(misspelled[x - 2])) {
                row[x] = least_of(row[x], rows[(y + 1) % 3][x - 2] + 1);
            }
        }
    }
    if (rows[height % 3][width] < suggestion->distance) {
        suggestion->distance = rows[height % 3][width];
        suggestion->best = candidate;
    }
}

const char *tk_suggested_fix(tk_compilation *c, const tk_suggestion *suggestion,
                             const char *otherwise) {
    return suggestion->best ? tk_arena_format(c, "did you mean '%s'?", suggestion->best)
                            : otherwise;
}
