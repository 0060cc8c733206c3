#!/bin/bash
# `fresnel inspect` reaches a VM that is busy, idle, serving or blocked, and disturbs none.
source tests/system/insight/lib.sh

stacks_have() { fresnel inspect "$vm" stacks | has "$1"; }
metric() { fresnel inspect "$vm" metrics | sed -n "s/^$1 //p"; }

ask_all() {
  rm -f dump.image
  run fresnel inspect "$vm" stats
  expect_contains 'full collections: ' "$stdout"
  expect_equal 1 "$(metric 'fresnel_processes{state="running"}')"
  expect_output "The profile is in p.folded." fresnel inspect "$vm" profile --seconds=1 p.folded
  expect_output "The heap is in dump.image." fresnel inspect "$vm" heap dump.image
  expect_equal 600 "$(stat -c %a dump.image)"
  fresnel check-image dump.image >/dev/null
}

# What only a frame holds is in the heap.
start '([ :held | [ ] repeat. held ] value: (ByteArray new: 5000000))'
wait_until stacks_have '\[] in UndefinedObject'
ask_all
expect_share p.folded . 'DoIt;\[] in UndefinedObject>>DoIt' 80 100
expect_contains "1. process 'command': 4.8 MB" "$(fresnel heap dump.image)"
expect_equal 1 "$(metric 'fresnel_gc_pause_seconds_bucket{kind="full",le="+Inf"}')"
if [ "$(uname)" = Linux ]; then
  expect_equal 1 $(($(metric process_open_fds) - $(find "/proc/$vm/fd" -type l | wc -l) <= 1))
fi

expect_failure 1 "cannot make shop.image: File exists" fresnel inspect "$vm" heap shop.image
expect_failure 1 "cannot write absent/p.html" fresnel inspect "$vm" profile absent/p.html
expect_failure 1 "ends in .html, .folded or .cpuprofile" fresnel inspect "$vm" profile p.txt
expect_failure 1 "--seconds needs a number" fresnel inspect "$vm" profile --seconds=0
expect_failure 1 "--rate needs a number" fresnel inspect "$vm" profile --rate 1
expect_failure 1 "the topics are" fresnel inspect "$vm" eval 3+4
expect_failure 1 "stacks does not take more" fresnel inspect "$vm" stacks more
expect_failure 1 "'me' is no process id" fresnel inspect me stacks
expect_failure 1 "not a running Fresnel" fresnel inspect $$ stacks

if [ "$(id -u)" = 0 ] && [ -z "$RUN" ] && [ -z "${ASAN_OPTIONS:-}" ] && command -v setpriv >/dev/null; then
  # The program is passed as a descriptor, since the other user may not enter its folder.
  expect_failure 1 "only its own user and root may ask" \
    setpriv --reuid=65534 --regid=65534 --clear-groups /proc/self/fd/3 inspect "$vm" stacks 3<"$FRESNEL"
fi

# One profile at a time, which Ctrl-C ends; other questions are answered meanwhile.
set -m # or the shell would have it ignore SIGINT
fresnel inspect "$vm" profile --seconds=1000 >/dev/null &
profiling=$!
set +m
wait_until test -e "fresnel-$vm.html"
sleep 1
echo kept >second.folded
expect_failure 1 "already being profiled" fresnel inspect "$vm" profile second.folded
expect_equal kept "$(<second.folded)"
stacks_have Active
kill -INT $profiling
wait $profiling
"$HERE/check_profile.py" "fresnel-$vm.html" | has DoIt || fail "an empty profile"
stop
expect_failure 1 "there is no such process" fresnel inspect "$vm" stacks

start '(Delay forSeconds: 1000) wait' --worker
wait_until stacks_have 'Delay>>wait'
ask_all
stop

# The call goes on sleeping, and nothing that it may refer to has moved.
start "([ :held | (ForeignFunction named: 'sleep' in: nil takes: #( uint32 ) answers: #uint32) call: #( 1000 ). held ]
  value: (ByteArray new: 5000000))"
wait_until stacks_have 'in a foreign call of _*sleep'
ask_all
expect_share p.folded . 'foreign call: _*sleep' 100 100
expect_contains "1. process 'command': 4.8 MB" "$(fresnel heap dump.image)"
expect_equal 0 "$(metric 'fresnel_gc_pause_seconds_count{kind="full"}')"
stacks_have 'in a foreign call'
kill -KILL "$vm"

start '[ ] repeat' --no-inspect
expect_failure 1 "--no-inspect" fresnel inspect "$vm" stacks
stop

# A server under load fails no request.
fresnel serve 0 >out 2>err &
vm=$!
wait_until grep -qs '^Serving on' out
(while [ ! -e enough ]; do ab -q -c 4 -n 200 "$(grep -o 'http://.*' out)/small" >>load; done) &
load=$!
ask_all
touch enough
wait $load
stop
! grep -E '^(Failed requests: *[1-9]|Non-2xx)' load || fail "$(<load)"
grep -q HttpConnection p.folded || fail "$(<p.folded)"
