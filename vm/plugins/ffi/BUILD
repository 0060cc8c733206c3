load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "ffi",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
        "//vm/plugins:__pkg__",
    ],
    deps = [
        "//platform",
        "//vm/primitives:support",
        "@system//:ffi",
    ],
    alwayslink = True,
)
