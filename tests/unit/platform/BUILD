load("//tools:rules.bzl", "fresnel_library", "unit_test")

unit_test(
    name = "platform_test",
    deps = ["//platform"],
)

unit_test(
    name = "event_source_test",
    tags = ["threads"],
    deps = ["//vm/runtime"],
)

# On Linux, the same test again with macOS's poller and timer, which take the place of the library's.
unit_test(
    name = "kqueue_test",
    srcs = ["event_source_test.c"] + select({
        "//tools/config:macos": [],
        "//conditions:default": [
            "//platform:macos/poller.c",
            "//platform:macos/timer.c",
            "//platform:posix/timer.h",
        ],
    }),
    tags = ["native"],
    deps = ["//vm/runtime"] + select({
        "//tools/config:macos": [],
        "//conditions:default": [":kqueue"],
    }),
)

unit_test(
    name = "control_group_test",
    srcs = [
        "control_group_test.c",
        "//platform:linux/control_group.c",
        "//platform:linux/control_group.h",
    ],
    deps = ["//platform"],
)

fresnel_library(
    name = "kqueue",
    testonly = True,
    srcs = ["kqueue/kqueue.c"],
    hdrs = ["kqueue/sys/event.h"],
    includes = ["kqueue"],
    tags = ["manual"],
)
