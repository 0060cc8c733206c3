load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "scheduling",
    visibility = ["//vm/runtime:__pkg__"],
    deps = ["//vm/runtime/frames"],
)
