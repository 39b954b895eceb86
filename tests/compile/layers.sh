#!/usr/bin/env bash
# Usage: layers.sh SOURCE_DIR LIBRARY_OBJECTS_DIR
# Each layer includes and calls only those under it, and programs see only the public headers.
# The same holds for the folders of the core.
# shellcheck disable=SC2317 # forbid calls the functions
set -euo pipefail
shopt -s inherit_errexit
cd "$1"
objects=$2
export LC_ALL=C
declare -A may_use=(
    [port]=""
    [core]="port"
    [entity]="port core"
    [bullet]="port core entity"
    [stage]="port core entity"
    [vm]="port core entity bullet stage"
    [patch]="port core vm"
    [save]="port core entity bullet stage vm patch"
    [compiler]="port core entity bullet stage vm"
    [io]="port core vm patch save compiler"
    [replay]="port core entity bullet stage vm save io"
    [match]="port core stage vm save io replay"
    [trace]="port core"
)
core_folders=(base state sched task world debug) # lowest first
layers=$(IFS='|' && echo "${!may_use[*]}")
status=0

# Usage: forbid COMPLAINT COMMAND...
# The command must succeed, and print nothing.
forbid() {
    local found
    found=$("${@:2}")
    if [[ -n $found ]]; then
        printf '%s:\n%s\n' "$1" "$found"
        status=1
    fi
}

# grep, for which finding nothing is no failure.
matches() {
    grep "$@" || (($? == 1))
}

either() {
    local IFS='|'
    echo "$*"
}

# Usage: symbols NM_OPTION FOLDER...
symbols() {
    local folders=("${@:2}")
    find "${folders[@]/#/$objects/}" -name '*.o' -exec nm --extern-only "$1" {} + |
        awk '$NF ~ /^tk_/ && NF > 1 { print $NF }' | sort -u
}

# Usage: stray_includes FOLDER SUSPECT_REGEX ALLOWED_REGEX
stray_includes() {
    matches -rnE "#include $2" "src/$1" | matches -vE "$3"
}

# Usage: stray_symbols FOLDER ALLOWED_FOLDER...
stray_symbols() {
    local own defined
    own=$(symbols --defined-only "$1")
    [[ -n $own ]] || echo "(nothing: it has no objects)"
    defined=$(symbols --defined-only "$@")
    # The one call upward is a checked build's, from the step to the validator.
    [[ $1 != core/* ]] || defined+=$'\ntk_check_step'
    symbols --undefined-only "$1" | matches -vxF "$defined"
}

unknown_core_folders() {
    find src/core -mindepth 1 -maxdepth 1 | matches -vxE "src/core/($(either "${core_folders[@]}"))"
}

shared_names() {
    find src -name '*.c' -printf '%f\n' | sort | uniq -d
}

for folder in src/*/; do
    layer=$(basename "$folder")
    if [[ ! -v may_use[$layer] ]]; then
        forbid "Not a known layer" echo "$folder"
        continue
    fi
    read -ra allowed <<<"$layer ${may_use[$layer]}"
    forbid "$layer includes" stray_includes "$layer" "[<\"](\.\./)*($layers)/" \
        "#include [<\"](\.\./)*($(either "${allowed[@]}"))/"
    forbid "$layer refers to" stray_symbols "${allowed[@]}"
done

forbid "Not a known folder of the core" unknown_core_folders
allowed=(port)
for folder in "${core_folders[@]/#/core/}"; do
    allowed=("$folder" "${allowed[@]}")
    forbid "$folder includes" stray_includes "$folder" '[<"](\.\./|core/)' \
        "#include \"($(either "${allowed[@]}"))/"
    forbid "$folder refers to" stray_symbols "${allowed[@]}"
done

forbid "Source files share a name" shared_names
forbid "Programs reach inside" matches -rnE \
    "#include [<\"]((\.\./)*(src/)?($layers)/|ticklet/private/)|tk_private_|TK_PRIVATE_" \
    bench cli demos examples protocol
exit $status
