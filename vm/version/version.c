#include "vm/version/version.h"

__attribute__((weak)) const char *version_source(void) {
  return FRESNEL_SOURCE_TEXT("unknown", "2026-12-25 00:00:00 +0000");
}
