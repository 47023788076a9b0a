#!/bin/sh
# Usage: embed.sh FILE...
# Prints the C source of embedded.h's table. The texts are arrays, as C limits a string's length.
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
