#include <execinfo.h>

#include "platform/signals.h"

void platform_write_c_stack(int descriptor) {
  void *frames[64];
  backtrace_symbols_fd(frames, backtrace(frames, sizeof frames / sizeof *frames), descriptor);
}
