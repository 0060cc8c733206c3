// What the implementations of code_memory.h share.
#ifndef PLATFORM_POSIX_CODE_PAGES_H
#define PLATFORM_POSIX_CODE_PAGES_H

#include "platform/code_memory.h"

#define CODE_PAGES_NO_SPACE "there is no address space for machine code"
#define CODE_PAGES_REFUSED "the system refuses executable memory"

size_t code_pages_round_up(size_t size);

// Whether the first page of `code` can be made executable. It is left so.
bool code_pages_can_execute(uint8_t *code);

bool code_pages_make_writable(uint8_t *pages, size_t size);
void code_pages_make_executable(uint8_t *pages, size_t size);

// Defined for each system.
void code_pages_flush(uint8_t *at, size_t size);

#endif
