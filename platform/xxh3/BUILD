load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "xxh3",
    srcs = ["xxh3.c"],
    visibility = ["//visibility:public"],
    deps = ["@system//:xxhash_headers"] + select({
        "//tools/config:x86_64": [":avx2"],
        "//conditions:default": [],
    }),
)

fresnel_library(
    name = "avx2",
    srcs = ["avx2.c"],
    copts = [
        "-O3",
        "-mavx2",
    ],
    tags = ["manual"],
    deps = ["@system//:xxhash_headers"],
)
