load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "interpreter",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
    ],
    deps = ["//vm/runtime"],
)
