load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "platform",
    srcs = glob(["posix/*"]) + select({
        "//tools/config:macos": glob(["macos/*"]),
        "//conditions:default": glob(["linux/*"]),
    }),
    linkopts = select({
        "//tools/config:macos": [],
        "//conditions:default": ["-ldl"],
    }),
    visibility = ["//visibility:public"],
)

# The tests run the kqueue code on Linux, against a stand-in.
exports_files(
    [
        "macos/poller.c",
        "macos/timer.c",
    ],
    visibility = ["//tests:__subpackages__"],
)
