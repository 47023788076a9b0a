#compdef tetro
# Written by `make completions`, from src/tool/cli/spec.c.

local command=solve
local -a flags names
names=(
    'solve:print the best sum of each grid (the default)'
    'show:draw each grid with its winning piece'
    'verify:check the answer files of tests, or write them'
    'validate:check a judge'\''s tests byte for byte'
    'check:judge a contestant'\''s output, for testlib, Kattis or CMS'
    'gen:write seeded grids, or a judge'\''s whole test set'
    'stress:find a small grid that a solution gets wrong, and say why'
    'package:write a whole problem for a Kattis-format judge or DMOJ'
    'bench:measure this machine, and compare it with others'
    'worker:answer requests on standard input, for a judge in any language'
)

if [[ $PREFIX != -* && ( $CURRENT = 2 || $words[2] = help ) ]]; then
    _describe command names || _files
    return
fi
if [[ -n ${(M)names:#$words[2]:*} ]]; then
    command=$words[2]
    shift words
    (( CURRENT-- ))
fi

[[ $command = (show) ]] && flags+=('--all[also draw the best place of each of the 19 orientations]')
[[ $command = (show) ]] && flags+=('--grid=[draw only grid K of each file, counting from 1]:K: ')
[[ $command = (verify) ]] && flags+=('--update[write each answer file that is missing or wrong]')
[[ $command = (validate) ]] && flags+=('--protocol=[act as a judge'\''s validator, on standard input]:protocol:(plain testlib kattis)')
[[ $command = (check) ]] && flags+=('--protocol=[which judge runs it]:protocol:(testlib kattis cms)')
[[ $command = (worker) ]] && flags+=('--protocol=[the rules of check and compare (testlib)]:protocol:(testlib kattis)')
[[ $command = (package) ]] && flags+=('--judge=[whose format to write]:judge:(kattis dmoj)')
[[ $command = (validate|stress|package|worker) ]] && flags+=('--sides=[the limits of rows and columns (4..500)]:A..B: ')
[[ $command = (validate|stress|package|worker) ]] && flags+=('--cells=[the limits of a cell (1..1000)]:A..B: ')
[[ $command = (validate|worker) ]] && flags+=('--crlf[lines must end in CRLF, not LF]')
[[ $command = (gen) ]] && flags+=('--rows=[the height of each grid]:R: ')
[[ $command = (gen) ]] && flags+=('--cols=[the width of each grid]:C: ')
[[ $command = (gen) ]] && flags+=('--count=[how many grids (1)]:T: ')
[[ $command = (gen) ]] && flags+=('--min=[the least cell (1)]:A: ')
[[ $command = (gen) ]] && flags+=('--max=[the greatest cell (1000)]:B: ')
[[ $command = (gen) ]] && flags+=('--family=[the kind of grid, from the list below (uniform)]:family:(uniform equal rising orientation border far-end dashes greedy peak diagonal wrap)')
[[ $command = (gen) ]] && flags+=('--npy[write a NumPy array, not text]')
[[ $command = (gen) ]] && flags+=('--suite=[write a judge'\''s test set, as NAME.in and NAME.ans]:DIR:_files')
[[ $command = (gen) ]] && flags+=('--sides=[the suite'\''s limits of rows and columns (4..500)]:A..B: ')
[[ $command = (gen) ]] && flags+=('--cells=[the suite'\''s limits of a cell (1..1000)]:A..B: ')
[[ $command = (gen|stress|package) ]] && flags+=('--seed=[the seed of the random cells (1)]:S: ')
[[ $command = (stress) ]] && flags+=('--rounds=[small random grids to try after the suite (1000)]:N: ')
[[ $command = (stress) ]] && flags+=('--time-limit=[the time allowed for one run (10)]:SECONDS: ')
[[ $command = (stress) ]] && flags+=('--save=[write the failing grid there, and its .ans beside it]:FILE:_files')
[[ $command = (bench) ]] && flags+=('--seconds=[how long to measure (10)]:N: ')
[[ $command = (bench) ]] && flags+=('--label=[what to call this run (its CPU and architecture)]:NAME: ')
[[ $command = (bench) ]] && flags+=('--from=[show a saved run, and measure nothing]:FILE:_files')
[[ $command = (bench) ]] && flags+=('--compare=[compare with a saved run; give it up to five times]:FILE:_files')
[[ $command = (solve) ]] && flags+=('--format=[the sums alone, or with their places as JSON or CSV]:format:(plain jsonl csv)')
[[ $command = (bench) ]] && flags+=('--format=[format]:format:(plain jsonl markdown svg)')
[[ $command = (verify|validate|stress) ]] && flags+=('--format=[plain text, or one JSON object a line]:format:(plain jsonl)')
[[ $command = (solve|show|verify|validate|gen|bench) ]] && flags+=({-o+,--output=}'[write the results to FILE, atomically]:FILE:_files')
[[ $command = (solve|show|worker) ]] && flags+=({-k,--keep-going}'[after a bad grid, print an error record and go on]')
[[ $command = (solve|show|verify|check|bench|worker) ]] && flags+=('--layout=[layout]:layout:(rows tokens bare blocks)')
[[ $command = (solve|show|verify|check|bench|worker) ]] && flags+=('--skip-lines=[with bare: drop N lines of titles or headings]:N: ')
[[ $command = (solve|show|verify|check|bench|worker) ]] && flags+=('--skip-cols=[with bare: drop N columns of labels]:N: ')
[[ $command = (solve|show|verify|check|bench|worker) ]] && flags+=('--all-cells[with bare: what looks like labels or totals is cells]')
[[ $command = (stress) ]] && flags+=({-j+,--threads=}'[N runs at once; 0, the default, is one for each CPU]:N: ')
[[ $command = (solve|show|verify|validate|check|gen|package|bench|worker) ]] && flags+=({-j+,--threads=}'[at most N threads; 0, the default, uses every CPU]:N: ')
[[ $command = (solve|show|verify|validate|check|gen|stress|package|bench|worker) ]] && flags+=('--isa=[the instruction set: auto, scalar, sse4, avx2, avx512 or neon (TETRO_ISA, or else auto)]:isa:(auto scalar sse4 avx2 neon avx512)')
[[ $command = (solve|show|verify|check) ]] && flags+=('--engine=[transform and dfs are slow, plain methods to check with]:engine:(simd transform dfs)')
[[ $command = (solve|show|verify|validate) ]] && flags+=('--stats[print totals and throughput on standard error]')
[[ $command = (solve|show|verify|validate|check|gen|stress|package|bench|worker) ]] && flags+=({-q,--quiet}'[print no notes or progress, only warnings and errors]')
[[ $command = (solve|show|verify|validate|check|gen|stress|package|bench|worker) ]] && flags+=({-h,--help}'[print this help]')
[[ $command = (solve|show|verify|validate|check|gen|stress|package|bench|worker) ]] && flags+=({-V,--version}'[print the version and the instruction sets]')

_arguments -s -S $flags '*:file:_files'
