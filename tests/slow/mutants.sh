# shellcheck shell=bash
# The tests must be able to fail. Each sum, maximum and mask of the kernel loses one operand in
# turn. All instruction sets share that source, so only the 128-bit one is rebuilt.

# mutate NUMBER REPLACEMENT: renames that operation of the formula; fails if there are fewer
mutate() {
    awk -v wanted="$1" -v replacement="$2" '{
        done = ""
        while (match($0, /LANE\((add|max)\)|vec_and/)) {
            name = ++seen == wanted ? replacement : substr($0, RSTART, RLENGTH)
            done = done substr($0, 1, RSTART - 1) name
            $0 = substr($0, RSTART + RLENGTH)
        }
        print done $0
    } END { exit seen < wanted }' "$ROOT/src/lib/simd/walk_template.h" >src/lib/simd/walk_template.h
}

kernel_tests_exit() {
    make -s --old-file=build/obj/tier-{scalar,avx2,avx512}.o build/unit CFLAGS=-O0 \
        CPPFLAGS="'-DFIRST(a,b)=(a)' '-DSECOND(a,b)=(b)' -w"
    exits "$1" sh -c 'build/unit kernel_finds_each_orientation_at_each_border && build/unit kernel'
}

test_each_broken_term_is_noticed() {
    needs_plain_build
    cp -Rp "$ROOT"/{Makefile,include,src,tests,bench} .
    make -s -j 2 build/unit CFLAGS=-O0
    kernel_tests_exit 0
    for ((number = 1; ; number++)); do
        for operand in FIRST SECOND; do
            mutate $number $operand || break 2
            diff "$ROOT/src/lib/simd/walk_template.h" src/lib/simd/walk_template.h || true
            rm -f build/obj/tier-{sse4,neon}.o
            kernel_tests_exit 1
        done
    done
    [ $number -gt 20 ]
}
