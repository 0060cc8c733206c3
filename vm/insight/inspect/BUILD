load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "inspect",
    visibility = ["//vm/insight:__subpackages__"],
    deps = [
        "//platform",
        "//vm/insight/heap",
        "//vm/insight/sampler",
        "//vm/runtime",
        "//vm/version",
    ],
)
