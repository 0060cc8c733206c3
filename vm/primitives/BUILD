load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "support",
    srcs = ["support.c"],
    hdrs = [
        "singles.h",
        "support.h",
    ],
    visibility = [
        "//image/plugin:__pkg__",
        "//tests:__subpackages__",
        "//vm:__subpackages__",
    ],
    deps = ["//vm/runtime"],
)

fresnel_library(
    name = "primitives",
    srcs = glob(
        ["*.c"],
        exclude = ["support.c"],
    ),
    hdrs = glob(
        ["*.h"],
        allow_empty = True,
        exclude = [
            "singles.h",
            "support.h",
        ],
    ),
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
        "//vm/cogit:__subpackages__",
        "//vm/interpreter:__pkg__",
    ],
    deps = [
        ":support",
        "//platform",
        "//vm/runtime",
        "//vm/version",
    ],
    alwayslink = True,
)
