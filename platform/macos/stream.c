#define _DARWIN_UNLIMITED_SELECT  // or select refuses descriptors past 1023

#include "platform/stream.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

// libSystem exports this without declaring it. It answers the union of the bits that `visit`
// answers for the open streams.
int walk_streams(int (*visit)(FILE *)) __asm__("__fwalk");

static _Thread_local const void *wanted;

static int is_wanted(FILE *stream) { return stream == wanted; }

bool platform_is_open_stream(const void *address) {
  wanted = address;
  return walk_streams(is_wanted) != 0;
}

void platform_stream_note_end(FILE *stream) { stream->_flags |= __SEOF; }

bool platform_stream_seek_afresh(FILE *stream, off_t position) {
  return fseeko(stream, position, SEEK_SET) == 0;
}

size_t platform_stream_pending(FILE *stream, const void **bytes) {
  *bytes = stream->_bf._base;
  bool is_writing = (stream->_flags & __SWR) != 0 && stream->_bf._base != NULL;
  return is_writing ? (size_t)(stream->_p - stream->_bf._base) : 0;
}

size_t platform_stream_room(FILE *stream, bool *by_lines) {
  enum { SMALLEST_BUFFER = 1024 };
  // The first write makes the buffer, and decides how it is used.
  *by_lines =
      (stream->_flags & __SLBF) != 0 || (stream->_bf._base == NULL && isatty(fileno(stream)));
  if ((stream->_flags & __SNBF) != 0) return 0;
  if (stream->_bf._base == NULL) return SMALLEST_BUFFER - 1;
  const void *bytes;
  size_t pending = platform_stream_pending(stream, &bytes);
  return (size_t)stream->_bf._size > pending ? (size_t)stream->_bf._size - pending - 1 : 0;
}

void platform_stream_drop_pending(FILE *stream) { fpurge(stream); }

// Not poll, which calls /dev/tty an invalid descriptor.
ssize_t platform_write_without_waiting(int descriptor, const void *bytes, size_t size) {
  uint64_t set[descriptor / 64 + 1];
  memset(set, 0, sizeof set);
  set[descriptor / 64] = UINT64_C(1) << descriptor % 64;
  int count = select(descriptor + 1, NULL, (fd_set *)set, NULL, &(struct timeval){0});
  if (count > 0) return write(descriptor, bytes, size < PIPE_BUF ? size : PIPE_BUF);
  if (count == 0) errno = EAGAIN;
  return -1;
}
