#!/usr/bin/env bash
# Usage: layers.sh SOURCE_DIR LIBRARY_OBJECTS_DIR
# Each layer includes and calls only those under it, and programs see only the public headers.
# The same holds for the folders of the core.
set -euo pipefail
cd "$1"
objects=$2
export LC_ALL=C
declare -A may_use=(
    [port]=""
    [core]="port"
    [entity]="port core"
    [stage]="port core"
    [vm]="port core entity stage"
    [save]="port core entity stage vm"
    [compiler]="port core entity stage vm"
    [io]="port core save"
    [replay]="port core entity stage vm save io"
    [trace]="port core"
)
core_folders=(base state sched task world debug) # lowest first
layers=$(IFS='|' && echo "${!may_use[*]}")
status=0

complain() {
    if [[ -n $2 ]]; then
        printf '%s:\n%s\n' "$1" "$2"
        status=1
    fi
}

# Usage: symbols NM_OPTION LAYER...
symbols() {
    for layer in "${@:2}"; do
        find "$objects/$layer" -name '*.o' -exec nm --extern-only "$1" {} +
    done | awk '$NF ~ /^tk_/ && NF > 1 { print $NF }' | sort -u
}

for folder in src/*/; do
    layer=$(basename "$folder")
    [[ -v may_use[$layer] ]] || { complain "Not a known layer" "$folder"; continue; }
    read -ra allowed <<<"$layer ${may_use[$layer]}"
    complain "$layer includes" "$(grep -rnE "#include [<\"](\.\./)*($layers)/" "$folder" |
        grep -vE "[<\"/]($(IFS='|' && echo "${allowed[*]}"))/.*[>\"]")"
    [[ -n $(symbols --defined-only "$layer") ]] || complain "No objects for" "$layer"
    complain "$layer refers to" "$(comm -23 <(symbols --undefined-only "$layer") \
        <(symbols --defined-only "${allowed[@]}" 2>/dev/null))"
done

complain "Not a known folder of the core" "$(find src/core -mindepth 1 -maxdepth 1 |
    grep -vxF "$(printf 'src/core/%s\n' "${core_folders[@]}")")"
allowed=(port)
for folder in "${core_folders[@]/#/core/}"; do
    allowed+=("$folder")
    complain "$folder includes" "$(grep -rnE '#include [<"](\.\./|core/)' "src/$folder" |
        grep -vE "#include \"($(IFS='|' && echo "${allowed[*]}"))/")"
    [[ -n $(symbols --defined-only "$folder") ]] || complain "No objects for" "$folder"
    # The one call upward is a checked build's, from the step to the validator.
    complain "$folder refers to" "$(comm -23 <(symbols --undefined-only "$folder") \
        <(symbols --defined-only "${allowed[@]}") | grep -vx tk_check_step)"
done

complain "Source files share a name" "$(find src -name '*.c' -printf '%f\n' | sort | uniq -d)"
complain "Programs reach inside" "$(grep -rsnE \
    "#include [<\"]((\.\./)*(src/)?($layers)/|ticklet/private/)|tk_private_|TK_PRIVATE_" \
    bench cli demos examples)"
exit $status
