#include "vm/cli/version.h"

#include "platform/system.h"
#include "vm/cli/command_line.h"
#include "vm/cogit/lir/machine.h"
#include "vm/version/version.h"

const char *version_back_end(void) { return lir_machine.name; }

Tier version_highest_tier(void) {
  return lir_machine_refusal() ? TIER_INTERPRETER : TIER_OPTIMIZING;
}

void version_print(FILE *out) {
  fprintf(out, "%s\nBuilt from: %s\nCPU: %s\nBack end: %s\nTiers:", FRESNEL_BUILD_TEXT,
          version_source(), platform_cpu_name(), version_back_end());
  for (Tier tier = 0; tier <= version_highest_tier(); tier++) {
    fprintf(out, "%s %s", tier ? "," : "", tier_names[tier]);
  }
  fputc('\n', out);
}
