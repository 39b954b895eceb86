#!/usr/bin/env bash
# Usage: msvc_dialect.sh SOURCE_DIR
# What MSVC would compile of the library and the command has no GNU extension and no POSIX header,
# and the library opens no file by a path in the code page. `make test-ports PORTS=windows-msvc`
# compiles it too, which finds the extensions that have no name, such as a statement expression.
set -euo pipefail
cd "$1"
command -v gcc >/dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The headers that MSVC has, left empty. Any other is an error.
mkdir "$work/sys"
touch "$work"/{assert,ctype,errno,float,inttypes,limits,locale,math,setjmp,signal,stdalign}.h \
    "$work"/{stdarg,stdbool,stddef,stdint,stdio,stdlib,string,time,wchar,jansson}.h \
    "$work"/{direct,fcntl,io,process,sys/stat,sys/types,windows,winsock2,ws2tcpip}.h \
    "$work"/{intrin,immintrin,xmmintrin,emmintrin,smmintrin,tmmintrin}.h

known='__(VA_ARGS__|FILE__|LINE__|func__|declspec|forceinline|pragma|try|except|cpuid|cpuidex'
known+='|popcnt|popcnt64|restrict|vectorcall|m128[id]?|m256[id]?)'

# Prints each offending line of the preprocessed text, with its place.
offenders() {
    awk -v known="^$known\$" '
        /^# [0-9]+ "/ { line = $2; file = $3; gsub(/"|^"[.]\//, "", file); next }
        { place = file ":" line++; text = $0; bad = 0 }
        file !~ /^(include|src|cli|protocol|debugger|lsp)\// { next }
        in_comment { if (!sub(/^([^*]|\*+[^*\/])*\*+\//, "", text)) next; in_comment = 0 }
        { gsub(/"([^"\\]|\\.)*"|\/\*([^*]|\*+[^*\/])*\*+\//, "", text)
          in_comment = sub(/\/\*.*/, "", text); text = " " text " " }
        text ~ /pragma +(GCC|clang)|[^A-Za-z0-9_](max_align_t|ssize_t|typeof|asm|_Atomic)[^A-Za-z0-9_]/ { bad = 1 }
        file ~ /^src\// && text ~ /[^A-Za-z0-9_.>](fopen|freopen|remove|rename)\(/ { bad = 1 }
        { while (match(text, /[^A-Za-z0-9_]__[A-Za-z0-9_]+/)) {
              if (substr(text, RSTART + 1, RLENGTH - 1) !~ known) bad = 1
              text = substr(text, RSTART + RLENGTH) } }
        bad && !seen[place]++ { print place ": " $0 }'
}

as_msvc() {
    gcc -E -w -fdirectives-only -undef -nostdinc -I"$work" -Iinclude -Isrc -I. -D_WIN32 \
        -D_MSC_VER=1929 -D_MSVC_TRADITIONAL=0 -DTICKLET_HAS_JSON -x c "$@" | offenders
}

planted=$(printf '#line 1 "src/a.c"\n/* __asm__ */\n#define A __attribute__((cold))\n' | as_msvc -)
[[ $planted == 'src/a.c:2: '* ]] || { echo "A planted extension went unseen" && exit 1; }

# As one file, so that each header is read once.
find include src cli protocol debugger lsp -name '*.[ch]' -not -path 'src/port/megadrive/*' \
    -not -path '*/private/*' -not -path 'src/*.h' -printf '#include <%p>\n' >"$work/all.c"
found=$(
    as_msvc -D_WIN64 -D_M_X64 -DTK_BUILDING -DTK_CHECKED "$work/all.c" &&
        as_msvc -D_M_IX86 -DTK_BUILDING -DTK_SHARED "$work/all.c"
)
if [[ -n $found ]]; then
    sort -u <<<"$found"
    echo "MSVC cannot compile these. Use the macros in src/core/base/compiler.h and src/port/files.h,"
    echo "or put the code under #if TK_PRIVATE_GNU, with plain C beside it."
    exit 1
fi
