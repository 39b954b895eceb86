/* The edit distance, from a table of which only the last three rows are kept. */
#include "edit_distance.h"

#include "bytecode_reader.h"

static uint8_t lesser_count(int a, int b) {
    return (uint8_t)(a < b ? a : b);
}

size_t tk_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                        size_t limit) {
    TK_ASSERT(a_length <= TK_LONGEST_COMPARED && b_length <= TK_LONGEST_COMPARED);
    uint8_t rows[3][TK_LONGEST_COMPARED + 1];
    for (size_t x = 0; x <= a_length; x++) {
        rows[0][x] = (uint8_t)x;
    }
    for (size_t y = 1; y <= b_length; y++) {
        uint8_t *row = rows[y % 3];
        const uint8_t *above = rows[(y + 2) % 3];
        char theirs = tk_ascii_lower(b[y - 1]);
        uint8_t least = row[0] = (uint8_t)y;
        for (size_t x = 1; x <= a_length; x++) {
            char ours = tk_ascii_lower(a[x - 1]);
            row[x] = lesser_count(lesser_count(row[x - 1], above[x]) + 1,
                                  above[x - 1] + (ours != theirs));
            if (x > 1 && y > 1 && ours == tk_ascii_lower(b[y - 2]) &&
                theirs == tk_ascii_lower(a[x - 2])) {
                row[x] = lesser_count(row[x], rows[(y + 1) % 3][x - 2] + 1);
            }
            least = lesser_count(least, row[x]);
        }
        if (least >= limit) {
            return limit;
        }
    }
    return rows[b_length % 3][a_length];
}
