load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "files",
    visibility = [
        "//tests:__subpackages__",
        "//vm/plugins:__subpackages__",
    ],
    deps = [
        "//platform",
        "//vm/plugins/handles",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
