load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "object",
    visibility = [
        "//vm/bytecode:__pkg__",
        "//vm/memory/heap:__pkg__",
    ],
)
