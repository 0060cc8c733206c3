load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "capstone",
    visibility = ["//backends:__subpackages__"],
    deps = [
        "//platform",
        "@system//:capstone_headers",
    ],
)
