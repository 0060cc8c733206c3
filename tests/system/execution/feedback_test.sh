#!/bin/bash
# What optimised code learns while it runs, with the thresholds that ship.
source tests/system/lib.sh

# trace_of EXPECTED SCRIPT: leaves in $stderr what was inlined after the first recompilation.
trace_of() {
  expect_output "$1" fresnel --trace=optimizer eval "$2"
  [[ $stderr == *"its probes found more to inline"* ]] || fail "nothing was compiled again: $stderr"
  stderr=${stderr#*its probes found more to inline}
}

# A send that has met many classes, and then meets one.
trace_of 1000000 "
  | classes sum |
  classes := (1 to: 9) collect: [ :i |
    (Object subclass: ('Kind' , i printString) asSymbol instanceVariableNames: '' classVariableNames: '' package: 'Kinds')
      compile: 'weight ^ self class name size - 4'; yourself ].
  Object compile: 'weigh: objects ^ objects inject: 0 into: [ :sum :each | sum + each weight ]'.
  1000 timesRepeat: [ nil weigh: (classes collect: [ :each | each new ]) ].
  sum := 0.
  100000 timesRepeat: [ sum := sum + (nil weigh: (Array new: 10 withAll: classes last new)) ].
  sum"
expect_contains "inlined Kind9>>weight" "$stderr"

# Blocks that are kept in an object, in a loop that never returns to its caller.
trace_of 1500000 "
  | blocks sum |
  Object compile: 'one ^ [ 1 ]'; compile: 'two ^ [ 2 ]'.
  blocks := { nil one. nil two }.
  sum := 0.
  1 to: 1000000 do: [ :i | sum := sum + (blocks at: i \\\\ 2 + 1) value ].
  sum"
expect_contains "inlined [] in Object>>one" "$stderr"
expect_contains "inlined [] in Object>>two" "$stderr"

# Methods that are seldom called, but whose blocks are hot.
expect_output 12 fresnel --trace=optimizer eval "
  | data |
  data := Array new: 20000 withAll: 1.
  1 to: 12 do: [ :i | Object compile: 'walk' , i printString , ': data data do: [ :each | each + ' , i printString , ' ]' ].
  30 timesRepeat: [ 1 to: 12 do: [ :i | nil perform: ('walk' , i printString , ':') asSymbol with: data ] ].
  12"
expect_contains "optimizing Object>>walk12:" "$stderr"

# Each pass can be left out, and shows its graph.
passes=$(fresnel --skip-passes=none eval 1 2>&1 | sed -n 's/.*with commas, of \([a-z_ ]*\).*/\1/p') || true
show_passes() { fresnel --trace=passes --disassemble='Integer>>benchFib' "$@" eval '20 benchFib' | tail -n 1; }
expect_output 21891 show_passes
for pass in ${passes:?}; do expect_contains "---- after $pass" "$stderr"; done
for pass in $passes; do
  expect_output 21891 show_passes --skip-passes="$pass"
  [[ $stderr != *"---- after $pass"* ]] || fail "$pass ran"
done

# A loop that would divide by a constant zero, but never turns. Once its checks have failed before
# it, they stay inside, and the division must stay with them.
expect_output 0 fresnel --trace=deoptimization eval "
  Object compile: 'divide: x by: d times: n | last | last := 0. 1 to: n do: [ :i | last := x // d ]. ^ last'.
  Object compile: 'never: x times: n ^ self divide: x + 1 by: 0 times: n'.
  20 timesRepeat: [ nil divide: 12 by: 4 times: 3 ].
  #( #never:times: ) inject: 0 into: [ :sum :selector |
    1 to: 100000 do: [ :i | nil perform: selector with: i with: 0 ]. sum ]"
expect_contains "a check moved out of a loop" "$stderr"

# A block that the compiler gives up on must not cost the routine that evaluates it its code.
trace_of 0 "
  | blocks |
  Object compile: 'wordAt: index put: word <primitive: 61> self primitiveFailed'.
  Object compile: 'scribble | float | float := 1.0e300 * 2. ^ [ float wordAt: 1 put: 0 ]'.
  Object compile: 'evaluate: block ^ block value'.
  blocks := { nil scribble }.
  #( #evaluate: ) inject: 0 into: [ :sum :selector |
    200000 timesRepeat: [ nil perform: selector with: blocks first ]. sum ]"
[[ $stderr == *$'optimizing Object>>evaluate:\n  gave up'* ]] || fail "it was not refused: $stderr"
[[ $stderr == *$'optimizing Object>>evaluate:\n  '[0-9]* ]] || fail "it has no code: $stderr"
