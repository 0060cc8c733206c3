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
  assert_int_equal(control_group_memory("member", "v2").limit, PLATFORM_NO_LIMIT);
  put("v2/slice/memory.max", "5000000000\n");
  assert_int_equal(control_group_memory("member", "v2").limit, 5000000000);
  put("v2/slice/service/memory.max", "1000\n");
  assert_int_equal(control_group_memory("member", "v2").limit, 1000);
}

TEST(a_version_1_container_sees_its_group_as_the_root) {
  mkdir("v1", 0700);
  mkdir("v1/memory", 0700);
  put("member", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\nnonsense\n");
  put("v1/memory/memory.limit_in_bytes", "2000\n");
  assert_int_equal(control_group_memory("member", "v1").limit, 2000);
}

TEST(what_cannot_be_given_back_is_not_left) {
  mkdir("shared", 0700);
  mkdir("shared/service", 0700);
  put("member", "0::/service\n");
  put("shared/service/memory.max", "5000\n");
  put("shared/service/memory.stat",
      "anon 900\nfile 3600\nshmem 100\ninactive_anon 700\nactive_anon 300\ninactive_file 3000\n"
      "active_file 500\nslab_reclaimable 400\nslab_unreclaimable 20\nsock 3\n");
  assert_int_equal(control_group_memory("member", "shared").left, 5000 - 1023);
  put("shared/memory.max", "9000\n");
  put("shared/memory.stat", "active_anon 8500\n");
  assert_int_equal(control_group_memory("member", "shared").left, 500);
  put("shared/memory.stat", "active_anon 9001\n");
  assert_int_equal(control_group_memory("member", "shared").left, 0);

  mkdir("shared/memory", 0700);
  put("member", "4:memory:/\n");
  put("shared/memory/memory.stat", "active_anon 1\ntotal_active_anon 70\ntotal_active_file 900\n");
  put("shared/memory/memory.limit_in_bytes", "9223372036854771712\n");
  assert_int_equal(control_group_memory("member", "shared").left, PLATFORM_NO_LIMIT);
  put("shared/memory/memory.limit_in_bytes", "1000\n");
  assert_int_equal(control_group_memory("member", "shared").left, 930);
}

TEST(no_groups_means_no_limit) {
  assert_int_equal(control_group_memory("absent", "absent").limit, PLATFORM_NO_LIMIT);
}

int main(void) {
  const char *scratch = getenv("TEST_TMPDIR");
  char folder[] = "groups.XXXXXX";
  if (!scratch || chdir(scratch) != 0 || !mkdtemp(folder) || chdir(folder) != 0) return 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_least_limit_above_the_group_counts),
      cmocka_unit_test(a_version_1_container_sees_its_group_as_the_root),
      cmocka_unit_test(what_cannot_be_given_back_is_not_left),
      cmocka_unit_test(no_groups_means_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
