# shellcheck shell=bash
# `tetro validate`: its messages, its limits and the judges' protocols.

test_names_place_and_rule_and_goes_on() {
    sample 1 | sed '3s/$/ /' >a.in
    sample 2 >b.in
    exits 1 tetro validate a.in b.in
    is out "a.in: invalid" "b.in: ok"
    is err "tetro: a.in:3:10: a trailing space is not allowed" "tetro: 2 files: 1 ok, 1 failed"
    exits 1 tetro validate --format jsonl a.in
    is out '{"file":"a.in","status":"invalid","line":3,"column":10,"error":"a trailing space is not allowed"}'
}

test_named_files_are_decompressed() {
    needs gzip
    sample 1 | gzip >good.gz
    sample 1 | sed '3s/$/ /' | gzip >bad.gz
    tetro gen --rows 500 --cols 500 | gzip >large.gz
    head -c -4 large.gz >cut.gz
    exits 1 tetro validate good.gz bad.gz large.gz cut.gz
    is out "good.gz: ok" "bad.gz: invalid" "large.gz: ok" "cut.gz: error"
    has err "bad.gz:3:10: a trailing space is not allowed"
    has err "cut.gz: gzip failed"
    exits 1 tetro validate <good.gz
    exits 43 tetro validate --protocol kattis <good.gz
}

test_limits_can_be_set() {
    printf '2 2\r\n0 -5\r\n7 5000\r\n' >a.in
    exits 0 tetro validate --sides 2..3 --cells -5..5000 --crlf a.in
    exits 1 tetro validate --sides 2..3 --cells -5..5000 a.in
    exits 1 tetro validate --sides 2..3 --cells -5..4999 --crlf a.in
    exits 1 tetro validate --cells -5..5000 --crlf a.in
}

test_judges_protocols() {
    local testlib=(tetro validate --protocol testlib --testset tests --group 1
        --testOverviewLogFileName log)
    local kattis=(tetro validate --protocol kattis -h --subtask=2 small)
    tetro gen --rows 500 --cols 500 | tee valid | exits 0 "${testlib[@]}"
    exits 42 "${kattis[@]}" <valid
    # shellcheck disable=SC2016
    for damage in '1s/^/\xef\xbb\xbf/' 's/$/\r/' '300s/$/ /' '$s/$/\n/' '300s/^/+/' '300s/^/0/' \
        '300s/ /\x00/' '300s/ /  /' '300s/ /\t/' '300s/^[0-9]*/1001/' '300s/^[0-9]*/0/' '$d' \
        '1s/^500/501/; $p'; do
        sed "$damage" valid >invalid
        exits 3 "${testlib[@]}" <invalid
        grep -q '^FAIL stdin:[0-9]*:[0-9]*: ' err
        exits 43 "${kattis[@]}" <invalid
    done
    head -c -1 valid >invalid
    exits 3 "${testlib[@]}" <invalid
    has err "the final newline is missing"
}

test_judges_protocol_warns_of_an_unknown_option() {
    sample 1 | exits 42 tetro validate --protocol kattis --cels 1..5
    is err 'tetro: warning: ignoring the unknown option "--cels"'
    sample 1 | exits 0 tetro validate --protocol testlib --testOverviewLogFileName log -x word
    is err
}
