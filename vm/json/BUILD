load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "json",
    visibility = ["//vm:__subpackages__"],
    deps = [
        "//platform",
        "@system//:cjson_headers",
    ],
)
