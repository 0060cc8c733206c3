#!/bin/bash
# An image saved in mid-computation resumes with the same frames, whichever tier ran or runs them.
source tests/system/lib.sh

answer='{37537500. (3750.0@30000). #(#unwound 1500.0)}'
for saver in --tier=interpreter --tier=baseline --tier=optimizing --stress=optimize,tiny-stacks; do
  rm -f resumed.image
  expect_output "$answer" fresnel "$saver" st "$ROOT/tests/system/execution/resume.st"
  expect_output "$answer" fresnel --tier=interpreter resumed.image
  expect_output "$answer" fresnel --stress=compile,optimize resumed.image
done
