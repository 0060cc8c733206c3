// glibc names only the functions that a file exports, and the VM exports none. Its own are read
// from the program's symbol table, without malloc, which may be what crashed.
#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform/signals.h"

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#else
// musl has neither function, and no tables to unwind by. The VM's own code keeps frame pointers.
static int backtrace(void **frames, int capacity) {
  enum { LARGEST_FRAME = 1 << 20 };
  int count = 0;
  for (void **frame = __builtin_frame_address(0); count < capacity; frame = frame[0]) {
    frames[count++] = frame[1];
    if ((uintptr_t)frame[0] - (uintptr_t)frame - 1 >= LARGEST_FRAME) break;
  }
  return count;
}

static void backtrace_symbols_fd(void *const *frames, int count, int descriptor) {
  for (int i = 0; i < count; i++) dprintf(descriptor, "[%p]\n", frames[i]);
}
#endif

static bool write_own(const char *file, uintptr_t address, int descriptor) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
  const uintptr_t linked_address = address - (getauxval(AT_ENTRY) - header->e_entry);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB) continue;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
      // A return address follows its call, which may be the function's last instruction.
      const uintptr_t offset = linked_address - symbols[i].st_value;
      if (ELF64_ST_TYPE(symbols[i].st_info) != STT_FUNC || offset - 1 >= symbols[i].st_size)
        continue;
      char line[256];
      const int length =
          snprintf(line, sizeof line, "fresnel(%.200s+0x%zx)[0x%zx]\n",
                   file + sections[table->sh_link].sh_offset + symbols[i].st_name, offset, address);
      return write(descriptor, line, (size_t)length) == length;
    }
  }
  return false;
}

void platform_write_c_stack(int descriptor) {
  void *frames[64];
  const int count = backtrace(frames, sizeof frames / sizeof *frames);
  const int program = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  const size_t size = (size_t)lseek(program, 0, SEEK_END);
  char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, program, 0);
  close(program);
  for (int i = 0; i < count; i++) {
    if (file == MAP_FAILED || !write_own(file, (uintptr_t)frames[i], descriptor))
      backtrace_symbols_fd(&frames[i], 1, descriptor);
  }
  if (file != MAP_FAILED) munmap(file, size);
}
