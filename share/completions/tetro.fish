# Written by `make completions`, from src/tool/cli/spec.c.

function __tetro_runs
    set -l name (commandline -opc)[2]
    contains -- "$name" solve show verify validate check gen stress package bench worker; or set name solve
    contains -- $name $argv
end

function __tetro_wants_command
    set -l arguments (commandline -opc)[2..]
    contains -- "$arguments" '' help
end

complete -c tetro -n __tetro_wants_command -a solve -d 'print the best sum of each grid (the default)'
complete -c tetro -n __tetro_wants_command -a show -d 'draw each grid with its winning piece'
complete -c tetro -n __tetro_wants_command -a verify -d 'check the answer files of tests, or write them'
complete -c tetro -n __tetro_wants_command -a validate -d 'check a judge'\''s tests byte for byte'
complete -c tetro -n __tetro_wants_command -a check -d 'judge a contestant'\''s output, for testlib, Kattis or CMS'
complete -c tetro -n __tetro_wants_command -a gen -d 'write seeded grids, or a judge'\''s whole test set'
complete -c tetro -n __tetro_wants_command -a stress -d 'find a small grid that a solution gets wrong, and say why'
complete -c tetro -n __tetro_wants_command -a package -d 'write a whole problem for a Kattis-format judge or DMOJ'
complete -c tetro -n __tetro_wants_command -a bench -d 'measure this machine, and compare it with others'
complete -c tetro -n __tetro_wants_command -a worker -d 'answer requests on standard input, for a judge in any language'
complete -c tetro -n '__tetro_runs show' -l all -d 'also draw the best place of each of the 19 orientations'
complete -c tetro -n '__tetro_runs show' -l grid -x -d 'draw only grid K of each file, counting from 1'
complete -c tetro -n '__tetro_runs verify' -l update -d 'write each answer file that is missing or wrong'
complete -c tetro -n '__tetro_runs validate' -l protocol -x -a 'plain testlib kattis' -d 'act as a judge'\''s validator, on standard input'
complete -c tetro -n '__tetro_runs check' -l protocol -x -a 'testlib kattis cms' -d 'which judge runs it'
complete -c tetro -n '__tetro_runs worker' -l protocol -x -a 'testlib kattis' -d 'the rules of check and compare (testlib)'
complete -c tetro -n '__tetro_runs package' -l judge -x -a 'kattis dmoj' -d 'whose format to write'
complete -c tetro -n '__tetro_runs validate stress package worker' -l sides -x -d 'the limits of rows and columns (4..500)'
complete -c tetro -n '__tetro_runs validate stress package worker' -l cells -x -d 'the limits of a cell (1..1000)'
complete -c tetro -n '__tetro_runs validate worker' -l crlf -d 'lines must end in CRLF, not LF'
complete -c tetro -n '__tetro_runs gen' -l rows -x -d 'the height of each grid'
complete -c tetro -n '__tetro_runs gen' -l cols -x -d 'the width of each grid'
complete -c tetro -n '__tetro_runs gen' -l count -x -d 'how many grids (1)'
complete -c tetro -n '__tetro_runs gen' -l min -x -d 'the least cell (1)'
complete -c tetro -n '__tetro_runs gen' -l max -x -d 'the greatest cell (1000)'
complete -c tetro -n '__tetro_runs gen' -l family -x -a 'uniform equal rising orientation border far-end dashes greedy peak diagonal wrap' -d 'the kind of grid, from the list below (uniform)'
complete -c tetro -n '__tetro_runs gen' -l npy -d 'write a NumPy array, not text'
complete -c tetro -n '__tetro_runs gen' -l suite -r -d 'write a judge'\''s test set, as NAME.in and NAME.ans'
complete -c tetro -n '__tetro_runs gen' -l sides -x -d 'the suite'\''s limits of rows and columns (4..500)'
complete -c tetro -n '__tetro_runs gen' -l cells -x -d 'the suite'\''s limits of a cell (1..1000)'
complete -c tetro -n '__tetro_runs gen stress package' -l seed -x -d 'the seed of the random cells (1)'
complete -c tetro -n '__tetro_runs stress' -l rounds -x -d 'small random grids to try after the suite (1000)'
complete -c tetro -n '__tetro_runs stress' -l time-limit -x -d 'the time allowed for one run (10)'
complete -c tetro -n '__tetro_runs stress' -l save -r -d 'write the failing grid there, and its .ans beside it'
complete -c tetro -n '__tetro_runs bench' -l seconds -x -d 'how long to measure (10)'
complete -c tetro -n '__tetro_runs bench' -l label -x -d 'what to call this run (its CPU and architecture)'
complete -c tetro -n '__tetro_runs bench' -l from -r -d 'show a saved run, and measure nothing'
complete -c tetro -n '__tetro_runs bench' -l compare -r -d 'compare with a saved run; give it up to five times'
complete -c tetro -n '__tetro_runs solve' -l format -x -a 'plain jsonl csv' -d 'the sums alone, or with their places as JSON or CSV'
complete -c tetro -n '__tetro_runs bench' -l format -x -a 'plain jsonl markdown svg' -d 'format'
complete -c tetro -n '__tetro_runs verify validate stress' -l format -x -a 'plain jsonl' -d 'plain text, or one JSON object a line'
complete -c tetro -n '__tetro_runs solve show verify validate gen bench' -l output -s o -r -d 'write the results to FILE, atomically'
complete -c tetro -n '__tetro_runs solve show worker' -l keep-going -s k -d 'after a bad grid, print an error record and go on'
complete -c tetro -n '__tetro_runs solve show verify check bench worker' -l layout -x -a 'rows tokens bare blocks' -d 'layout'
complete -c tetro -n '__tetro_runs solve show verify check bench worker' -l skip-lines -x -d 'with bare: drop N lines of titles or headings'
complete -c tetro -n '__tetro_runs solve show verify check bench worker' -l skip-cols -x -d 'with bare: drop N columns of labels'
complete -c tetro -n '__tetro_runs solve show verify check bench worker' -l all-cells -d 'with bare: what looks like labels or totals is cells'
complete -c tetro -n '__tetro_runs stress' -l threads -s j -x -d 'N runs at once; 0, the default, is one for each CPU'
complete -c tetro -n '__tetro_runs solve show verify validate check gen package bench worker' -l threads -s j -x -d 'at most N threads; 0, the default, uses every CPU'
complete -c tetro -n '__tetro_runs solve show verify validate check gen stress package bench worker' -l isa -x -a 'auto scalar sse4 avx2 neon avx512' -d 'the instruction set: auto, scalar, sse4, avx2, avx512 or neon (TETRO_ISA, or else auto)'
complete -c tetro -n '__tetro_runs solve show verify check' -l engine -x -a 'simd transform dfs' -d 'transform and dfs are slow, plain methods to check with'
complete -c tetro -n '__tetro_runs solve show verify validate' -l stats -d 'print totals and throughput on standard error'
complete -c tetro -n '__tetro_runs solve show verify validate check gen stress package bench worker' -l quiet -s q -d 'print no notes or progress, only warnings and errors'
complete -c tetro -n '__tetro_runs solve show verify validate check gen stress package bench worker' -l help -s h -d 'print this help'
complete -c tetro -n '__tetro_runs solve show verify validate check gen stress package bench worker' -l version -s V -d 'print the version and the instruction sets'
