load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "memory",
    visibility = [
        "//image:__subpackages__",
        "//tests:__subpackages__",
        "//vm:__subpackages__",
    ],
    deps = ["//platform"],
)
