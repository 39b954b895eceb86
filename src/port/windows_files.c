/* Opens, removes and renames files on Windows, through the calls that take UTF-16. */
#include "files.h"
#include "windows_api.h"

#if TK_SYSTEM_WINDOWS
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The caller frees it. A path that is not UTF-8 is in the user's code page, as main's arguments
 * are. */
static wchar_t *widen_path(const char *path) {
    size_t size = strlen(path) + 1;
    wchar_t *wide = malloc(size * sizeof *wide);
    if (wide && !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, (int)size) &&
        !MultiByteToWideChar(CP_ACP, 0, path, -1, wide, (int)size)) {
        free(wide);
        errno = EINVAL;
        return NULL;
    }
    return wide;
}

/* Through a descriptor, since the fopen in msvcrt.dll does not know "x". */
FILE *tk_port_open(const char *path, const char *mode) {
    bool reads = mode[0] == 'r';
    int flags = reads ? _O_RDONLY : _O_WRONLY | _O_CREAT | (strchr(mode, 'x') ? _O_EXCL : _O_TRUNC);
    wchar_t *wide = widen_path(path);
    int descriptor = wide ? _wopen(wide, flags | _O_BINARY, _S_IREAD | _S_IWRITE) : -1;
    free(wide);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, reads ? "rb" : "wb");
    if (!file && descriptor >= 0) {
        (void)_close(descriptor);
    }
    return file;
}

int tk_port_remove(const char *path) {
    wchar_t *wide = widen_path(path);
    int result = wide ? _wremove(wide) : -1;
    free(wide);
    return result;
}

int tk_port_rename(const char *from, const char *to) {
    wchar_t *wide_from = widen_path(from);
    wchar_t *wide_to = widen_path(to);
    int result = -1;
    if (wide_from && wide_to) {
        DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
        result = MoveFileExW(wide_from, wide_to, flags) ? 0 : -1;
        errno = result ? EACCES : errno;
    }
    free(wide_from);
    free(wide_to);
    return result;
}
#endif
