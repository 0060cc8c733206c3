// The samples of one run of the sampler, as a tree of stacks under their processes.
#ifndef VM_INSIGHT_SAMPLER_PROFILE_H_
#define VM_INSIGHT_SAMPLER_PROFILE_H_

#include "vm/insight/report/formats.h"

enum {
  PROFILE_DEFAULT_RATE = 1000,
  PROFILE_LEAST_RATE = 10,
  PROFILE_MOST_RATE = 10000,
  PROFILE_BYTES_PER_SAMPLE = 128 << 10,
};

#define PROFILE_RATES "a number from 10 to 10000"

// It travels from `fresnel inspect` to the VM.
typedef struct ProfileOptions {
  uint32_t format;           // Format
  uint32_t rate;             // Samples a second; 0 for the default.
  uint32_t of_allocations;   // In place of time.
  uint32_t has_tier_frames;  // A stack that ends in Smalltalk gets its tier as one more frame.
} ProfileOptions;

typedef struct Profile {
  ProfileOptions options;
  char *title;
  Tree tree;
  Run *runs;  // Only for a format that shows their order.
  size_t run_count;
  uint64_t samples;
  int64_t microseconds;  // How long the sampler ran.
} Profile;

// Answers why not, or NULL. Either way profile_destroy is due.
const char *profile_create(Profile *profile, ProfileOptions options);
void profile_destroy(Profile *profile);

void profile_add(Profile *profile, uint32_t node, Part part, uint32_t samples);

// As the functions of formats.h.
bool profile_write(const Profile *profile, FILE *out);

#endif  // VM_INSIGHT_SAMPLER_PROFILE_H_
