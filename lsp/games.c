/* Finds and compiles the games that the open documents belong to. */
#include "analysis.h"

bool lsp_with_scratch(tk_lsp *server, void (*work)(void *data), void *data) {
    volatile bool is_done = false;
    server->scratch = (tk_compilation){.mutes_diagnostics = true};
    if (!setjmp(server->scratch.abort_jump)) {
        tk_intern_keywords(&server->scratch);
        work(data);
        is_done = true;
    }
    tk_arena_free(&server->scratch);
    tk_arena_free(&server->trial.c);
    return is_done;
}

lsp_document *lsp_document_at(const tk_lsp *server, const char *path) {
    lsp_document *document = server->documents;
    while (document && strcmp(document->path, path) != 0) {
        document = document->next;
    }
    return document;
}

const char *lsp_full_path(tk_lsp *server, const char *path) {
    if (lsp_document_at(server, path)) {
        return path;
    }
    char *absolute = tk_absolute_path(path);
    path = tk_arena_copy_text(&server->scratch, absolute, strlen(absolute));
    free(absolute);
    return path;
}

typedef struct game_reader {
    tk_lsp *server;
    const lsp_overlay *overlays;
    char *from_disk; /* the compiler copies each file before it asks for the next */
} game_reader;

static const char *read_for_game(const char *path, size_t *size, void *user) {
    game_reader *reader = user;
    path = lsp_full_path(reader->server, path);
    for (const lsp_overlay *overlay = reader->overlays; overlay; overlay = overlay->next) {
        if (!strcmp(overlay->path, path)) {
            *size = overlay->text.size;
            return (const char *)overlay->text.bytes;
        }
    }
    const lsp_document *document = lsp_document_at(reader->server, path);
    if (document) {
        *size = document->size;
        return document->text;
    }
    free(reader->from_disk);
    reader->from_disk = reader->server->def.reads_no_files ? NULL : tk_read_script_file(path, size);
    return reader->from_disk;
}

static void compile_game(tk_lsp *server, lsp_game *game, const lsp_overlay *overlays) {
    game_reader reader = {server, overlays, NULL};
    tk_arena_free(&game->c);
    game->index = (tk_source_index){0};
    game->def = (tk_compile_def){.path = game->path,
                                 .modules = server->def.modules,
                                 .module_count = server->def.module_count,
                                 .read_file = read_for_game,
                                 .user = &reader};
    tk_bytecode_free(tk_run_compiler(&game->c, &game->def, &game->index));
    game->def.user = NULL;
    game->is_compiled = true;
    game->is_sorted = false;
    free(reader.from_disk);
}

lsp_game *lsp_compile_trial(const lsp_request *request, const lsp_overlay *overlays) {
    request->server->trial.path = request->game->path;
    compile_game(request->server, &request->server->trial, overlays);
    return &request->server->trial;
}

static const char *unsaved_text(const char *path, void *server) {
    const lsp_document *document = lsp_document_at(server, path);
    return document ? document->text : NULL;
}

static lsp_game *find_game(tk_lsp *server, const lsp_document *document) {
    char *path = document->is_file && !server->def.reads_no_files
                     ? tk_find_main_script(document->path, unsaved_text, server)
                     : tk_must_copy(document->path, strlen(document->path));
    lsp_game **link = &server->games;
    while (*link && strcmp((*link)->path, path) != 0) {
        link = &(*link)->next;
    }
    if (*link) {
        free(path);
    } else {
        *link = tk_must_realloc(NULL, sizeof **link);
        **link = (lsp_game){.path = path};
    }
    return *link;
}

lsp_game *lsp_game_of(tk_lsp *server, lsp_document *document) {
    if (!document->game) {
        document->game = find_game(server, document);
    }
    if (!document->game->is_compiled) {
        compile_game(server, document->game, NULL);
    }
    return document->game;
}

void lsp_compile_games(tk_lsp *server) {
    for (lsp_document *document = server->documents; document; document = document->next) {
        (void)lsp_game_of(server, document);
    }
}

const tk_source *lsp_source_in(tk_lsp *server, const lsp_game *game, const char *path) {
    for (const tk_interned *key = game->c.paths.newest; key; key = key->older) {
        if (key->source && key->source->text &&
            !strcmp(lsp_full_path(server, key->source->path), path)) {
            return key->source;
        }
    }
    return NULL;
}

/* A game that stopped short may not have got as far as the file. */
void lsp_note_edit(tk_lsp *server, const char *path) {
    server->has_changes = true;
    for (lsp_game *game = server->games; game; game = game->next) {
        game->is_compiled =
            game->is_compiled && game->index.is_checked && !lsp_source_in(server, game, path);
    }
}

void lsp_forget_games(tk_lsp *server) {
    server->has_changes = true;
    for (lsp_document *document = server->documents; document; document = document->next) {
        document->game = NULL;
    }
    while (server->games) {
        lsp_game *game = server->games;
        server->games = game->next;
        tk_arena_free(&game->c);
        free(game->path);
        free(game);
    }
}
