#!/bin/sh
# Usage: embed.sh FILE...
# Prints the C source that defines embedded_files. Each text is an array of characters, because C
# limits the length of a string literal.
set -eu
echo '#include "tool/package/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
for file; do
    bytes=$(od -An -v -to1 "$file")
    echo "{\"${file##*/}\", (const char[]){"
    printf '%s\n' "$bytes" | sed "s/[0-7][0-7]*/'\\\\&',/g"
    echo '0}},'
done
echo '{0}};'
