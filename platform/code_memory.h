// Memory for generated code, which a thread never sees as writable and executable at once.
#ifndef PLATFORM_CODE_MEMORY_H
#define PLATFORM_CODE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `code_size` bytes for code, followed at once by `data_size` writable bytes.
typedef struct {
  uint8_t *code;
  size_t code_size, data_size;
} CodeMemory;

// Rounds the sizes up to whole pages. Answers NULL, or why it failed: that includes a system that
// will not let us execute what we write.
const char *code_memory_reserve(CodeMemory *memory, size_t code_size, size_t data_size);
void code_memory_release(const CodeMemory *memory);

// The only way to change code: open some whole pages, write to them, and close them, which makes
// them executable. Nothing in the memory may run meanwhile, on any thread. Opening may fail.
bool code_memory_open(uint8_t *pages, size_t size);
// It flushes the instruction cache.
void code_memory_write(uint8_t *at, const void *bytes, size_t size);
void code_memory_close(uint8_t *pages, size_t size);

#endif
