#!/bin/bash
# The command line, as scripts written for the Pharo VM use it.
source tests/system/lib.sh

run fresnel --version
expect_contains "Built from: v" "$stdout"
expect_contains "Tiers: interpreter" "$stdout"
expect_failure 0 "Usage: fresnel" fresnel -h
expect_failure 1 "unknown option --fast" fresnel --fast eval 3
expect_contains "Usage: fresnel" "$stderr"

# An image that is missing is never replaced by the built-in one.
expect_failure 1 "Absent.image" fresnel Absent.image eval 3
expect_equal "" "$stdout"
expect_failure 1 "no Pharo.image" fresnel -- eval 3
expect_failure 1 "no Pharo.image" fresnel
expect_failure 1 "cannot work in absent" fresnel --workingDirectory=absent eval 3
expect_failure 1 "usage" fresnel check-image

mkdir elsewhere
fresnel --workingDirectory elsewhere save Pharo >/dev/null
expect_output 7 fresnel --headless elsewhere/Pharo.image eval '3 + 4'
cd elsewhere
expect_output 7 fresnel -- eval '3 + 4'

attributes='#(1 2 -1 -2 1011) collect: [ :each | Smalltalk vm getSystemAttribute: each ]'
expect_output "#('$(pwd -P)/Pharo.image' 'eval' '--worker' '--headless' 'WORKER_THREAD')" \
  fresnel --worker ./Pharo.image eval "$attributes"
