#include "platform/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// glibc exports these without declaring them; other C libraries lack them.
#define GLIBC_FUNCTION(name) __asm__(name) __attribute__((weak))
void lock_streams(void) GLIBC_FUNCTION("_IO_list_lock");
void unlock_streams(void) GLIBC_FUNCTION("_IO_list_unlock");
FILE *first_stream(void) GLIBC_FUNCTION("_IO_iter_begin");
FILE *next_stream(FILE *stream) GLIBC_FUNCTION("_IO_iter_next");

bool platform_is_open_stream(const void *address) {
  if (first_stream == NULL) return address != NULL;
  lock_streams();
  FILE *stream = first_stream();
  while (stream != NULL && stream != address) stream = next_stream(stream);
  unlock_streams();
  return stream != NULL;
}

// How a FILE begins. Old programs have glibc's putc and feof compiled in, so glibc cannot move
// these two fields, and musl keeps them in the same places.
typedef struct StreamHead {
  int flags;
  void *unused[4];
  char *next_written;
} StreamHead;

enum { END_SEEN = 0x10 };

void platform_stream_note_end(FILE *stream) { ((StreamHead *)stream)->flags |= END_SEEN; }

// After a flush, neither glibc nor musl remembers where the descriptor is.
bool platform_stream_seek_afresh(FILE *stream, off_t position) {
  if (fflush(stream) != 0 || lseek(fileno(stream), position, SEEK_SET) < 0) return false;
  ((StreamHead *)stream)->flags &= ~END_SEEN;
  return true;
}

size_t platform_stream_room(FILE *stream, bool *by_lines) {
  enum { TERMINAL_BUFFER = 1024 };
  size_t size = __fbufsize(stream);
  // The first write makes the buffer, and decides how it is used.
  *by_lines = __flbf(stream) != 0 || (size == 0 && isatty(fileno(stream)));
  if (size == 0) return stream == stderr ? 0 : (*by_lines ? TERMINAL_BUFFER : PIPE_BUF) - 1;
  return size > __fpending(stream) ? size - __fpending(stream) - 1 : 0;
}

size_t platform_stream_pending(FILE *stream, const void **bytes) {
  const size_t size = __fpending(stream);
  *bytes = size == 0 ? NULL : ((StreamHead *)stream)->next_written - size;
  return size;
}

void platform_stream_drop_pending(FILE *stream) { __fpurge(stream); }

// The same pipe or terminal with flags of its own, or -1. A pseudo-terminal's master is left out:
// opening that makes another terminal.
static int open_without_blocking(int descriptor) {
  char path[64];
  struct stat status;
  bool is_pipe = fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
  if (!is_pipe && (!isatty(descriptor) || ptsname_r(descriptor, path, sizeof path) == 0)) return -1;
  if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) return -1;
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

ssize_t platform_write_without_waiting(int descriptor, const void *bytes, size_t size) {
  enum { NO_WAIT = 8 };  // Sockets take this flag, and pipes since Linux 6.4.
  ssize_t written = syscall(SYS_pwritev2, (long)descriptor, &(struct iovec){(void *)bytes, size},
                            1L, -1L, 0L, (long)NO_WAIT);
  if (written >= 0 || errno == EAGAIN || errno == EPIPE) return written;
  int own = open_without_blocking(descriptor);
  if (own >= 0) {
    written = write(own, bytes, size);
    int error = errno;
    close(own);
    errno = error;
    return written;
  }
  if (poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, 0) > 0) {
    return write(descriptor, bytes, size < PIPE_BUF ? size : PIPE_BUF);
  }
  errno = EAGAIN;
  return -1;
}
