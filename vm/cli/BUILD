load("//tools:rules.bzl", "fresnel_binary", "fresnel_library")

fresnel_library(
    name = "command_line",
    srcs = ["command_line.c"],
    hdrs = ["command_line.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//vm/cogit/optimizer/passes:list",
        "//vm/insight",
        "//vm/runtime",
        "//vm/snapshot",
    ],
)

fresnel_library(
    name = "program",
    srcs = glob(
        [
            "**/*.c",
            "**/*.h",
        ],
        exclude = ["command_line.*"],
    ),
    hdrs = [],
    deps = [
        ":command_line",
        "//backends:selected",
        "//image:builtin",
        "//image/builder",
        "//platform",
        "//vm/cogit/install",
        "//vm/insight",
        "//vm/interpreter",
        "//vm/json",
        "//vm/plugins",
        "//vm/plugins/ffi",
        "//vm/primitives",
        "//vm/runtime",
        "//vm/snapshot",
        "//vm/version",
    ],
    alwayslink = True,
)

fresnel_binary(
    name = "fresnel",
    visibility = ["//visibility:public"],
    deps = [":program"],
)

# What ./dev builds: the same, and it knows its commit.
fresnel_binary(
    name = "fresnel_with_commit",
    deps = [
        ":program",
        "//vm/version:commit",
    ],
)
