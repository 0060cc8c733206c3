load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(name = "options_test")

system_test(name = "bench_test")

system_test(
    name = "signals_test",
    tags = ["threads"],
)

system_test(name = "surroundings_test")

# Under qemu, a program cannot start another that is foreign too.
system_test(
    name = "first_process_test",
    tags = [
        "linux",
        "native",
        "nosan",
    ],
)

system_test(
    name = "replace_test",
    data = [
        "//tests/system/ffi:libsample.so",
        "//tools/package:fresnel-replace",
    ],
    tags = [
        "linux",
        "native",
    ],
)

system_test(
    name = "many_classes_test",
    tags = ["jit"],
)

system_test(
    name = "machine_code_test",
    tags = ["jit"],
)

# The sanitisers take over faults, and must be the first library loaded.
system_test(
    name = "crash_test",
    tags = ["nosan"],
)

system_test(
    name = "no_executable_memory_test",
    data = [":refuse_execution.so"],
    tags = [
        "linux",
        "nosan",
    ],
)

system_test(
    name = "missing_library_test",
    data = [":replace_library.so"],
    tags = [
        "linux",
        "nosan",
    ],
)

system_test(
    name = "gdb_test",
    data = ["//tools/gdb:fresnel.gdb"],
    tags = [
        "linux",
        "native",
        "nosan",
    ],
)

fresnel_binary(
    name = "refuse_execution.so",
    testonly = True,
    srcs = ["refuse_execution.c"],
    linkshared = True,
)

fresnel_binary(
    name = "replace_library.so",
    testonly = True,
    srcs = ["replace_library.c"],
    linkshared = True,
    deps = ["@system//:jpeg"],
)
