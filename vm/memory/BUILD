load("//tools:rules.bzl", "fresnel_library")

# The whole room. Each of object/, heap/ and collector/ uses only those before it.
fresnel_library(
    name = "memory",
    visibility = [
        "//image:__subpackages__",
        "//tests:__subpackages__",
        "//vm:__subpackages__",
    ],
    deps = ["//vm/memory/collector"],
)
