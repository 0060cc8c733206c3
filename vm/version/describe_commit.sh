#!/bin/sh
# Bazel's workspace status: the commit of these sources and its date, if they are known.
# shellcheck disable=SC2016 # `git archive` expands this.
archived='$Format:%h %ci$'
if [ -e .git ] && commit=$(git log -1 --no-show-signature --format='%h %ci' 2>/dev/null); then
  changes=$(git --no-optional-locks status --porcelain --untracked-files=no)
  echo "STABLE_COMMIT ${commit%% *}${changes:+-modified} ${commit#* }"
elif [ "${archived#\$}" = "$archived" ]; then
  echo "STABLE_COMMIT $archived"
fi
