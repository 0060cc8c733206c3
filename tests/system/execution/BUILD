load("//tools:rules.bzl", "system_test", "system_tests")

system_tests(
    data = ["resume.st"],
    exclude = [
        "eviction_test.sh",
        "feedback_test.sh",
        "fork_test.sh",
        "interleaving_test.sh",
        "leaves_test.sh",
        "looking_ahead_test.sh",
        "many_methods_test.sh",
        "settling_test.sh",
        "tiers_test.sh",
        "warm_up_test.sh",
    ],
)

system_test(
    name = "interleaving_test",
    data = ["interleaving.st"],
    tags = [
        "jit",
        "threads",
    ],
)

system_test(
    name = "eviction_test",
    tags = ["jit"],
)

system_test(
    name = "feedback_test",
    tags = ["jit"],
)

# qemu aborts if the child of a process with threads starts one.
system_test(
    name = "fork_test",
    tags = [
        "jit",
        "native",
    ],
)

system_test(
    name = "looking_ahead_test",
    tags = ["jit"],
)

system_test(
    name = "leaves_test",
    tags = [
        "jit",
        "native",
    ],
)

system_test(
    name = "many_methods_test",
    tags = [
        "full",
        "native",
    ],
)

system_test(
    name = "settling_test",
    data = ["unsettled.st"],
    tags = ["jit"],
)

system_test(
    name = "tiers_test",
    data = ["//image:kernel"],
    tags = ["jit"],
)

system_test(
    name = "warm_up_test",
    data = ["//image:kernel"],
    tags = ["jit"],
)
