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

kill -STOP "$vm"
fresnel inspect "$vm" stats >answer 2>notice &
wait_until grep -qs 'which is stopped or in a long primitive' notice
kill -CONT "$vm"
wait $!
grep -q 'full collections: ' answer || fail "$(<answer)"

# One profile at a time, which Ctrl-C ends; other questions are answered meanwhile.
set -m # or the shell would have them ignore SIGINT
fresnel inspect "$vm" profile --seconds=1000 first.html 2>first.log &
first=$!
fresnel inspect "$vm" profile --seconds=1000 2>second.log &
second=$!
set +m
wait_until grep -qs 'already being profiled' first.log second.log
if [ -s first.log ]; then profiling=$second page=fresnel-$vm.html; else profiling=$first page=first.html; fi
echo kept >third.folded
expect_failure 1 "already being profiled" fresnel inspect "$vm" profile third.folded
expect_equal kept "$(<third.folded)"
cpu_time() { fresnel inspect "$vm" metrics | awk '/^process_cpu_seconds_total/ { print int($2 * 5) }'; }
earlier=$(cpu_time)
has_worked() { [ "$(cpu_time)" -gt $((earlier + 1)) ]; }
wait_until has_worked
kill -INT "$profiling"
wait "$profiling"
"$HERE/check_profile.py" "$page" | has DoIt || fail "an empty profile"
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

# Containers on one network, in each of which the VM has the same id.
if [ -z "$RUN" ] && [ -z "${ASAN_OPTIONS:-}" ] && unshare -pf --mount-proc true 2>/dev/null; then
  cat >contained.sh <<'SCRIPT'
fresnel shop.image eval "Processor activeProcess name: '$1'. Stdio stdout showCr: 'ready'; flush. Semaphore new wait" >"$1.out" &
echo $! >"$1.id"
until [ -e ask ]; do sleep 0.05; done
fresnel inspect $! stacks >"$1.stacks"
SCRIPT
  containers=()
  for name in left right; do
    unshare -pf --mount-proc --kill-child bash contained.sh $name &
    containers+=($!)
    wait_until grep -qs ready $name.out
  done
  touch ask
  for container in "${containers[@]}"; do wait "$container"; done
  expect_equal "$(<left.id)" "$(<right.id)"
  for name in left right; do expect_contains "process '$name'" "$(<$name.stacks)"; done
fi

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
