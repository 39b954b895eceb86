/* Looks up names and lines in a compiled game's index. */
#include "analysis.h"

static int compare_places(tk_position a, tk_position b) {
    if (a.source != b.source) {
        return a.source->order < b.source->order ? -1 : 1;
    }
    return a.offset < b.offset ? -1 : a.offset > b.offset;
}

static int detail_of(const tk_name_use *use) {
    return (use->declared_by ? 4 : 0) + (use->symbol ? 2 : 0) + (use->type ? 1 : 0);
}

/* Of two notes of one name, the one that says more comes first. */
static int compare_uses(const void *a, const void *b) {
    int order = compare_places(((const tk_name_use *)a)->at, ((const tk_name_use *)b)->at);
    return order ? order : detail_of(b) - detail_of(a);
}

/* Sorting waits for the first question, so that an edit does not pay for it. */
tk_byte_buffer lsp_uses(lsp_game *game) {
    tk_byte_buffer *buffer = &game->index.uses;
    tk_name_use *uses = (tk_name_use *)(void *)buffer->bytes;
    if (game->is_sorted || !uses) {
        return *buffer;
    }
    qsort(uses, buffer->size / sizeof *uses, sizeof *uses, compare_uses);
    tk_name_use *kept = uses;
    LSP_EACH(tk_name_use, use, *buffer) {
        if (compare_places(use->at, kept->at) != 0) {
            *++kept = *use;
        }
    }
    buffer->size = (uint32_t)((size_t)(kept + 1 - uses) * sizeof *uses);
    game->is_sorted = true;
    LSP_EACH(tk_name_use, use, *buffer) {
        const tk_name_use *counter =
            use->loop_offset ? lsp_use_at(game, use->at.source, use->loop_offset) : NULL;
        use->symbol = counter ? counter->symbol : use->symbol;
    }
    return *buffer;
}

/* The cursor may be just after the name. */
const tk_name_use *lsp_use_at(lsp_game *game, const tk_source *source, uint32_t offset) {
    tk_byte_buffer buffer = lsp_uses(game);
    const tk_name_use *uses = (const tk_name_use *)(const void *)buffer.bytes;
    size_t low = 0;
    for (size_t high = buffer.size / sizeof *uses; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_places(uses[middle].at, (tk_position){source, offset, 0, 0}) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const tk_name_use *use = low ? &uses[low - 1] : NULL;
    return use && use->at.source == source && offset <= use->at.offset + use->name->length ? use
                                                                                           : NULL;
}

bool lsp_names_the_same(const tk_name_use *a, const tk_name_use *b) {
    return (a->symbol && a->symbol == b->symbol) || (a->type && a->type == b->type);
}

const tk_name_use *lsp_declaration_of(lsp_game *game, const tk_name_use *use) {
    if (use && use->symbol) {
        tk_position at = use->symbol->at;
        use = at.source && !at.source->module ? lsp_use_at(game, at.source, at.offset) : NULL;
        return use && use->declared_by ? use : NULL;
    }
    if (use && use->type) {
        LSP_EACH(tk_name_use, other, game->index.uses) {
            if (other->declared_by && other->type == use->type) {
                return other;
            }
        }
    }
    return NULL;
}

const tk_line_span *lsp_line_at(const lsp_game *game, const tk_source *source, uint32_t offset) {
    const tk_line_span *found = NULL;
    LSP_EACH(tk_line_span, line, game->index.lines) {
        found = line->start.source == source && line->start.offset <= offset ? line : found;
    }
    return found;
}

const tk_line_span *lsp_next_line(const lsp_game *game, const tk_line_span *line) {
    const uint8_t *end = game->index.lines.bytes + game->index.lines.size;
    for (const tk_line_span *next = line + 1; (const uint8_t *)next < end; next++) {
        if (next->start.source == line->start.source) {
            return next;
        }
    }
    return NULL;
}
