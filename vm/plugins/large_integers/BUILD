load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "large_integers",
    visibility = [
        "//tests:__subpackages__",
        "//vm/plugins:__pkg__",
    ],
    deps = [
        "//vm/primitives:support",
        "@system//:gmp",
    ],
    alwayslink = True,
)
