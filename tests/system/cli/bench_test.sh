#!/bin/bash
# `fresnel bench` and `fresnel compare`. No figure that was timed is asserted.
source tests/system/lib.sh

name=$(fresnel bench --list | tail -n 1)
quick=(bench --small --repeats 2 --warm-up=0 --runs=1 "$name")
expect_failure 1 "no benchmark is named Absent" fresnel bench Absent
expect_failure 1 "needs a number from 1" fresnel bench --repeats=0
expect_failure 1 "has no tier" fresnel bench --tier=fast
expect_failure 1 "needs --image" fresnel bench --vm=other
expect_failure 1 "$name failed" fresnel "${quick[@]}" --image=Absent.image
if [ -n "$RUN" ]; then
  expect_failure 0 "answers are right" fresnel "${quick[@]}"
  expect_failure 1 "mean nothing" fresnel "${quick[@]}" --json=timed.json
else
  expect_failure 0 " ms ±" fresnel "${quick[@]}" --json=timed.json
  expect_failure 0 "interpreter (timed.json)" fresnel compare timed.json timed.json
  fresnel save Copy >/dev/null
  expect_failure 0 "Geometric mean" fresnel "${quick[@]}" --image=Copy.image --vm=fresnel
fi

# results FILE LABEL SAMPLES_OF_A SAMPLES_OF_B
results() {
  cat >"$1" <<TEXT
{"format": "fresnel-bench-1", "unit": "microseconds", "size": "full", "note": [null, true], "series": [
 {"label": "$2", "vm": "v", "machine": "m", "benchmarks": [
  {"name": "A", "samples": [$3]}, {"name": "B", "samples": [$4], "code_bytes": 2048}]}]}
TEXT
}
results slow.json slow "8000, 8000" "900, 1000, 1111.111"
results fast.json '<script>\"\u00e9\ud83d\ude00&' "1e3, 1000" "500, 500"
run fresnel compare slow.json fast.json --svg chart.svg
expect_equal 0 "$status"
for part in "8.00 ms ±0%" "8.00x ±0%" "2.00x ±30%" "4.00x ±14%" '<script>"é😀&'; do
  expect_contains "$part" "$stdout"
done
for report in comparison.html chart.svg; do
  expect_contains "&#60;script&#62;&#34;é😀&#38;" "$(cat $report)"
  if grep -q "<script" $report; then fail "a name is not escaped in $report"; fi
done

# As an editor may save it; and a label may hold any bytes of a file's name.
results plain.json $'caf\xe9' "4000" "1000"
LC_ALL=C sed $'1s/^/\xef\xbb\xbf/; s/$/\r/' plain.json >saved.json
expect_failure 0 "2.00x" fresnel compare slow.json saved.json

# expect_refusal CAUSE SED_SCRIPT
expect_refusal() {
  sed "$2" slow.json >bad.json
  expect_failure 1 "$1" fresnel compare slow.json bad.json
  expect_contains "bad.json" "$stderr"
}
expect_refusal ":3: not valid JSON" 's/8000,/8000,,/'
expect_refusal "not valid JSON" 3d
expect_refusal "not a results file" s/fresnel-bench/other/
expect_refusal "cannot be compared with instruction counts" s/microseconds/instructions/
expect_refusal "small problem sizes" s/full/small/
expect_refusal "the benchmarks differ: C" 's/"B"/"C"/'
expect_refusal "twice" 's/"B"/"A"/'
expect_refusal "positive" s/900/-900/
expect_refusal "no samples" 's/8000, 8000//'
expect_failure 1 "absent.json: No such file" fresnel compare slow.json absent.json
expect_failure 1 "needs two series" fresnel compare slow.json
expect_failure 1 "cannot write absent/a.html" fresnel compare slow.json fast.json --html=absent/a.html
