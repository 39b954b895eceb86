/* Finds a file's game by reading the includes of the scripts around it. Only the starts of lines
 * are looked at, so that many files can be read, and broken ones too. */
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#endif
#include "main_script.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifdef _WIN32
#include <io.h>
#else
#include <dirent.h>
#include <unistd.h>
#endif

#define MAX_FOLDERS_UP 4
#define MAX_SCRIPT_READ (((size_t)16 << 20) + 4)

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

typedef struct script_file {
    char *path;
    path_list includes;
    bool has_main, is_reached;
} script_file;

typedef struct script_search {
    tk_unsaved_text_fn *unsaved;
    void *user;
    script_file *files; /* the one that was asked about, and then the nearest first */
    size_t count;
} script_search;

void *tk_must_realloc(void *memory, size_t size) {
    void *larger = realloc(memory, size ? size : 1);
    if (!larger) {
        (void)fputs("ticklet: error: out of memory\n", stderr);
        exit(1);
    }
    return larger;
}

char *tk_must_copy(const char *bytes, size_t size) {
    char *copy = tk_must_realloc(NULL, size + 1);
    copy[size] = '\0';
    return memcpy(copy, bytes, size);
}

static void add_path(path_list *list, char *path) {
    list->paths = tk_must_realloc(list->paths, (list->count + 1) * sizeof *list->paths);
    list->paths[list->count++] = path;
}

static void free_paths(path_list list) {
    for (size_t i = 0; i < list.count; i++) {
        free(list.paths[i]);
    }
    free(list.paths);
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

/* Rewrites an absolute path in place. Its root, such as "/" or "c:/", stays. */
static char *normalized(char *path) {
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
#ifdef _WIN32
    path[0] = (char)tolower((unsigned char)path[0]);
#endif
    size_t root = strcspn(path, "/");
    root += path[root] == '/';
    root += root == 1 && path[1] == '/'; /* of a network share */
    size_t length = root;
    for (const char *part = path + root; *part;) {
        size_t size = strcspn(part, "/");
        const char *next = part + size + (part[size] == '/');
        if (size == 2 && !memcmp(part, "..", 2)) {
            while (length > root && path[--length] != '/') {
            }
        } else if (size > 1 || (size == 1 && *part != '.')) {
            if (length > root) {
                path[length++] = '/';
            }
            memmove(path + length, part, size);
            length += size;
        }
        part = next;
    }
    path[length] = '\0';
    return path;
}

static char *path_in(const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = tk_must_realloc(NULL, size);
    folder = is_absolute(name) ? "" : folder;
    (void)snprintf(path, size, "%s%s%s", folder,
                   *folder && folder[strlen(folder) - 1] != '/' ? "/" : "", name);
    return normalized(path);
}

char *tk_absolute_path(const char *path) {
#ifdef _WIN32
    char *folder = is_absolute(path) ? NULL : _fullpath(NULL, ".", 0);
#else
    char *folder = is_absolute(path) ? NULL : getcwd(NULL, 0);
#endif
    char *absolute = path_in(folder ? folder : "", path);
    free(folder);
    return absolute;
}

char *tk_read_script_file(const char *path, size_t *size) {
    struct stat info;
    bool is_regular = stat(path, &info) == 0 && (info.st_mode & S_IFMT) == S_IFREG;
    FILE *file = is_regular ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    size_t room = (uint64_t)info.st_size < MAX_SCRIPT_READ ? (size_t)info.st_size : MAX_SCRIPT_READ;
    char *text = tk_must_realloc(NULL, room + 1);
    *size = fread(text, 1, room, file);
    text[*size] = '\0';
    (void)fclose(file);
    return text;
}

/* Skips blanks, no-break spaces and a byte order mark. */
static const char *after_blanks(const char *at) {
    for (;; at += *at == '\xC2' ? 2 : 3) {
        at += strspn(at, " \t");
        if ((*at != '\xC2' || at[1] != '\xA0') &&
            (*at != '\xEF' || at[1] != '\xBB' || at[2] != '\xBF')) {
            return at;
        }
    }
}

static bool take_word(const char **text, const char *word) {
    const char *at = *text;
    for (; *word && (*at | 0x20) == *word; word++) {
        at++;
    }
    if (*word || isalnum((unsigned char)*at) || *at == '_') {
        return false;
    }
    *text = after_blanks(at);
    return true;
}

/* Adds each include as it is written. Returns true if the text has a Main. */
static bool scan_script(const char *at, path_list *includes) {
    bool has_main = false;
    for (; *at; at += strcspn(at, "\r\n"), at += *at != '\0') {
        at = after_blanks(at);
        if (take_word(&at, "include") && *at == '"') {
            add_path(includes, tk_must_copy(at + 1, strcspn(at + 1, "\"\r\n")));
        } else if (take_word(&at, "sub") || take_word(&at, "function")) {
            (void)take_word(&at, "wait");
            has_main |= take_word(&at, "main");
        }
    }
    return has_main;
}

uint32_t tk_hash_of_includes(const char *text) {
    path_list includes = {0};
    uint32_t hash = scan_script(text, &includes);
    for (size_t i = 0; i < includes.count; i++) {
        for (const char *at = includes.paths[i]; *at; at++) {
            hash = (hash ^ (uint8_t)*at) * 16777619U + 2;
        }
    }
    free_paths(includes);
    return hash;
}

static void add_script(script_search *search, const char *path) {
    size_t size = 0;
    const char *unsaved = search->unsaved ? search->unsaved(path, search->user) : NULL;
    char *saved = unsaved ? NULL : tk_read_script_file(path, &size);
    char *folder = path_in(path, "..");
    script_file file = {.path = tk_must_copy(path, strlen(path))};
    file.has_main = scan_script(unsaved ? unsaved : saved ? saved : "", &file.includes);
    for (size_t i = 0; i < file.includes.count; i++) {
        char *written = file.includes.paths[i];
        file.includes.paths[i] = path_in(folder, written);
        free(written);
    }
    search->files = tk_must_realloc(search->files, (search->count + 1) * sizeof file);
    search->files[search->count++] = file;
    free(folder);
    free(saved);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* What a folder holds, in order, but for hidden things. It is empty for anything else. */
static path_list list_folder(const char *folder) {
    path_list list = {0};
#ifdef _WIN32
    struct _finddata_t entry;
    char *pattern = path_in(folder, "*");
    intptr_t listing = _findfirst(pattern, &entry);
    for (bool more = listing != -1; more; more = _findnext(listing, &entry) == 0) {
        if (entry.name[0] != '.') {
            add_path(&list, path_in(folder, entry.name));
        }
    }
    if (listing != -1) {
        (void)_findclose(listing);
    }
    free(pattern);
#else
    DIR *listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] != '.') {
            add_path(&list, path_in(folder, entry->d_name));
        }
    }
    if (listing) {
        (void)closedir(listing);
    }
#endif
    if (list.count) {
        qsort(list.paths, list.count, sizeof *list.paths, compare_paths);
    }
    return list;
}

static void add_scripts_among(script_search *search, path_list entries) {
    for (size_t i = 0; i < entries.count; i++) {
        const char *dot = strrchr(entries.paths[i], '.');
        const char *extension = dot ? dot + 1 : "";
        if (take_word(&extension, "tks") && !*extension) {
            add_script(search, entries.paths[i]);
        }
    }
}

/* Adds the scripts of a folder, and of each folder in it but `searched`. */
static void add_scripts_around(script_search *search, const char *folder, const char *searched) {
    path_list entries = list_folder(folder);
    add_scripts_among(search, entries);
    for (size_t i = 0; i < entries.count; i++) {
        if (strcmp(entries.paths[i], searched) != 0) {
            path_list inner = list_folder(entries.paths[i]);
            add_scripts_among(search, inner);
            free_paths(inner);
        }
    }
    free_paths(entries);
}

static bool includes_path(const script_file *file, const char *path) {
    for (size_t i = 0; i < file->includes.count; i++) {
        if (!strcmp(file->includes.paths[i], path)) {
            return true;
        }
    }
    return false;
}

/* Searches breadth first, from a file to those that include it. */
static size_t outermost_script(script_search *search) {
    size_t *queue = tk_must_realloc(NULL, search->count * sizeof *queue);
    size_t length = 1;
    size_t next = 0;
    queue[0] = 0;
    for (size_t i = 0; i < search->count; i++) {
        search->files[i].is_reached = !strcmp(search->files[i].path, search->files[0].path);
    }
    for (; next < length && !search->files[queue[next]].has_main; next++) {
        for (size_t i = 0; i < search->count; i++) {
            script_file *file = &search->files[i];
            if (!file->is_reached && includes_path(file, search->files[queue[next]].path)) {
                file->is_reached = true;
                queue[length++] = i;
            }
        }
    }
    size_t found = queue[next < length ? next : length - 1];
    free(queue);
    return found;
}

static bool is_repository_root(const char *folder) {
    struct stat info;
    char *path = path_in(folder, ".git");
    bool exists = stat(path, &info) == 0;
    free(path);
    return exists;
}

char *tk_find_main_script(const char *path, tk_unsaved_text_fn *unsaved, void *user) {
    script_search search = {unsaved, user, NULL, 0};
    char *searched = tk_absolute_path(path);
    add_script(&search, searched);
    size_t found = 0;
    bool is_top = false;
    for (int up = 0; up <= MAX_FOLDERS_UP && !is_top && !search.files[found].has_main; up++) {
        char *folder = path_in(searched, "..");
        add_scripts_around(&search, folder, searched);
        found = outermost_script(&search);
        is_top = !strcmp(folder, searched) || is_repository_root(folder);
        free(searched);
        searched = folder;
    }
    char *main_script = tk_must_copy(search.files[found].path, strlen(search.files[found].path));
    for (size_t i = 0; i < search.count; i++) {
        free(search.files[i].path);
        free_paths(search.files[i].includes);
    }
    free(search.files);
    free(searched);
    return main_script;
}
