# shellcheck shell=bash
# Only the form of the figures is checked here, never their size.

test_bench_reports_each_work() {
    needs_plain_build
    tetro bench -j 2 --format jsonl -o records 2>/dev/null &
    exits 0 tetro bench -j 1 --isa scalar
    wait $!
    grep -qE '^scanner +500x500 +scalar +1 +[0-9.]+ GB/s +\+/- *[0-9]+% +#+$' out
    has records '{"work":"memory",'
    for isa in $(tetro --version | sed -n 's/^available://p'); do
        has records "{\"work\":\"call\",\"rows\":4,\"cols\":4,\"isa\":\"$isa\",\"threads\":1,"
        for work in kernel scanner both; do
            for side in 4 500; do
                has records "{\"work\":\"$work\",\"rows\":$side,\"cols\":$side,\"isa\":\"$isa\",\"threads\":2,"
            done
        done
    done
}
