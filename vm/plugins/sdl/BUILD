load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "sdl",
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        "//platform",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
