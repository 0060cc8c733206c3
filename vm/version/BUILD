load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "version",
    visibility = ["//visibility:public"],
)

# ./dev has Bazel run describe_commit.sh. Without its line this defines nothing.
genrule(
    name = "commit_source",
    outs = ["generated/commit.c"],
    cmd = """{
        echo '#include "vm/version/version.h"'
        sed -n 's/^STABLE_COMMIT \\([^ ]*\\) \\(.*\\)/const char *version_source(void) { return FRESNEL_SOURCE_TEXT("\\1", "\\2"); }/p' bazel-out/stable-status.txt
    } >$@""",
    stamp = 1,
)

fresnel_library(
    name = "commit",
    srcs = [":commit_source"],
    hdrs = [],
    visibility = ["//vm/cli:__pkg__"],
    deps = [":version"],
    alwayslink = True,
)
