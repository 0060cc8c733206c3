#include "vm/cogit/install/install.h"

#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/cogit/baseline/baseline.h"
#include "vm/cogit/perf_map.h"
#include "vm/cogit/stubs/stubs.h"
#include "vm/cogit/tiering/policy.h"

enum {
  CONFINED_ZONE_BYTES = 64 << 20,
  DATA_LIMIT_DIVISOR = 8,  // `ulimit -d` counts all of the zone's data from the start.
  SMALLEST_ZONE_BYTES = 256 << 10,
  TINY_ZONE_BYTES = 64 << 10
};

static size_t zone_bytes(const VmOptions *options) {
  if ((options->stress & STRESS_TINY_CODE_ZONE) != 0) return TINY_ZONE_BYTES;
  // Only addresses are taken until code fills them, but under a limit the heap needs those.
  size_t bytes =
      platform_address_space_left() == PLATFORM_NO_LIMIT ? CODE_ZONE_MAX_CODE : CONFINED_ZONE_BYTES;
  const size_t data_share = platform_data_space_left() / DATA_LIMIT_DIVISOR;
  if (data_share < bytes) bytes = platform_round_up_to_pages(data_share);
  if (options->code_zone_bytes != 0) bytes = options->code_zone_bytes;
  return bytes < SMALLEST_ZONE_BYTES ? SMALLEST_ZONE_BYTES : bytes;
}

// Answers why not, or NULL.
static const char *make_stubs(Cogit *cogit) {
  const VmOptions *options = &cogit->vm->options;
  const char *refusal = NULL;
  cogit->zone = code_zone_create(zone_bytes(options), zone_bytes(options) / 2, &refusal);
  if (cogit->zone == NULL) return refusal;
  cogit->lir = code_zone_new_lir(cogit->zone);
  if (cogit->lir == NULL) return "memory is short";
  if (options->stress != 0) lir_set_checking(cogit->lir, true);
  if ((options->stress & STRESS_OLD_CPU) == 0)
    lir_set_extensions(cogit->lir, lir_machine_extensions());
  perf_map_open(cogit);
  return stubs_install(cogit) ? NULL : "the system refuses executable memory";
}

void cogit_install(Vm *vm) {
  if (vm->options.highest_tier == TIER_INTERPRETER || lir_machine_refusal() != NULL) return;
  Cogit *cogit = calloc(1, sizeof(Cogit));
  if (cogit == NULL) return;
  cogit->vm = vm;
  const char *refusal = make_stubs(cogit);
  if (refusal != NULL) {
    fprintf(stderr, "fresnel: running without machine code: %s\n", refusal);
    if (cogit->lir != NULL) lir_destroy(cogit->lir);
    if (cogit->zone != NULL) code_zone_destroy(cogit->zone);
    free(cogit->entries);
    free(cogit);
    return;
  }
  cogit->baseline = baseline_interface(cogit);
  vm->cogit = cogit;
  vm->baseline = &cogit->baseline;
  if (vm->options.highest_tier == TIER_OPTIMIZING) tiering_install(vm);
  vm->statistics.code_zone_bytes = code_zone_usage(cogit->zone).code_capacity;
}
