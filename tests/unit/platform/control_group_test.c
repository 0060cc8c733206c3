#include "platform/linux/control_group.h"

#include <math.h>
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

static GroupMemory memory_in(const char *mount) {
  return control_group_memory((GroupFiles){"member", mount});
}

static double cores_in(const char *mount) {
  return control_group_cores((GroupFiles){"member", mount});
}

TEST(the_least_limit_above_the_group_counts) {
  mkdir("v2", 0700);
  mkdir("v2/slice", 0700);
  mkdir("v2/slice/service", 0700);
  put("member", "0::/slice/service\n");
  put("v2/slice/service/memory.max", "max\n");
  assert_int_equal(memory_in("v2").limit, PLATFORM_NO_LIMIT);
  put("v2/slice/memory.max", "5000000000\n");
  assert_int_equal(memory_in("v2").limit, 5000000000);
  put("v2/slice/service/memory.max", "1000\n");
  assert_int_equal(memory_in("v2").limit, 1000);
}

TEST(a_version_1_container_sees_its_group_as_the_root) {
  mkdir("v1", 0700);
  mkdir("v1/memory", 0700);
  put("member", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\nnonsense\n");
  put("v1/memory/memory.limit_in_bytes", "2000\n");
  assert_int_equal(memory_in("v1").limit, 2000);
}

TEST(what_cannot_be_given_back_is_not_left) {
  mkdir("shared", 0700);
  mkdir("shared/service", 0700);
  put("member", "0::/service\n");
  put("shared/service/memory.max", "5000\n");
  put("shared/service/memory.stat",
      "anon 900\nfile 3600\nshmem 100\ninactive_anon 700\nactive_anon 300\ninactive_file 3000\n"
      "active_file 500\nslab_reclaimable 400\nslab_unreclaimable 20\nsock 3\n");
  assert_int_equal(memory_in("shared").left, 5000 - 1023);
  put("shared/memory.max", "9000\n");
  put("shared/memory.stat", "active_anon 8500\n");
  assert_int_equal(memory_in("shared").left, 500);
  put("shared/memory.stat", "active_anon 9001\n");
  assert_int_equal(memory_in("shared").left, 0);

  mkdir("shared/memory", 0700);
  put("member", "4:memory:/\n");
  put("shared/memory/memory.stat", "active_anon 1\ntotal_active_anon 70\ntotal_active_file 900\n");
  put("shared/memory/memory.limit_in_bytes", "9223372036854771712\n");
  assert_int_equal(memory_in("shared").left, PLATFORM_NO_LIMIT);
  put("shared/memory/memory.limit_in_bytes", "1000\n");
  assert_int_equal(memory_in("shared").left, 930);
}

TEST(the_least_quota_above_the_group_counts) {
  mkdir("time", 0700);
  mkdir("time/service", 0700);
  put("member", "0::/service\n");
  put("time/service/cpu.max", "max 100000\n");
  assert_true(isinf(cores_in("time")));
  put("time/cpu.max", "150000 50000\n");
  assert_true(cores_in("time") == 3);
  put("time/service/cpu.max", "400000 100000\n");
  assert_true(cores_in("time") == 3);
  put("time/service/cpu.max", "50000 100000\n");
  assert_true(cores_in("time") == 0.5);
}

TEST(a_version_1_quota_is_of_the_cpu_controller) {
  mkdir("quota", 0700);
  mkdir("quota/cpu", 0700);
  mkdir("quota/cpu/other", 0700);
  put("member", "6:cpuset:/other\n5:cpuacct,cpu:/docker/1\n");
  put("quota/cpu/other/cpu.cfs_quota_us", "1000\n");
  put("quota/cpu/other/cpu.cfs_period_us", "100000\n");
  put("quota/cpu/cpu.cfs_quota_us", "-1\n");
  put("quota/cpu/cpu.cfs_period_us", "100000\n");
  assert_true(isinf(cores_in("quota")));
  put("quota/cpu/cpu.cfs_quota_us", "150000\n");
  assert_true(cores_in("quota") == 1.5);
}

TEST(no_groups_means_no_limit) {
  unlink("member");
  assert_true(isinf(cores_in("absent")));
  assert_int_equal(memory_in("absent").limit, PLATFORM_NO_LIMIT);
}

int main(void) {
  const char *scratch = getenv("TEST_TMPDIR");
  char folder[] = "groups.XXXXXX";
  if (!scratch || chdir(scratch) != 0 || !mkdtemp(folder) || chdir(folder) != 0) return 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_least_limit_above_the_group_counts),
      cmocka_unit_test(a_version_1_container_sees_its_group_as_the_root),
      cmocka_unit_test(what_cannot_be_given_back_is_not_left),
      cmocka_unit_test(the_least_quota_above_the_group_counts),
      cmocka_unit_test(a_version_1_quota_is_of_the_cpu_controller),
      cmocka_unit_test(no_groups_means_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
