#!/bin/bash
# Usage: seed.sh TETRO DIR    writes the fuzzers' first inputs into DIR/corpus-text and corpus-npy
set -euo pipefail
export LC_ALL=C
tetro=$1 folder=$2 number=0
mkdir -p "$folder"/corpus-{text,npy}

# seed KIND COMMAND...: one input for each layout, behind the bytes that compare.h describes
seed() {
    local choices
    for choices in '0%)0' '3%)0' '7%)0' '<%)0' '?%)0' 'k%)0' 'k%)X' 'k%)U' 'k%)]'; do
        { printf %s "$choices" && "${@:2}"; } >"$folder/corpus-$1/seed-$((number += 1))"
    done
}
edited() { "$tetro" gen "${@:2}" | sed "$1"; }
utf16() { printf '\xff\xfe' && edited '' --rows 2 --cols 3 | iconv -t UTF-16LE; }

seed text edited '' --rows 4 --cols 4 --count 18
seed text edited 's/$/ \r/' --rows 5 --cols 40
seed text edited 's/ /,/g' --rows 36 --cols 5
seed text edited '1d; s/ /\t/g' --rows 4 --cols 30 --max 20000
seed text edited 's/ /; /g' --rows 4 --cols 9 --min -2147483648 --max 2147483647
seed text edited '3s/ /  /' --rows 4 --cols 30 --min -1000
seed text printf '\xef\xbb\xbf2\nCase 1:\n1 4\n"1" +2 3.0 4e0 # sum\n10\n\n2 2\r1\xc2\xa02\r3 4\x1a'
seed text utf16
seed text edited '1d; s/^/\xef\xbb\xbf 900 /' --rows 4 --cols 30
seed text edited '1d; s/^/r /; s/ /,/g' --rows 140 --cols 3
seed text edited 's/^4 5$/# next/' --rows 4 --cols 5 --count 3
seed text printf 'Unnamed: 0,€9,1st\n2000,1,2\n2001,3,4\n\n2002,5,6\n6003,9,12\n'
seed text printf 'sep=;\nA title;;\n;0;1\n"a;b";1;2\n# c;3;4\n;5;6\n'
seed text printf '"1" "2"\n"a\\" b" 1 2\n"c" 3 4\n'
seed text printf 'NA,NA\n,,a,b\n0,x,1,2\n1,y,3,4\n2,z,5,6\n3,w,7,8\n'
seed text printf '3 3\n2 3\n1 1 1\n1 1 1\n1 1\n7\n4 3\n1 3\n2 2 2\n2 2\n1 2\n3 4\n'

seed npy edited '' --npy --rows 4 --cols 20
seed npy edited 's/False/True /' --npy --rows 3 --cols 4 --count 3 --max 99999
for type in '|u1' '>i2' '<u4' '>i8' '|b1' '<f4' '>f8'; do
    seed npy edited "1s/<i2/$type/; 1s/(4, 16)/(4,  4)/" --npy --rows 4 --cols 16 --max 1 --min 0
done
