load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "snapshot",
    visibility = [
        "//image:__subpackages__",
        "//tests:__subpackages__",
        "//vm:__subpackages__",
    ],
    deps = [
        "//platform",
        "//vm/memory",
    ],
)
