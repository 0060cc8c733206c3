#include "vm/cogit/perf_map.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "platform/virtual_memory.h"
#include "vm/runtime/sends/routine_space.h"

enum { NAME_SIZE = 400 };

// perf looks for this very name. The folder is shared, so no link or other file there is trusted.
void perf_map_open(Cogit *cogit) {
  if (!cogit->vm->options.write_perf_map) return;
  char path[64];
  snprintf(path, sizeof path, "/tmp/perf-%ld.map", (long)getpid());
  unlink(path);
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  cogit->perf_map = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
  if (cogit->perf_map == NULL)
    fprintf(stderr, "fresnel: cannot write %s: %s\n", path, strerror(errno));
}

void perf_map_name(Cogit *cogit, const void *start, size_t size, const char *name) {
  if (cogit->perf_map == NULL) return;
  fprintf(cogit->perf_map, "%" PRIxPTR " %zx %s\n", (uintptr_t)start, size, name);
  fflush(cogit->perf_map);
}

static void name_record(Cogit *cogit, const void *record, const Routine *routine) {
  char name[NAME_SIZE];
  routine_print_name(cogit->vm, routine, name, sizeof name);
  perf_map_name(cogit, record, sizeof(void *), name);
}

void perf_map_name_routine(Cogit *cogit, const Routine *routine) {
  if (cogit->perf_map != NULL) name_record(cogit, routine, routine);
}

static const Routine *innermost_at(const Cogit *cogit, const OptimizedHeader *header,
                                   const uint8_t *address) {
  Routine *routines[MAX_INLINING_DEPTH];
  return routines[cogit->vm->optimizer->activations_at(header, address, routines) - 1];
}

void perf_map_name_optimized(Cogit *cogit, const OptimizedHeader *header, const uint8_t *code) {
  if (cogit->perf_map == NULL) return;
  name_record(cogit, header, header->routine);
  for (const uint8_t *end = code + code_zone_code_size(cogit->zone, code), *next = code; code < end;
       code = next) {
    const Routine *routine = innermost_at(cogit, header, code);
    while (next < end && innermost_at(cogit, header, next) == routine) next++;
    char name[NAME_SIZE], text[2 * NAME_SIZE];
    routine_print_name(cogit->vm, routine, name, sizeof name);
    snprintf(text, sizeof text, "%s [%s]", name,
             routine == header->routine ? "optimized" : "inlined");
    perf_map_name(cogit, code, (size_t)(next - code), text);
  }
}

bool perf_map_keeps_addresses(const Cogit *cogit) {
  if (cogit->perf_map == NULL) return false;
  const CodeZoneUsage usage = code_zone_usage(cogit->zone);
  return usage.code_used < usage.code_capacity / 2 && usage.data_used < usage.data_capacity / 2;
}

void perf_map_show_records(Cogit *cogit) {
  if (cogit->perf_map == NULL) return;
  platform_memory_show_to_perf(cogit->vm->routine_space->named_area, NAMED_AREA_BYTES);
  code_zone_show_data_to_perf(cogit->zone);
}
