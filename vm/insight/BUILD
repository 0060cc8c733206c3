load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "insight",
    visibility = ["//vm/cli:__pkg__"],
    deps = [
        "//platform",
        "//vm/cogit",
        "//vm/insight/heap",
        "//vm/insight/inspect",
        "//vm/insight/sampler",
        "//vm/runtime",
    ],
)
