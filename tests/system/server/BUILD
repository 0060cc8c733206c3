load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(
    name = "serve_test",
    data = ["//tools/soak:soak.py"],
)

system_test(
    name = "load_test",
    data = ["//tools/soak:soak.py"],
    tags = [
        "native",
        "nosan",
    ],
)

fresnel_binary(
    name = "time_machine",
    testonly = True,
    srcs = ["time_machine.c"],
    deps = [
        "//platform",
        "//tests/unit/primitives:machine",
        "//vm/interpreter",
    ],
)

system_test(
    name = "clock_test",
    data = [":time_machine"],
)

system_test(name = "delays_test")
