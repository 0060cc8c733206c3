#include "vm/cogit/cogit.h"

#include "vm/cogit/eviction.h"
#include "vm/cogit/perf_map.h"

enum { NAME_SIZE = 400 };
static const char BLOCK_PREFIX[] = "[] in ";

bool cogit_is_listed(Cogit *cogit, const Routine *routine) {
  const char *wanted = cogit->vm->options.disassemble;
  if (wanted == NULL) return false;
  char name[NAME_SIZE];
  routine_print_name(cogit->vm, routine, name, sizeof name);
  return strcmp(name, wanted) == 0 ||
         (routine->is_block && strcmp(name + strlen(BLOCK_PREFIX), wanted) == 0);
}

Lir *cogit_begin(Cogit *cogit, Lir *lir, const Routine *routine) {
  lir_reset(lir);
  lir_set_listing(lir, cogit_is_listed(cogit, routine));
  return lir;
}

static void announce(Cogit *cogit, const Lir *lir, const Routine *routine, Tier tier,
                     const uint8_t *code) {
  char name[NAME_SIZE];
  routine_print_name(cogit->vm, routine, name, sizeof name - sizeof " [optimized]");
  snprintf(name + strlen(name), sizeof " [optimized]", " [%s]",
           tier == TIER_BASELINE ? "baseline" : "optimized");
  const size_t size = code_zone_code_size(cogit->zone, code);
  if (tier == TIER_BASELINE) perf_map_name(cogit, code, size, name);
  if (!lir->listing) return;
  printf("==== %s: %zu bytes of %s code\n", name, size, lir_machine.name);
  lir_print_listing(lir, stdout);
  fflush(stdout);
}

uint8_t *cogit_finish(Cogit *cogit, Lir *lir, Routine *routine, Tier tier, void *owner) {
  uint8_t *code = code_zone_install(cogit->zone, lir, owner);
  if (code == NULL) {
    cogit->zone_is_full = true;
    return NULL;
  }
  const size_t size = code_zone_code_size(cogit->zone, code);
  cogit->vm->statistics.machine_code_bytes += size;
  cogit->vm->statistics.optimized_compilations += tier == TIER_OPTIMIZING;
  eviction_note_compiled(cogit, routine, tier, size);
  if (cogit->perf_map != NULL || lir->listing) announce(cogit, lir, routine, tier, code);
  return code;
}

void *cogit_allocate_data(Cogit *cogit, size_t size) {
  void *data = code_zone_allocate_data(cogit->zone, size);
  if (data == NULL) cogit->zone_is_full = true;
  return data;
}

void cogit_use_unoptimized_body(Cogit *cogit, Routine *routine) {
  BaselineHeader *baseline = (BaselineHeader *)routine->baseline;
  if (baseline != NULL) {
    baseline->is_used = true;
    routine_set_body_entry(routine, baseline->code, TIER_BASELINE);
  } else {
    routine_set_body_entry(routine, cogit->stubs.enter_interpreter, TIER_INTERPRETER);
  }
}
