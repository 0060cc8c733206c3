load("//tools:rules.bzl", "fresnel_library")

package(default_visibility = [
    "//image:__subpackages__",
    "//tests:__subpackages__",
    "//vm:__subpackages__",
])

fresnel_library(
    name = "snapshot",
    srcs = glob(
        ["*.c"],
        exclude = ["file_header.c"],
    ),
    deps = [
        ":file_header",
        "//platform",
        "//vm/memory",
    ],
)

# Apart, for the image builder, which has no heap.
fresnel_library(
    name = "file_header",
    srcs = ["file_header.c"],
    hdrs = ["file_header.h"],
    deps = ["//platform/xxh3"],
)
