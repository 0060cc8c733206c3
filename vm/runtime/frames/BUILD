load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "frames",
    visibility = ["//vm/runtime/scheduling:__pkg__"],
    deps = ["//vm/runtime/sends"],
)
