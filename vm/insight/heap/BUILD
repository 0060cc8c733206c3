load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "heap",
    visibility = [
        "//tests:__subpackages__",
        "//vm/insight:__subpackages__",
    ],
    deps = [
        "//platform",
        "//vm/insight/report",
        "//vm/runtime",
    ],
)
