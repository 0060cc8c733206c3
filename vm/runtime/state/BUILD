load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "state",
    visibility = ["//vm/runtime/sends:__pkg__"],
    deps = [
        "//platform",
        "//vm/bytecode",
        "//vm/memory",
        "//vm/snapshot",
    ],
)
