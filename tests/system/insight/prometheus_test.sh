#!/bin/bash
# Prometheus's own checker accepts the metrics.
source tests/system/lib.sh

fresnel eval "Smalltalk garbageCollect. Stdio stdout nextPutAll: 'ready'; lf; flush. Semaphore new wait" >out &
vm=$!
wait_until grep -qs ready out
fresnel inspect $vm metrics >answer
grep -q '^fresnel_gc_pause_seconds_count{kind="full"} 1$' answer || fail "$(<answer)"
PATH=${FRESNEL_CACHE:-}/prometheus/usr/bin:$PATH promtool check metrics <answer
