#!/bin/bash
# The warm-up file: what it recalls, where it is, and what it must never harm.
source tests/system/lib.sh

work() { echo "| d | d := Dictionary new. 1 to: $1 do: [ :i | d at: i printString put: i / 7 ]. d size"; }
long=$(work 20000) short=$(work 40)
count_of() { sed -n "s/^$1: \([0-9]*\).*/\1/p" <<<"$stderr"; }
recalled() { count_of "recalled from the warm-up file"; }

# expect_hot OPTION... IMAGE: forty turns, too few to be compiled, run optimised code.
expect_hot() {
  expect_output 40 fresnel --stats --stress=in-line "$@" eval "$short"
  [ "$(count_of "optimized compilations")" -ge 5 ] || fail "$*: too little was optimised: $stderr"
}

fresnel save first >/dev/null
expect_output 40 fresnel --stats --stress=in-line first.image eval "$short"
cold=$(count_of "optimized compilations")
[ "$cold" -lt 5 ] || fail "$cold routines are hot without a file"
expect_output 20000 fresnel --stress=in-line --warm-up=named first.image eval "$long"
expect_equal 600 "$(stat -c %a named)"
cp named pristine
expect_hot --warm-up=named first.image
# Its feedback is recalled too, so the code knows of paths that have not run yet.
[ "$(count_of deoptimizations)" -le 2 ] || fail "the code lacked feedback: $stderr"

# What became hot late is not compiled by a run that ends before that.
late="#( 1 2 ) printString. (1 / 3) asFloat printString. 100 factorial printString. 'a b' substrings.
  (Set withAll: 'abc') asSortedCollection reversed. [ 1 / 0 ] on: ZeroDivide do: [ :e | e description ]."
expect_output 20000 fresnel --stress=in-line --warm-up=late first.image eval "[ $late ] value. [ $long ] value"
expect_output 40 fresnel --stats --stress=in-line --warm-up=late first.image eval "$short"
expect_equal 0 "$(recalled)"

# A run too short to read a named file still makes one that is missing.
expect_output 20000 fresnel --warm-up=new first.image eval "$long"
[ -s new ] || fail "the named file was not made"

# A run with nothing to add writes nothing.
expect_output 20000 fresnel --stress=in-line --warm-up=named first.image eval "$long"
cmp named pristine

# A later save, and the same sources built again with their classes at other indices.
fresnel first.image save later >/dev/null
expect_hot --warm-up=named later.image
mkdir A-First
for name in A B C; do echo "Class { #name : 'Early$name', #superclass : 'Object' }" >"A-First/Early$name.class.st"; done
fresnel build-image rebuilt.image A-First "$ROOT/image/kernel"
hash_in() { fresnel "$1" eval 'Fraction identityHash'; }
[ "$(hash_in first.image)" != "$(hash_in rebuilt.image)" ] || fail "the classes have not moved"
expect_hot --warm-up=named rebuilt.image
[ "$(count_of deoptimizations)" -le 2 ] || fail "classes were not found by name: $stderr"

# The default is private, and neither read nor written with off or under stress.
default=$CACHE_DIRECTORY/fresnel/warm-up
rm -rf "$CACHE_DIRECTORY"
expect_output 20000 fresnel --warm-up=off eval "$long"
expect_output 20000 fresnel --stress=in-line eval "$long"
[ ! -e "$CACHE_DIRECTORY" ] || fail "a cache was made"
mkdir -p "${default%/*}" && cp pristine "$default"
lasting="(Delay forMilliseconds: 300) wait. [ $short ] value"
if [ "$(nproc)" -gt 1 ]; then
  expect_output 40 fresnel --stats eval "$lasting"
  [ "$(recalled)" -ge 5 ] || fail "the default file was not used"
fi
expect_output 40 fresnel --stats --warm-up=off eval "$lasting"
expect_equal 0 "$(recalled)"

# On one core, another command's records count only in a named file.
if [ "$(uname)" = Linux ]; then
  on_one_core() { taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)" "$@"; }
  cp pristine "$default" && cp pristine foreign
  expect_output 40 on_one_core fresnel --stats eval "$lasting"
  expect_equal 0 "$(recalled)"
  expect_output 40 on_one_core fresnel --stats --warm-up=foreign eval "$lasting"
  [ "$(recalled)" -ge 5 ] || fail "the named file was not used on one core"
  again="(Delay forMilliseconds: 300) wait. [ $long ] value. (Delay forMilliseconds: 300) wait. [ $long ] value"
  expect_output 20000 on_one_core fresnel eval "$again"
  expect_output 20000 on_one_core fresnel --stats eval "$again"
  [ "$(recalled)" -ge 5 ] || fail "the command's own records were not used on one core"
fi

# Servers that are stopped at the same time leave one good file, in the usual folder.
mkdir home
servers=()
for each in 1 2 3; do
  HOME=$PWD/home XDG_CACHE_HOME='' CACHE_DIRECTORY='' fresnel eval \
    "$lasting. [ [ $long ] value. Transcript show: 'ready'; cr ] repeat" >"log$each" &
  servers+=($!)
done
is_warm() { [ "$(grep -c ready "$1")" -ge 5 ]; }
for each in 1 2 3; do wait_until is_warm "log$each"; done
kill -TERM "${servers[@]}"
for server in "${servers[@]}"; do wait "$server" || expect_equal 143 $?; done
left=$(find home -type f)
expect_equal "fresnel/warm-up 700 600" "${left#*[Cc]ache*/} $(stat -c %a "${left%/*}") $(stat -c %a "$left")"
expect_hot --warm-up="$left" first.image

# A damaged one is made again. Anything else of the user's is left alone, and so is a read-only one.
head -c 1000 pristine >damaged && chmod 644 damaged
expect_output 20000 fresnel --stress=in-line --warm-up=damaged first.image eval "$long"
expect_equal 644 "$stderr$(stat -c %a damaged)"
expect_hot --warm-up=damaged first.image
cp first.image precious && mkfifo pipe && mkdir folder
for file in precious pipe folder; do
  expect_output 20000 fresnel --stress=in-line --warm-up="$file" eval "$long"
  expect_contains "$file cannot be read as a warm-up file" "$stderr"
done
cmp precious first.image
[ -p pipe ] || fail "the pipe is gone"
head -c 1000 pristine >shipped && chmod 444 shipped
expect_output 20000 fresnel --stress=in-line --warm-up=shipped eval "$long"
expect_equal 1000 "$stderr$(stat -c %s shipped)"
expect_output 20000 fresnel --stress=in-line --warm-up=missing/file eval "$long"
expect_contains "cannot write the warm-up file" "$stderr"
HOME=/dev/null XDG_CACHE_HOME='' CACHE_DIRECTORY='' expect_output 20000 fresnel eval "$lasting. [ $long ] value"
expect_equal "" "$stderr$(find . -name '*draft')"
expect_failure 1 "--warm-up needs a file, or off" fresnel --warm-up= eval 1
