load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "platform",
    srcs = glob(["posix/*"]) + select({
        "//tools/config:macos": glob(["macos/*.c"]),
        "//conditions:default": glob(["linux/*"]),
    }),
    linkopts = select({
        "//tools/config:macos": [],
        "//conditions:default": ["-ldl"],
    }),
    visibility = ["//visibility:public"],
)

# Tests run these on any system: the kqueue code against a stand-in, control groups on a mock tree.
exports_files(
    [
        "linux/control_group.c",
        "linux/control_group.h",
        "macos/poller.c",
        "macos/timer.c",
        "posix/timer.h",
    ],
    visibility = ["//tests:__subpackages__"],
)
