# shellcheck shell=bash
# Tries the tab completions of share/completions in bash, zsh and fish.

# Each line has what is typed before a tab, and then what the tab must complete it to.
cases() {
    cat <<'CASES'
veri|verify
help pack|help package
bat|batch.txt
solve bat|solve batch.txt
--keep|--keep-going
--format c|--format csv
solve --format=j|solve --format=jsonl
bench --format m|bench --format markdown
bench --from bat|bench --from batch.txt
solve --format m|solve --format m
solve --upd|solve --upd
verify --upd|verify --update
show -j 2 --gr|show -j 2 --grid
worker --layout bl|worker --layout blocks
check --protocol c|check --protocol cms
gen --family diag|gen --family diagonal
gen --isa sc|gen --isa scalar
stress --time|stress --time-limit
solve -o bat|solve -o batch.txt
CASES
}

# completes SHELL SETUP: types each case on a terminal, where "tetro" records its arguments
completes() {
    needs "${1%% *}" script
    touch batch.txt
    cases | cut -d '|' -f 2 >wanted
    {
        echo "$2"
        echo 'tetro() { echo "$*" >>typed; }'
        cases | sed 's/^\(.*\)|.*/tetro \1\t/'
        echo exit
    } >keys
    HOME=$PWD TERM=xterm INPUTRC=/dev/null on_terminal "$1" <keys >screen
    # A shell may add = to the name of an option that takes a value.
    sed 's/=$//' typed | diff wanted -
}

test_bash() {
    completes "bash --norc -i" ". '$ROOT/share/completions/tetro.bash'"
}

test_zsh() {
    mkdir functions
    cp "$ROOT/share/completions/tetro.zsh" functions/_tetro
    completes "zsh -f -i" "fpath=(\$PWD/functions \$fpath); autoload compinit; compinit -u -D"
}

# Fish can be asked what a tab would offer.
test_fish() {
    needs fish
    touch batch.txt
    local typed line
    while IFS='|' read -r typed line; do
        # shellcheck disable=SC2016
        HOME=$PWD/.home exits 0 fish --no-config -c 'source $argv[1]; complete -C "tetro $argv[2]"' \
            -- "$ROOT/share/completions/tetro.fish" "$typed"
        is err
        # Fish also lists fuzzy matches, but a tab prefers those that start with what was typed.
        cut -f 1 out | { grep -- "^${typed##* }" || true; } >offered
        if [ "$typed" = "$line" ]; then is offered; else is offered "${line##* }"; fi
    done < <(cases)
}
