load("//tools:rules.bzl", "system_tests")

system_tests(data = glob(["**/*.st"]) + ["full_stream.py"])
