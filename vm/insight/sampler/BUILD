load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "sampler",
    visibility = ["//vm/insight:__subpackages__"],
    deps = [
        "//platform",
        "//vm/cogit",
        "//vm/insight/report",
        "//vm/interpreter",
        "//vm/runtime",
    ],
)
