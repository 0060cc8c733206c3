load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(
    name = "out_of_memory_test",
    data = ["fill.sh"],
)

system_test(
    name = "cycles_test",
    tags = ["jit"],
)

system_test(name = "recursion_test")

# An emulator or a sanitiser needs address space and memory of its own.
system_test(
    name = "system_limits_test",
    data = [
        "fill.sh",
        ":pretend_limits.so",
    ],
    tags = [
        "linux",
        "native",
        "nosan",
    ],
)

system_test(
    name = "over_4_gigabytes_test",
    size = "large",
    tags = [
        "exclusive",
        "full",
        "nosan",
    ],
)

fresnel_binary(
    name = "pretend_limits.so",
    testonly = True,
    srcs = ["pretend_limits.c"],
    linkopts = ["-ldl"],
    linkshared = True,
)
