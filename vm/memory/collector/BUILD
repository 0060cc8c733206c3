load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "collector",
    visibility = ["//vm/memory:__pkg__"],
    deps = [
        "//platform",
        "//vm/memory/heap",
    ],
)
