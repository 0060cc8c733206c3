load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "optimizer",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
    ],
    deps = [
        "//vm/cogit",
        "//vm/cogit/objects",
    ],
    alwayslink = True,  # The forms of primitives register themselves.
)
