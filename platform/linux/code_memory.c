#include <sys/mman.h>

#include "platform/posix/code_pages.h"

// Just below the program, so that calls from generated code to C can be direct. Only a hint.
static void *preferred_address(size_t size) {
  const uintptr_t room_for_program = (uintptr_t)16 << 20;
  uintptr_t program = (uintptr_t)&code_memory_reserve & ~(room_for_program - 1);
  return program > size + 2 * room_for_program ? (void *)(program - room_for_program - size) : NULL;
}

const char *code_memory_reserve(CodeMemory *memory, size_t code_size, size_t data_size) {
  code_size = code_pages_round_up(code_size);
  data_size = code_pages_round_up(data_size);
  size_t size = code_size + data_size;
  uint8_t *code = mmap(preferred_address(size), size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (code == MAP_FAILED) return CODE_PAGES_NO_SPACE;
  const char *refusal = NULL;
  if (mprotect(code + code_size, data_size, PROT_READ | PROT_WRITE) != 0) {
    refusal = CODE_PAGES_NO_SPACE;
  } else if (!code_pages_can_execute(code)) {
    refusal = CODE_PAGES_REFUSED;
  }
  if (refusal != NULL) {
    munmap(code, size);
  } else {
    *memory = (CodeMemory){code, code_size, data_size};
  }
  return refusal;
}

bool code_memory_open(uint8_t *pages, size_t size) { return code_pages_make_writable(pages, size); }

void code_memory_close(uint8_t *pages, size_t size) { code_pages_make_executable(pages, size); }
