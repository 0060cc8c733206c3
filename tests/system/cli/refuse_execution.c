// Preloaded, this refuses executable memory as SELinux or MemoryDenyWriteExecute= would.
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static long refuse(void) {
  errno = EACCES;
  return -1;
}

int mprotect(void *address, size_t size, int protection) {
  return (int)(protection & PROT_EXEC ? refuse()
                                      : syscall(SYS_mprotect, address, size, protection));
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
  if (protection & PROT_EXEC) return (void *)refuse();
  return (void *)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
}
