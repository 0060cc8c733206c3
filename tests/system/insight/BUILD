load("//tools:rules.bzl", "system_test")

DATA = [
    "check_profile.py",
    "lib.sh",
    "shop.st",
]

system_test(
    name = "shares_test",
    data = DATA,
)

system_test(
    name = "profile_test",
    data = DATA,
)

system_test(
    name = "inspect_test",
    data = DATA,
)

system_test(
    name = "threads_test",
    data = DATA,
    tags = ["threads"],
)

system_test(
    name = "heap_test",
    data = DATA,
)

system_test(
    name = "processes_test",
    data = DATA,
)

system_test(
    name = "stacks_test",
    data = DATA,
)

# The pages are the same from every build, and a browser is slow to start.
system_test(
    name = "browser_test",
    data = DATA + ["drive_page.js"],
    tags = [
        "jit",
        "linux",
        "native",
        "nosan",
    ],
)

system_test(
    name = "prometheus_test",
    tags = [
        "full",
        "linux",
    ],
)

# Containers often forbid what perf needs.
system_test(
    name = "perf_test",
    data = DATA,
    tags = [
        "full",
        "jit",
        "linux",
        "native",
        "nosan",
    ],
)
