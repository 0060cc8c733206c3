load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "unit",
    testonly = True,
    srcs = [],
    hdrs = ["unit.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["@system//:cmocka"],
)
