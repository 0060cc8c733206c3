#ifndef TESTS_FUZZ_BYTECODE_BYTECODE_FUZZER_H_
#define TESTS_FUZZ_BYTECODE_BYTECODE_FUZZER_H_

#include <stddef.h>
#include <stdint.h>

// How many inputs were accepted with a jump in them.
extern size_t bytecode_fuzzer_branching_count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif  // TESTS_FUZZ_BYTECODE_BYTECODE_FUZZER_H_
