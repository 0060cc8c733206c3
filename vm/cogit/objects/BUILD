load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "objects",
    visibility = ["//vm/cogit:__subpackages__"],
    deps = ["//vm/cogit"],
)
