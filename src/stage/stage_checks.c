/* Checks of the spots, texts and facings that the stage's calls are given. */
#include "core/base/c_string.h"
#include "stage_state.h"

bool tk_require_spot(const tk_world *world, tk_spot spot, const char *call) {
    bool valid = spot.x >= -TK_MAX_SPOT && spot.x <= TK_MAX_SPOT && spot.y >= -TK_MAX_SPOT &&
                 spot.y <= TK_MAX_SPOT;
    if (!valid) {
        tk_refuse(world, TK_E_SPOT, call, (int)spot.x, (int)spot.y, TK_MAX_SPOT, TK_MAX_SPOT);
    }
    return valid;
}

size_t tk_require_text(const tk_world *world, const char *text, const char *what,
                       const char *call) {
    if (!text) {
        tk_refuse(world, TK_E_NULL, call, what);
        return 0;
    }
    for (size_t length = 0; length <= TK_MAX_STAGE_TEXT; length++) {
        if (!text[length]) {
            return length + 1;
        }
    }
    tk_refuse(world, TK_E_LONG_TEXT, call, what, TK_MAX_STAGE_TEXT);
    return 0;
}

size_t tk_require_line(const tk_world *world, const char *text, const char *what,
                       const char *call) {
    tk_unpacked_line line;
    tk_writer shown = {0};
    if (!text || !tk_unpack_line(text, &line)) {
        return tk_require_text(world, text, what, call);
    }
    bool fits = tk_text_length(text) <= TK_MAX_PACKED_LINE;
    if (fits) {
        (void)tk_fill_pattern(&shown, line.pattern, line.values, NULL);
    }
    if (!fits || shown.size > TK_MAX_STAGE_TEXT) {
        tk_refuse(world, TK_E_LONG_TEXT, call, what, TK_MAX_STAGE_TEXT);
        return 0;
    }
    return tk_store_text(NULL, text);
}

bool tk_require_facing(const tk_world *world, tk_facing facing, const char *call) {
    bool valid = (unsigned)facing <= TK_FACING_RIGHT;
    if (!valid) {
        tk_refuse(world, TK_E_FACING, call, (int)facing);
    }
    return valid;
}
