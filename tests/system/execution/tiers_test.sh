#!/bin/bash
# When each tier starts, what the optimiser removes, and what drops its code: docs/jit.md.
source tests/system/lib.sh

count_of() { sed -n "s/^$1: \([0-9]*\).*/\1/p" <<<"$stderr"; }
expect_lacks() { [[ $2 != *"$1"* ]] || fail "did not expect '$1' in '$2'"; }

# `call` runs K>>probe so many times, from code that cannot inline it.
prelude="k := Object subclass: #K instanceVariableNames: 'x' classVariableNames: '' package: 'T'.
  call := [ :times :object | 1 to: times do: [ :i | object withArgs: #( ) executeMethod: k >> #probe ] ]."

# traced SCRIPT [OPTION...]: leaves the trace in $stderr.
traced() {
  run fresnel --trace=optimizer,deoptimization "${@:2}" eval "$prelude $1. 0"
  expect_equal 0 "$status"
}

# ---- Thresholds

# tiers_of SCRIPT [OPTION...]: those that compile K>>probe.
tiers_of() {
  fresnel --perf-map --stress=in-line "${@:2}" eval "$prelude $1. 0" >/dev/null &
  wait $! || echo "status $?"
  touch "/tmp/perf-$!.map"
  mv "/tmp/perf-$!.map" map
  sed -n 's/^[0-9a-f]* [0-9a-f]* K>>probe \[\([a-z]*\).*/\1/p' map | uniq | xargs
}
calls() { echo "k compile: 'probe ^ x isNil'. call value: $1 value: k new"; }
turns() { echo "k compile: 'probe 1 to: $1 do: [ :i | x := i ]'. k new probe"; }
for work in calls turns; do
  expect_equal "" "$(tiers_of "$($work 140)")"
  expect_equal baseline "$(tiers_of "$($work 160)")"
  expect_equal baseline "$(tiers_of "$($work 1600)")"
  expect_equal "baseline optimized" "$(tiers_of "$($work 1700)")"
done
expect_equal baseline "$(tiers_of "$(calls 5000)" --tier=baseline)"
expect_equal "" "$(tiers_of "$(calls 5000)" --tier=interpreter)"

# ---- What is left to the baseline

fresnel build-image --bytecodes=v3 v3.image "$ROOT/image/kernel"
expect_equal "baseline optimized" "$(tiers_of "$(calls 5000)" v3.image)"
expect_equal baseline "$(tiers_of "k compile: 'probe ^ [ x ]'. call value: 5000 value: k new" v3.image)"
# The second bytecode is made to pop into the argument.
assigning="k compile: 'probe: a | t | t := a. ^ t'. m := k >> #probe:. m at: m initialPC + 1 put: TARGET.
  1 to: 5000 do: [ :i | k new withArgs: { i } executeMethod: m ]"
traced "${assigning/TARGET/209}"
expect_contains "optimizing K>>probe:" "$stderr"
traced "${assigning/TARGET/208}"
expect_lacks "optimizing K>>probe:" "$stderr"

# ---- What the optimiser removes

traced "k compile: 'probe | sum | sum := 0. #( 1 2 ) do: [ :each | sum := sum + each ].
    ^ sum + (x at: #absent ifAbsent: [ 1 ])'.
  call value: 5000 value: (k new instVarAt: 1 put: IdentityDictionary new; yourself)"
for part in ">>do:" ">>at:ifAbsent:" "inlined [] in K>>probe"; do
  expect_contains "$part" "$(sed -n '/^optimizing K>>probe/,/ bytes in /p' <<<"$stderr" | grep inlined)"
done

# Each turn would make a point, a float that is no immediate, a closure, a context and a temp vector.
allocating="k compile: 'step: a | n | n := a. #( 1 ) do: [ :each | n := (n * 1.0e200 @ each) x ]. ^ n > 0.0'.
  k compile: 'probe 1 to: 1000000 do: [ :i | self step: 2.0 ]'. k new probe"
traced "$allocating" --stats --tier=baseline
unoptimized=$(count_of scavenges)
traced "$allocating" --stats
[ "$(count_of scavenges)" -lt $((unoptimized / 10)) ] || fail "$unoptimized scavenges became $stderr"

# A recursion that is inlined no further still has its base case in line, unless that is a rare one.
recurring() {
  traced "k compile: 'walk: n ^ $1'; compile: 'probe ^ self walk: 9'. call value: 200 value: k new"
}
recurring 'n < 2 ifTrue: [ 1 ] ifFalse: [ (self walk: n - 1) + (self walk: n - 2) ]'
expect_contains "K>>walk:: but its base case is inlined" "$stderr"
recurring 'n = 0 ifTrue: [ 1 ] ifFalse: [ 1 + (self walk: n - 1) ]'
expect_contains "K>>walk:: recursive" "$stderr"
expect_lacks "base case" "$stderr"

traced "k compile: 'probe x := 0.5. 1 to: 9 do: [ :i | x := x + (#( 0.5 0.25 ) at: (i bitAnd: 1) + 1) ]'. call value: 5000 value: k new" \
  --trace=passes --disassemble='K>>probe'
expect_contains "; store: " "$stderr"

# overflow_checks EXPRESSION: in its optimised code.
overflow_checks() {
  traced "k compile: 'probe ^ $1'. call value: 5000 value: (k new instVarAt: 1 put: 3; yourself)" \
    --disassemble='K>>probe'
  sed -n '/^==== K>>probe \[optimized/,$p' <<<"$stdout" | grep -c _overflow || true
}
expect_equal 1 "$(overflow_checks 'x + 1')"
expect_equal 0 "$(overflow_checks '(x bitAnd: 255) + 1')"

# inlined_of COUNT: at a send that has met so many classes.
inlined_of() {
  traced "objects := (1 to: $1) collect: [ :i |
      (k subclass: ('K' , i printString) asSymbol instanceVariableNames: '' classVariableNames: '' package: 'T')
        compile: 'kind ^ x isNil'; new ].
    k compile: 'probe x := x \\\\ $1 + 1. ^ (Objects at: x) kind'. Smalltalk at: #Objects put: objects.
    call value: 2000 value: (k new instVarAt: 1 put: 0; yourself)"
  grep -c 'inlined K[0-9]>>kind' <<<"$stderr" || true
}
expect_equal "6 0" "$(inlined_of 6) $(inlined_of 7)"

# ---- The code zone

zone='(Smalltalk vm parameterAt: 46) >> 20'
expect_output 8 fresnel --codeSize=8M eval "$zone"
if [ -z "$RUN${ASAN_OPTIONS:-}" ] && [ "$(uname)" = Linux ]; then
  expect_output 128 fresnel eval "$zone"
  (ulimit -v 4000000 && expect_output 64 fresnel eval "$zone")
  (ulimit -d 409600 && expect_output true fresnel eval "$zone between: 30 and: 50")
fi

# ---- What drops code

# after CHANGE: the trace of a change to hot code. K>>probe holds `x` while it calls out to `hook`.
after() {
  traced "Smalltalk at: #Global put: 1 -> 2; at: #Hook put: [ ].
    k compile: 'one ^ 1'; compile: 'probe | held | held := x. Hook valueWithArguments: #( ). ^ held + self one + Global value'.
    o := k new. o instVarAt: 1 put: 3. p := k new. p instVarAt: 1 put: 3.
    change := [ ]. Smalltalk at: #Hook put: [ change valueWithArguments: #( ) ].
    call value: 5000 value: o. $1" --stats
  expect_contains "optimizing K>>probe" "$stderr"
}
drops() { after "$1" && expect_contains "dropped the code of K>>probe: $2" "$stderr"; }
drops "o instVarAt: 1 put: SmallInteger maxVal. o probe" overflow
drops "k compile: 'one ^ 2'" "a method changed"
drops "k superclass: Magnitude" ""
drops "Smalltalk at: #Global put: 3 -> 4" "a global or a class changed"
drops "(Smalltalk at: #Global) becomeForward: 3 -> 4" "a constant changed its identity"
for change in "o become: p" "thisContext sender sender sender sender tempAt: 1 put: 4"; do
  after "change := [ $change ]. o probe"
  expect_lacks "dropped the code of K>>probe" "$stderr"
  [ "$(count_of "frames deoptimized")" -ge 1 ] || fail "no frame was rebuilt: $stderr"
done

# An inlined activation whose context is asked for again and again gets a frame of its own.
asking="k compile: 'ask ^ x ifNotNil: [ thisContext sender ]'; compile: 'inner ^ self ask'; compile: 'probe ^ self inner'.
  o := k new. call value: 5000 value: o. o instVarAt: 1 put: 1. call value: TIMES value: o"
traced "${asking/TIMES/20}"
expect_lacks "often needed" "$stderr"
traced "${asking/TIMES/30}"
expect_contains "dropped the code of K>>probe: its contexts are often needed" "$stderr"
