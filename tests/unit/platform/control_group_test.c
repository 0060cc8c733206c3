#include "platform/linux/control_group.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/virtual_memory.h"
#include "tests/unit/unit.h"

static void put(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

TEST(the_least_limit_above_the_group_counts) {
  mkdir("v2", 0700);
  mkdir("v2/slice", 0700);
  mkdir("v2/slice/service", 0700);
  put("member", "0::/slice/service\n");
  put("v2/slice/service/memory.max", "max\n");
  assert_int_equal(control_group_memory_limit("member", "v2"), PLATFORM_NO_LIMIT);
  put("v2/slice/memory.max", "5000000000\n");
  assert_int_equal(control_group_memory_limit("member", "v2"), 5000000000);
  put("v2/slice/service/memory.max", "1000\n");
  assert_int_equal(control_group_memory_limit("member", "v2"), 1000);
}

TEST(a_version_1_container_sees_its_group_as_the_root) {
  mkdir("v1", 0700);
  mkdir("v1/memory", 0700);
  put("member", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\nnonsense\n");
  put("v1/memory/memory.limit_in_bytes", "2000\n");
  assert_int_equal(control_group_memory_limit("member", "v1"), 2000);
}

TEST(no_groups_means_no_limit) {
  assert_int_equal(control_group_memory_limit("absent", "absent"), PLATFORM_NO_LIMIT);
}

int main(void) {
  const char *scratch = getenv("TEST_TMPDIR");
  char folder[] = "groups.XXXXXX";
  if (!scratch || chdir(scratch) != 0 || !mkdtemp(folder) || chdir(folder) != 0) return 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_least_limit_above_the_group_counts),
      cmocka_unit_test(a_version_1_container_sees_its_group_as_the_root),
      cmocka_unit_test(no_groups_means_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
