load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "version",
    visibility = ["//visibility:public"],
)
