load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "interpreter",
    # A switch by table is one more indirect jump.
    copts = ["-fno-jump-tables"],
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
        "//vm/insight:__subpackages__",
    ],
    deps = [
        "//vm/primitives",
        "//vm/runtime",
    ],
)
