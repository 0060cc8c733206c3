#include "platform/posix/frame_names.h"

#include <execinfo.h>

void frame_names_write(void *const *frames, int count, int descriptor) {
  backtrace_symbols_fd(frames, count, descriptor);
}
