"""Libraries, programs and tests with the project's flags."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("@system//:compiler.bzl", "IS_CHECKED_COMPILER")

# The heap is read through several pointer types, tagged arithmetic wraps, and floats must round
# after every operation so that all tiers and CPUs agree.
COPTS = [
    "-std=gnu11",
    "-D_GNU_SOURCE",
    "-U_FORTIFY_SOURCE",
    "-Wall",
    "-Wextra",
    "-Werror" if IS_CHECKED_COMPILER else "-Wno-error",
    "-g",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-ffp-contract=off",
    "-fno-omit-frame-pointer",
    "-fno-stack-protector",
]

LINKOPTS = ["-lm", "-pthread"]

def fresnel_library(name, srcs = None, hdrs = None, copts = [], **kwargs):
    """A C library; by default of every source file and header in the folder."""
    cc_library(
        name = name,
        srcs = native.glob(["*.c"], allow_empty = True) if srcs == None else srcs,
        hdrs = native.glob(["*.h", "*.def", "*.inc"], allow_empty = True) if hdrs == None else hdrs,
        copts = COPTS + copts,
        linkstatic = True,
        **kwargs
    )

def fresnel_binary(name, copts = [], linkopts = [], **kwargs):
    """A C program."""
    cc_binary(name = name, copts = COPTS + copts, linkopts = LINKOPTS + linkopts, **kwargs)

def fuzzer(name = "fuzzer", **kwargs):
    """A libFuzzer program, for `./dev fuzz`; its srcs or deps define LLVMFuzzerTestOneInput."""
    fresnel_binary(
        name = name,
        testonly = True,
        linkopts = ["-fsanitize=fuzzer", "-lstdc++"],
        tags = ["manual"],
        **kwargs
    )

def unit_test(name, srcs = None, deps = [], copts = [], linkopts = [], size = "medium", **kwargs):
    """A cmocka program; by default of NAME.c."""
    cc_test(
        name = name,
        srcs = srcs or [name + ".c"],
        deps = deps + ["//tests/unit:unit"],
        copts = COPTS + copts,
        linkopts = LINKOPTS + linkopts,
        size = size,
        **kwargs
    )

# buildifier: disable=unnamed-macro
def unit_tests(exclude = [], **kwargs):
    """A unit_test for each *_test.c in the folder."""
    for source in native.glob(["*_test.c"], exclude = exclude):
        unit_test(name = source[:-len(".c")], **kwargs)

def system_test(name, srcs = None, data = [], size = "medium", **kwargs):
    """A script that drives the VM through tests/system/lib.sh; by default NAME.sh."""
    sh_test(
        name = name,
        srcs = srcs or [name + ".sh"],
        data = data + ["//:fresnel", "//tests/system:lib.sh"],
        size = size,
        **kwargs
    )

# buildifier: disable=unnamed-macro
def system_tests(exclude = [], **kwargs):
    """A system_test for each *_test.sh in the folder."""
    for source in native.glob(["*_test.sh"], exclude = exclude):
        system_test(name = source[:-len(".sh")], **kwargs)
