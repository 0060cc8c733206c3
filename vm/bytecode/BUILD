load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "bytecode",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cogit:__subpackages__",
        "//vm/interpreter:__pkg__",
        "//vm/runtime/state:__pkg__",
    ],
    deps = ["//vm/memory/object"],
)
