#!/bin/bash
# Usage: layers.sh "LIBRARY_FOLDER..." "TOOL_FOLDER..."
# Checks that includes run one way. In each list, a folder may include only itself and the folders
# before it. Outside the library, only tetro.h and lib/core may be included from it. The sources of
# tool/bench are the exception, because they time single routines.
set -euo pipefail
status=0

# allow PLACE PATTERN [FILES]: each of the project's headers that is included below PLACE must
# be in a folder that matches PATTERN. Paths with .. and project headers in <> are refused.
allow() {
    if grep -rnE --include="${3:-*.[ch]}" '^\s*#\s*include\s*("|<(lib|tool)/|<\.\.)' "$1" |
        grep -vE "include \"(tetro\.h|($2)/[a-z0-9_/]+\.(h|inc))\""; then
        status=1
    fi
}

allowed=
for folder in $1; do
    allowed=${allowed:+$allowed|}lib/$folder
    allow "src/lib/$folder" "$allowed"
done

allowed=lib/core
for folder in $2; do
    allowed+="|tool/$folder"
    if [ "$folder" = bench ]; then
        allow src/tool/bench "$allowed" '*.h'
        allow src/tool/bench "$allowed|lib" '*.c'
    else
        allow "src/tool/$folder" "$allowed"
    fi
done
allow src/tool "$allowed" main.c
allow src/python "lib/core|python"

for path in src/tool/*; do
    if [[ " $2 main.c " != *" ${path##*/} "* ]]; then
        echo "$path has no place in TOOL_FOLDERS"
        status=1
    fi
done
[ $status = 0 ] || echo "those includes break the order in docs/architecture.md" >&2
exit $status
