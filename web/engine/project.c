/* The files that are being edited: their errors, their bytecode and their completions. */
#include "engine.h"
#include "lsp/analysis.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
EM_JS(size_t, page_next_text_size, (void), {
    return Module['texts'][0].length;
})

EM_JS(void, page_take_text, (char *text), {
    HEAPU8.set(Module['texts'].shift(), text);
})

EM_JS(void, page_problem, (bool is_warning, const char *file, uint32_t line, uint32_t column,
                           const char *message, const char *fix), {
    Module['sink'].problem({isWarning: !!is_warning, file: UTF8ToString(file), line, column,
                            message: UTF8ToString(message), fix: UTF8ToString(fix)});
})

EM_JS(void, page_candidate, (const char *name, int rank, const char *detail,
                             const char *text), {
    Module['sink'].candidate({name: UTF8ToString(name), rank, detail: UTF8ToString(detail),
                              text: UTF8ToString(text)});
})
/* NOLINTEND(bugprone-reserved-identifier) */
/* clang-format on */

/* Its documents are the files, in order. */
static tk_lsp project = {.def.reads_no_files = true};

/* Bytecode that the game or its history still needs. */
typedef struct build {
    struct build *older;
    tk_bytecode code;
    uint32_t revision;
} build;

static build *newest_build;

static char *take_text(size_t *size) {
    *size = page_next_text_size();
    char *text = tk_must_realloc(NULL, *size + 1);
    page_take_text(text);
    text[*size] = '\0';
    return text;
}

void project_clear(void) {
    lsp_forget_games(&project);
    while (project.documents) {
        lsp_document *file = project.documents;
        project.documents = file->next;
        free(file->path);
        free(file->text);
        free(file);
    }
}

void project_add_file(void) {
    lsp_document **link = &project.documents;
    while (*link) {
        link = &(*link)->next;
    }
    lsp_document *file = *link = tk_must_realloc(NULL, sizeof *file);
    *file = (lsp_document){0};
    file->path = take_text(&file->size);
    file->text = take_text(&file->size);
}

static const char *read_project_file(const char *path, size_t *size, void *unused) {
    (void)unused;
    const lsp_document *file = lsp_document_at(&project, path);
    *size = file ? file->size : 0;
    return file ? file->text : NULL;
}

static void report_problem(const tk_diagnostic *problem, void *unused) {
    (void)unused;
    page_problem(problem->is_warning, problem->file, problem->line, problem->column,
                 problem->message, problem->fix);
}

tk_bytecode project_compile(uint32_t revision) {
    tk_bytecode code = tk_compile(&(tk_compile_def){.path = project.documents->path,
                                                    .modules = cli_modules,
                                                    .module_count = cli_module_count,
                                                    .needs_main = true,
                                                    .on_diagnostic = report_problem,
                                                    .read_file = read_project_file});
    if (code.bytes) {
        build *added = tk_must_realloc(NULL, sizeof *added);
        *added = (build){newest_build, code, revision};
        newest_build = added;
    }
    return code;
}

void project_free_bytecode(const void *bytes) {
    build **link = &newest_build;
    while ((*link)->code.bytes != bytes) {
        link = &(*link)->older;
    }
    build *found = *link;
    *link = found->older;
    tk_bytecode_free(found->code);
    free(found);
}

uint32_t project_revision_of(const char *file) {
    for (const build *it = newest_build; it; it = it->older) {
        if ((uintptr_t)file - (uintptr_t)it->code.bytes < it->code.size) {
            return it->revision;
        }
    }
    return 0;
}

static void report_candidate(const lsp_candidate *candidate, void *unused) {
    (void)unused;
    page_candidate(candidate->name, candidate->rank - '0', candidate->detail, candidate->text);
}

static void complete(void *data) {
    lsp_request *request = data;
    request->game = lsp_game_of(&project, project.documents);
    request->source = lsp_source_in(&project, request->game, request->document->path);
    if (request->source && request->offset <= strlen(request->source->text)) {
        lsp_visit_candidates(request, report_candidate, NULL);
    }
}

void project_complete(int file, uint32_t offset) {
    project.def.modules = cli_modules;
    project.def.module_count = cli_module_count;
    lsp_request request = {.server = &project, .document = project.documents, .offset = offset};
    while (file-- > 0) {
        request.document = request.document->next;
    }
    (void)lsp_with_scratch(&project, complete, &request);
}
