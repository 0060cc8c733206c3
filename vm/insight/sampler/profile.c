#include "vm/insight/sampler/profile.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MICROSECONDS_PER_MEGABYTE = 1000 };  // In a format that knows only time.

const char *profile_create(Profile *profile, ProfileOptions options) {
  if (options.rate == 0) options.rate = PROFILE_DEFAULT_RATE;
  *profile = (Profile){.options = options};
  if (options.format >= FORMAT_NONE || options.rate < PROFILE_LEAST_RATE ||
      options.rate > PROFILE_MOST_RATE)
    return "there is no such format or rate";
  if (options.format != FORMAT_FOLDED && !json_load())
    return "cJSON is missing, without which only .folded can be written";
  return tree_create(&profile->tree) ? NULL : "memory is short";
}

void profile_destroy(Profile *profile) {
  tree_destroy(&profile->tree);
  free(profile->runs);
  free(profile->title);
}

void profile_add(Profile *profile, uint32_t node, Part part, uint32_t samples) {
  Tree *tree = &profile->tree;
  if (profile->options.has_tier_frames && part != PART_VM)
    node = tree_child(tree, node, tree_name_printed(tree, "[%s]", part_names[part]));
  tree->nodes[node].own[part] +=
      (uint64_t)samples * (profile->options.of_allocations ? PROFILE_BYTES_PER_SAMPLE : 1);
  profile->samples += samples;
  if (profile->options.format == FORMAT_CPUPROFILE &&
      array_make_room(&profile->runs, profile->run_count, sizeof(Run)))
    profile->runs[profile->run_count++] = (Run){node, samples};
}

static cJSON *describe(const Profile *profile) {
  const bool of_allocations = profile->options.of_allocations;
  char summary[200];
  snprintf(summary, sizeof summary,
           of_allocations ? "Allocation: %" PRIu64 " samples in %.1f s, one for each %" PRIu32
                            " KB."
                          : "Time: %" PRIu64 " samples in %.1f s, at %" PRIu32
                            " a second while the VM was not idle.",
           profile->samples, (double)profile->microseconds / 1e6,
           of_allocations ? PROFILE_BYTES_PER_SAMPLE >> 10 : profile->options.rate);
  cJSON *about = json.cJSON_CreateObject();
  json.cJSON_AddStringToObject(about, "title", profile->title != NULL ? profile->title : "Profile");
  json.cJSON_AddStringToObject(about, "summary", summary);
  json.cJSON_AddStringToObject(about, "subject", of_allocations ? "allocation" : "time");
  return about;
}

bool profile_write(const Profile *profile, FILE *out) {
  if (profile->options.format == FORMAT_FOLDED) return folded_write(&profile->tree, out);
  if (profile->options.format == FORMAT_PAGE)
    return page_write(&profile->tree, describe(profile), out);
  const uint32_t microseconds = profile->options.of_allocations
                                    ? PROFILE_BYTES_PER_SAMPLE * MICROSECONDS_PER_MEGABYTE >> 20
                                    : 1000000 / profile->options.rate;
  return cpuprofile_write(&profile->tree, profile->runs, profile->run_count, microseconds, out);
}
