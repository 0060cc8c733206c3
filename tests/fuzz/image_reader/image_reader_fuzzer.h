#ifndef TESTS_FUZZ_IMAGE_READER_IMAGE_READER_FUZZER_H
#define TESTS_FUZZ_IMAGE_READER_IMAGE_READER_FUZZER_H

#include <stddef.h>
#include <stdint.h>

extern size_t image_reader_accepted_count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t data_size);

#endif
