load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "surface",
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
