load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "heap",
    visibility = ["//vm/memory/collector:__pkg__"],
    deps = [
        "//platform",
        "//vm/memory/object",
    ],
)
