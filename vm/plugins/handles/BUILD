load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "handles",
    visibility = [
        "//tests:__subpackages__",
        "//vm/plugins:__subpackages__",
    ],
    deps = ["//vm/primitives:support"],
)
