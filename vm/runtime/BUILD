load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "runtime",
    visibility = [
        "//image/plugin:__pkg__",
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
        "//vm/cogit:__subpackages__",
        "//vm/insight:__subpackages__",
        "//vm/interpreter:__pkg__",
        "//vm/plugins:__subpackages__",
        "//vm/primitives:__subpackages__",
    ],
    deps = ["//vm/runtime/scheduling"],
)
