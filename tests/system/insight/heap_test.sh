#!/bin/bash
# `fresnel heap` names a leak first, with its path; and the heap is written at OutOfMemory.
source tests/system/insight/lib.sh

fresnel shop.image eval --save "
  Object subclass: #Visit instanceVariableNames: 'payload next' classVariableNames: 'Log' package: 'Shop'.
  (Smalltalk at: #Visit) compile: 'initialize payload := ByteArray new: 10000'; compile: 'next: visit next := visit'.
  (Smalltalk at: #Visit) class compile: 'log ^ Log ifNil: [ Log := OrderedCollection new ]'" >/dev/null

# grown NAME EXPRESSION: NAME.image is shop.image after the expression.
grown() {
  cp shop.image "$1.image"
  fresnel "$1.image" eval --save "$2. nil" >/dev/null
}
first_finding() { fresnel heap "$@" | sed -n '/^1\. /,/^$/p'; }

# A weak reference holds nothing.
grown leak '300 timesRepeat: [ Visit log add: Visit new ]. Smalltalk at: #Weak put: (WeakArray withAll: Visit log)'
expect_output "1. class variable Log of Visit: 2.9 MB, 87% of the heap
   Path:     class variable Log of Visit -> value: an OrderedCollection -> array: an Array -> [1] a Visit
   Retains:  2.9 MB
   Holds:    300 Visit, with 2.9 MB
               300 ByteArray, with 2.9 MB" eval "first_finding leak.image | sed 's/8[0-9]\\.[0-9]%/87%/'"
fresnel heap leak.image | has -E '^ +7\.0 KB +300  Visit$' || fail "$(fresnel heap leak.image)"

# What leaks may still be in a cache, and then neither retains it.
grown shared '300 timesRepeat: [ Visit log add: Visit new ].
  Smalltalk at: #Cache put: { Dictionary new }. Visit log do: [ :each | (Smalltalk at: #Cache) first at: each identityHash put: each ]'
run first_finding shared.image
expect_contains '1. class variable Log of Visit: 2.9 MB' "$stdout"
expect_contains 'Also by:  global Cache -> value: an Array -> [1] a Dictionary -> array: an Array -> [' "$stdout"
expect_contains 'other holders also lead to the remaining 2.9 MB' "$stdout"

# What grew comes before what is large.
grown before 'Smalltalk at: #Large put: (ByteArray new: 9000000)'
grown after 'Smalltalk at: #Large put: (ByteArray new: 9000000). 100 timesRepeat: [ Visit log add: Visit new ]'
expect_contains '1. global Large: 8.6 MB' "$(first_finding after.image)"
expect_contains '1. class variable Log of Visit: +98' "$(first_finding before.image after.image)"
fresnel heap before.image after.image | has -E '^ +\+2\.3 KB +\+100 +2\.3 KB +100  Visit$' || fail "no growth by class"
expect_contains 'Nothing grew' "$(fresnel heap after.image after.image)"
expect_output "The report is in growth.html." fresnel heap --html growth.html before.image after.image
expect_equal 600 "$(stat -c %a growth.html)"
"$HERE/check_profile.py" growth.html | has '^class variable Log of Visit;.*;Visit;ByteArray 1001600$' || fail "not in the page"

# A long list whose links are also in a table: a quadratic algorithm would not finish.
grown list '| table last | table := Array new: 400000.
  1 to: table size do: [ :i | last := { last. nil }. table at: i put: last ].
  Smalltalk at: #List put: { last. table }'
expect_contains '1. global List: 12.2 MB' "$(first_finding list.image)"
grown chain 'Smalltalk at: #Chain put: ((1 to: 50) inject: (ByteArray new: 3000000) into: [ :rest :i | { nil -> rest } ])'
expect_contains '1. global Chain: 2.9 MB' "$(first_finding chain.image)"

head -c 200000 leak.image >cut.image
expect_failure 1 "cut.image: " fresnel heap cut.image
cp leak.image damaged.image
printf '\370\377\377\177\0\1\0\0%.0s' $(seq 100) | dd of=damaged.image bs=8 seek=20000 conv=notrunc status=none
expect_failure 1 "damaged" fresnel heap shop.image damaged.image
expect_failure 1 "damaged" fresnel --ignore-checksum heap damaged.image
expect_failure 1 "one image or two" fresnel heap
expect_failure 1 "ends in .html, not 'before.image'" fresnel heap --html before.image after.image

# At the first OutOfMemory, before the handler lets go; not when a collection finds room.
oom() { run fresnel --maxOldSpaceSize=40M --heap-on-out-of-memory="$1" shop.image eval "$2"; }
oom none.image '1 to: 10 do: [ :i | ByteArray new: 15000000 ]. 3'
expect_equal 3 "$stdout$stderr"
for object in 'Visit new' 'ByteArray new: 3000000'; do
  rm -f full.image
  oom full.image "2 timesRepeat: [ [ [ Visit log add: ($object) ] repeat ] on: OutOfMemory do: [ :e | Visit log removeAll ] ]. 3"
  expect_equal 3 "$stdout"
  expect_equal "fresnel: out of memory; the heap is in full.image, for \`fresnel heap\`" "$stderr"
  expect_equal 600 "$(stat -c %a full.image)"
  expect_contains '1. class variable Log of Visit: 3' "$(first_finding full.image)"
done
oom leak.image '[ ByteArray new: 90000000 ] on: OutOfMemory do: [ :e | 3 ]'
expect_contains 'cannot make leak.image: File exists' "$stderr"
oom absent/full.image 3
expect_equal "fresnel: cannot write absent/full.image: No such file or directory" "$stdout$stderr"
mkdir dumps
oom dumps 3
expect_equal "fresnel: cannot write dumps: Is a directory" "$stdout$stderr"
