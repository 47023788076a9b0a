#!/bin/sh
# Usage: embed.sh FILE...
# Prints the C source that defines embedded_files. Each text is an array of characters, because C
# limits the length of a string literal. The validator must compile as it is, so its limits become
# blanks such as @MAX_SIDE@ only here.
set -eu
echo '#include "tool/package/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
for file; do
    text=$(sed 's/^#define \(M[A-Z]*_[A-Z]*\) (.*)$/#define \1 (@\1@)/' "$file")
    echo "{\"${file##*/}\", (const char[]){"
    printf '%s\n' "$text" | od -An -v -to1 | sed "s/[0-7][0-7]*/'\\\\&',/g"
    echo '0}},'
done
echo '{0}};'
