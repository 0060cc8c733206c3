// What the two plugins that describe files share.
#ifndef VM_PLUGINS_FILES_ENTRIES_H_
#define VM_PLUGINS_FILES_ENTRIES_H_

#include <dirent.h>
#include <time.h>

#include "platform/clock.h"
#include "vm/primitives/support.h"

// Local seconds since 1901.
static inline Oop entries_time(Vm *vm, time_t time) {
  return support_from_int64(
      vm, time + platform_time_zone_offset_seconds(time) + SECONDS_FROM_1901_TO_1970);
}

// The next name other than . and .., or NULL.
static inline const char *entries_next_name(DIR *folder) {
  for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) return entry->d_name;
  }
  return NULL;
}

#endif  // VM_PLUGINS_FILES_ENTRIES_H_
