load("//tools:rules.bzl", "system_test", "system_tests")

system_tests(
    data = ["resume.st"],
    exclude = ["settling_test.sh"],
)

system_test(
    name = "settling_test",
    data = ["unsettled.st"],
    tags = ["jit"],
)
