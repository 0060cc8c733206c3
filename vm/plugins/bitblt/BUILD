load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "bitblt",
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        "//vm/plugins/surface",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
