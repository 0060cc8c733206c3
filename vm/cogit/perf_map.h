// --perf-map: names for perf. All do nothing without it.
//
// With -g on x86_64, perf follows the frame register as it would C's. A frame's first word is its
// caller, as perf expects; its second, which perf takes for a return address, is its Routine or
// OptimizedHeader. So those records get names too, and perf must take their memory for code.
#ifndef VM_COGIT_PERF_MAP_H_
#define VM_COGIT_PERF_MAP_H_

#include "vm/cogit/cogit.h"

void perf_map_open(Cogit *cogit);

void perf_map_name(Cogit *cogit, const void *start, size_t size, const char *name);
void perf_map_name_routine(Cogit *cogit, const Routine *routine);
// Once its tables are complete. Each stretch is named for the method that was inlined there.
void perf_map_name_optimized(Cogit *cogit, const OptimizedHeader *header, const uint8_t *code);

// perf knows one name for an address, so while there is room none is used twice.
bool perf_map_keeps_addresses(const Cogit *cogit);

// For a perf that is running now. Call it again for one that starts later.
void perf_map_show_records(Cogit *cogit);

#endif  // VM_COGIT_PERF_MAP_H_
