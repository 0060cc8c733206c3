load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "balloon",
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        "//vm/plugins/bitblt",
        "//vm/plugins/surface",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
