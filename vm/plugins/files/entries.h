// What the two plugins that describe files share.
#ifndef VM_PLUGINS_FILES_ENTRIES_H_
#define VM_PLUGINS_FILES_ENTRIES_H_

#include <dirent.h>
#include <time.h>

#include "platform/clock.h"
#include "vm/primitives/support.h"

// Local seconds since 1901. The image finds the instant by taking off the zone's present offset,
// which it knows in minutes, so that is the one to add, whatever it was at `time`.
static inline Oop entries_time(Vm *vm, time_t time) {
  int64_t minutes = platform_time_zone_offset_seconds(platform_utc_microseconds() / 1000000) / 60;
  return support_from_int64(vm, time + minutes * 60 + SECONDS_FROM_1901_TO_1970);
}

// The next name other than . and .., or NULL.
static inline const char *entries_next_name(DIR *folder) {
  for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) return entry->d_name;
  }
  return NULL;
}

#endif  // VM_PLUGINS_FILES_ENTRIES_H_
