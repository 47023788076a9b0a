# Written by `make completions`, from src/tool/cli/spec.c.

_tetro() {
    local word=$2 before=$3 command=${COMP_WORDS[1]} words commands='solve show verify validate check gen stress package bench worker'
    [[ " $commands " = *" $command "* ]] || command=solve
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]] || return 0
    # Bash splits --name=value into three words.
    [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}
    case $command:$before:$word in
    solve:--format:*) words='plain jsonl csv' ;;
    solve:--layout:*) words='rows tokens bare blocks' ;;
    solve:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    solve:--engine:*) words='simd transform dfs' ;;
    solve:*:-*) words=' --format --output --keep-going --layout --skip-lines --skip-cols --all-cells --threads --isa --engine --stats --quiet --help --version' ;;
    show:--layout:*) words='rows tokens bare blocks' ;;
    show:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    show:--engine:*) words='simd transform dfs' ;;
    show:*:-*) words=' --all --grid --output --keep-going --layout --skip-lines --skip-cols --all-cells --threads --isa --engine --stats --quiet --help --version' ;;
    verify:--format:*) words='plain jsonl' ;;
    verify:--layout:*) words='rows tokens bare blocks' ;;
    verify:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    verify:--engine:*) words='simd transform dfs' ;;
    verify:*:-*) words=' --update --format --output --layout --skip-lines --skip-cols --all-cells --threads --isa --engine --stats --quiet --help --version' ;;
    validate:--protocol:*) words='plain testlib kattis' ;;
    validate:--format:*) words='plain jsonl' ;;
    validate:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    validate:*:-*) words=' --protocol --sides --cells --crlf --format --output --threads --isa --stats --quiet --help --version' ;;
    check:--protocol:*) words='testlib kattis cms' ;;
    check:--layout:*) words='rows tokens bare blocks' ;;
    check:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    check:--engine:*) words='simd transform dfs' ;;
    check:*:-*) words=' --protocol --layout --skip-lines --skip-cols --all-cells --threads --isa --engine --quiet --help --version' ;;
    gen:--family:*) words='uniform equal rising orientation border far-end dashes greedy peak diagonal wrap' ;;
    gen:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    gen:*:-*) words=' --rows --cols --count --min --max --family --npy --suite --sides --cells --seed --output --threads --isa --quiet --help --version' ;;
    stress:--format:*) words='plain jsonl' ;;
    stress:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    stress:*:-*) words=' --sides --cells --seed --rounds --time-limit --save --format --threads --isa --quiet --help --version' ;;
    package:--judge:*) words='kattis dmoj' ;;
    package:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    package:*:-*) words=' --judge --sides --cells --seed --threads --isa --quiet --help --version' ;;
    bench:--format:*) words='plain jsonl markdown svg' ;;
    bench:--layout:*) words='rows tokens bare blocks' ;;
    bench:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    bench:*:-*) words=' --seconds --label --from --compare --format --output --layout --skip-lines --skip-cols --all-cells --threads --isa --quiet --help --version' ;;
    worker:--protocol:*) words='testlib kattis' ;;
    worker:--layout:*) words='rows tokens bare blocks' ;;
    worker:--isa:*) words='auto scalar sse4 avx2 neon avx512' ;;
    worker:*:-*) words=' --protocol --sides --cells --crlf --keep-going --layout --skip-lines --skip-cols --all-cells --threads --isa --quiet --help --version' ;;
    *) [ "$COMP_CWORD" = 1 ] || [ "$before" = help ] || return 0
        words=$commands ;;
    esac
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}

# With no reply, bash offers files.
complete -o bashdefault -o default -F _tetro tetro
