#!/bin/sh
# Usage: wrap.sh PROGRAM 'NAME...' OBJECT...    with the commands COMPILE and LINK in the environment
# Links as --wrap=NAME would, for a linker that lacks that option, such as Apple's. Each object
# that mentions a NAME, and does not define it, is compiled again to call __wrap_NAME instead.
set -eu
program=$1 names=$2 objects=
shift 2

for object; do
    source=${object#"${program%/*}"/obj/}
    source=${source%.o}.c
    renames=
    for name in $names; do
        if [ -f "$source" ] && grep -aq "$name" "$object" &&
            ! grep -qE "^[A-Za-z][A-Za-z0-9_ *]*[ *]$name\(" "$source"; then
            renames="$renames -D$name=__wrap_$name"
        fi
    done
    if [ -n "$renames" ]; then
        object=${object%.o}-in-${program##*/}.o
        # Warnings are off, since the first compilation has shown any real ones.
        eval "$COMPILE -w -DWRAP_BY_COMPILER $renames -c \"\$source\" -o \"\$object\""
    fi
    objects="$objects $object"
done
eval "$LINK $objects -o \"\$program\""
