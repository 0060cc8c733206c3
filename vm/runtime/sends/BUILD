load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "sends",
    visibility = ["//vm/runtime/frames:__pkg__"],
    deps = ["//vm/runtime/state"],
)
