#!/bin/bash
# Usage: layers.sh FOLDER...    the library's folders, each of which may include only those before it
# Fails if a file below src includes what it must not. The library's users get only tetro.h and
# lib/core, apart from tool/bench, which times single routines.
set -euo pipefail
status=0

# allow PLACE PATTERN: the quoted includes below PLACE must match, and none may climb or hide in <>
allow() {
    if grep -rnE --include='*.[ch]' '^\s*#\s*include\s*("|<(lib|tool)/|<\.\.)' "$1" |
        grep -vE "^src/tool/bench/|include \"(tetro\.h|($2)/[a-z0-9_/]+\.(h|inc))\""; then
        status=1
    fi
}

allowed=
for folder; do
    allowed=${allowed:+$allowed|}lib/$folder
    allow "src/lib/$folder" "$allowed"
done
for user in src/*/; do
    [ "$user" = src/lib/ ] || allow "${user%/}" "lib/core|$(basename "$user")"
done
# A header of tool/bench would let the rest of the tool in.
if grep -rnE --include='*.h' 'include "lib/' src/tool/bench | grep -v '"lib/core/'; then
    status=1
fi
[ $status = 0 ] || echo "those includes break the order in docs/architecture.md" >&2
exit $status
