// A save leaves the old image or the new one, whole, whatever happens to it.
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/snapshot/saving.h"

typedef enum Fault { FAULT_NONE, FAULT_ERROR, FAULT_INTERRUPT, FAULT_KILL, FAULT_RIVAL } Fault;

static World world;
static char path[PATH_MAX];
// A letter for each call: create, mode, write, write of the header, sync of a file, rename, sync of
// a folder, truncate.
static char calls[200];
static size_t call_count;
static size_t faulty_call;
static Fault fault;
static char refused_call;  // This letter always fails, as the system refuses it.
static int refusal;

static bool goes_through(char letter) {
  calls[call_count] = letter;
  calls[++call_count] = '\0';
  errno = refusal;
  if (letter == refused_call) return false;
  if (call_count - 1 != faulty_call || fault == FAULT_NONE) return true;
  if (fault == FAULT_KILL) raise(SIGKILL);
  if (fault == FAULT_RIVAL) {
    SnapshotError error;
    return snapshot_save(&world.heap, &(SnapshotSettings){0}, path, &error);
  }
  errno = fault == FAULT_ERROR ? EIO : EINTR;
  return false;
}

static int watch_create(const char *name, mode_t mode) {
  return goes_through('c') ? system_disk_calls.create(name, mode) : -1;
}
static int watch_mode(int descriptor, mode_t mode) {
  return goes_through('m') ? fchmod(descriptor, mode) : -1;
}
static int watch_rename(const char *from, const char *to) {
  return goes_through('r') ? rename(from, to) : -1;
}

// Writes less than it is asked to, as a real one may.
static ssize_t watch_write(int descriptor, const void *bytes, size_t count, off_t offset) {
  if (!goes_through(offset == 0 ? 'h' : 'w')) return -1;
  return pwrite(descriptor, bytes, count < 100001 ? count : 100001, offset);
}

static int watch_truncate(int descriptor, off_t size) {
  return goes_through('t') ? ftruncate(descriptor, size) : -1;
}

static int watch_sync(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && goes_through(S_ISDIR(status.st_mode) ? 'd' : 's') ? 0
                                                                                              : -1;
}

static const DiskCalls watched_calls = {watch_create, watch_mode,   watch_write,
                                        watch_sync,   watch_rename, watch_truncate};

static bool save_version(int64_t version, Fault kind, size_t call, SnapshotError *error) {
  fault = kind;
  faulty_call = call;
  call_count = 0;
  world.roots[0] = small_integer_from(version);
  world_prepare_to_save(&world);
  return snapshot_save_through(&watched_calls, &world.heap, &(SnapshotSettings){0}, path, error);
}

static void save_soundly(int64_t version) {
  SnapshotError error;
  if (!save_version(version, FAULT_NONE, 0, &error)) fail_msg("%s", error.message);
}

static int64_t saved_version(void) {
  world_load(&world, path);
  world_verify(&world);
  return small_integer_value(world.roots[0]);
}

static size_t count_drafts(void) {
  size_t count = 0;
  DIR *folder = opendir(world_scratch_path(""));
  for (struct dirent *entry; (entry = readdir(folder)) != NULL;)
    count += strstr(entry->d_name, ".saving-") != NULL;
  closedir(folder);
  return count;
}

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 16 << 20});
  world.roots[1] = world_new(&world, WORLD_BYTES, 300000);
  snprintf(path, sizeof path, "%s", world_scratch_path("my imåge.image"));
  unlink(path);
  refused_call = 0;
  save_soundly(0);
  save_soundly(0);
  return 0;
}

static int close_world(void **state __attribute__((unused))) {
  world_close(&world);
  return 0;
}

TEST(it_syncs_the_file_then_renames_then_syncs_the_folder) {
  assert_memory_equal(calls, "cmww", 4);
  assert_string_equal(calls + 2 + strspn(calls + 2, "w"), "hsrd");
}

TEST(the_changes_file_reaches_the_disk_first) {
  FILE *changes = fopen(world_scratch_path("my imåge.changes"), "w");
  assert_non_null(changes);
  fclose(changes);
  SnapshotError error;
  assert_false(save_version(1, FAULT_ERROR, 0, &error));
  assert_non_null(strstr(error.message, ".changes"));
  save_soundly(2);
  assert_memory_equal(calls, "scmw", 4);
  unlink(world_scratch_path("my imåge.changes"));
}

TEST(a_failure_at_any_step_is_reported_and_loses_nothing) {
  size_t steps = call_count;
  for (size_t step = 0; step < steps; step++) {
    SnapshotError error;
    assert_false(save_version(1, FAULT_ERROR, step, &error));
    assert_int_equal(error.os_error, EIO);
    world_verify(&world);
    bool was_renamed = step == steps - 1;
    assert_non_null(strstr(error.message, was_renamed ? "in place" : "unchanged"));
    assert_int_equal(saved_version(), was_renamed);
    assert_int_equal(count_drafts(), 0);
  }
}

TEST(a_signal_or_another_saver_at_any_step_does_no_harm) {
  char steps[sizeof calls];
  memcpy(steps, calls, sizeof calls);
  for (size_t step = 0; steps[step] != '\0'; step++) {
    SnapshotError error;
    if (strchr("cwhsd", steps[step]) != NULL)
      assert_true(save_version(1, FAULT_INTERRUPT, step, &error));
    assert_true(save_version((int64_t)step, FAULT_RIVAL, step, &error));
    assert_int_equal(saved_version(), step);
  }
  assert_int_equal(count_drafts(), 0);
}

static void kill_a_save(int64_t version, size_t step) {
  pid_t child = fork();
  SnapshotError error;
  if (child == 0) _exit(save_version(version, FAULT_KILL, step, &error));
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status));
}

TEST(a_kill_at_any_step_loses_nothing_and_the_next_save_tidies_up) {
  size_t steps = call_count;
  for (size_t step = 0; step < steps; step++) {
    kill_a_save(1, step);
    assert_int_equal(saved_version(), step == steps - 1);
    assert_int_equal(count_drafts(), step != 0 && step != steps - 1);
    save_soundly(0);
    assert_int_equal(count_drafts(), 0);
  }
}

// ---- In place

static void refuse(char call, int os_error) {
  refused_call = call;
  refusal = os_error;
}

static struct stat file_status(void) {
  struct stat status;
  assert_int_equal(stat(path, &status), 0);
  return status;
}

// The calls of the last save, with each run of writes as one.
static const char *outline_of_calls(void) {
  static char outline[sizeof calls];
  size_t count = 0;
  for (size_t i = 0; i <= call_count; i++) {
    if (calls[i] != 'w' || calls[i + 1] != 'w') outline[count++] = calls[i];
  }
  return outline;
}

static void resize_image(size_t bytes) { world.roots[1] = world_new(&world, WORLD_BYTES, bytes); }

TEST(a_file_that_cannot_be_replaced_is_written_in_place) {
  struct stat before = file_status();
  refuse('c', EROFS);
  save_soundly(1);
  assert_string_equal(outline_of_calls(), "cswshswshst");
  assert_int_equal(saved_version(), 1);
  refuse('r', EBUSY);
  save_soundly(2);
  assert_int_equal(saved_version(), 2);
  assert_int_equal(count_drafts(), 0);
  assert_int_equal(file_status().st_ino, before.st_ino);
  assert_int_equal(file_status().st_size, before.st_size);
}

TEST(in_place_a_kill_or_failure_at_any_step_leaves_the_old_image_or_the_new) {
  refuse('c', EACCES);
  const size_t sizes[][2] = {{10, 200000}, {200000, 10}};
  for (size_t i = 0; i < 2; i++) {
    resize_image(sizes[i][0]);
    save_soundly(0);
    resize_image(sizes[i][1]);
    save_soundly(1);
    size_t steps = call_count;
    size_t first_switch = strcspn(calls, "h");
    for (size_t step = 1; step < steps; step++) {
      for (int kills = 0; kills < 2; kills++) {
        resize_image(sizes[i][0]);
        save_soundly(0);
        off_t old_size = file_status().st_size;
        resize_image(sizes[i][1]);
        SnapshotError error;
        if (kills) {
          kill_a_save(1, step);
        } else {
          assert_false(save_version(1, FAULT_ERROR, step, &error));
          assert_int_equal(strstr(error.message, "unchanged") != NULL, step < first_switch);
          if (step < first_switch) assert_int_equal(file_status().st_size, old_size);
        }
        assert_int_equal(saved_version(), step > first_switch);
      }
    }
  }
}

TEST(in_place_an_interrupted_save_is_as_safe_to_save_over) {
  refuse('c', EACCES);
  const size_t sizes[] = {10, 700000};  // Only the first fits in front of the far heap.
  for (size_t i = 0; i < 2; i++) {
    SnapshotError error;
    bool is_saved = false;
    for (size_t step = 1; !is_saved; step++) {
      resize_image(100000);
      save_soundly(0);
      save_soundly(0);
      assert_false(save_version(1, FAULT_ERROR, strcspn(calls, "h") + 3, &error));
      resize_image(sizes[i]);
      is_saved = save_version(2, FAULT_ERROR, step, &error);
      assert_int_equal(saved_version(), strcspn(calls, "h") < step && strchr(calls, 'h') ? 2 : 1);
    }
    assert_string_equal(outline_of_calls(), i == 0 ? "cswshst" : "cswshswshst");
  }
}

static bool read_during_a_save(const ImageSource *source, void *attempts, SnapshotError *error) {
  if (++*(int *)attempts == 1) save_soundly(1);
  return image_source_is_steady(source, error);
}

TEST(a_reader_starts_again_after_a_save_in_place) {
  refuse('c', EACCES);
  int attempts = 0;
  SnapshotError error;
  assert_true(image_source_with_file(path, CHECKSUM_VERIFY, read_during_a_save, &attempts, &error));
  assert_int_equal(attempts, 2);
}

// ---- Names and places

TEST(permissions_and_symbolic_links_survive) {
  assert_int_equal(chmod(path, 0640), 0);
  assert_int_equal(symlink("my imåge.image", world_scratch_path("relative")), 0);
  snprintf(path, sizeof path, "%s", world_scratch_path("relative"));
  assert_int_equal(symlink(path, world_scratch_path("absolute")), 0);
  snprintf(path, sizeof path, "%s", world_scratch_path("absolute"));
  save_soundly(5);
  struct stat status;
  assert_true(lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
  snprintf(path, sizeof path, "%s", world_scratch_path("my imåge.image"));
  assert_true(lstat(path, &status) == 0 && (status.st_mode & 07777) == 0640);
  assert_int_equal(saved_version(), 5);
}

TEST(a_link_to_a_new_file_and_the_longest_name_both_work) {
  char name[256] = {0};
  memset(name, 'x', sizeof name - 1);
  snprintf(path, sizeof path, "%s", world_scratch_path("dangling"));
  assert_int_equal(symlink(name, path), 0);
  save_soundly(6);
  snprintf(path, sizeof path, "%s", world_scratch_path(name));
  assert_int_equal(saved_version(), 6);
}

TEST(places_that_cannot_hold_an_image_are_refused) {
  assert_int_equal(symlink("loop", world_scratch_path("loop")), 0);
  assert_int_equal(mkfifo(world_scratch_path("pipe"), 0600), 0);
  const struct {
    const char *name;
    int os_error;
  } cases[] = {{"absent/new.image", ENOENT},
               {"", EISDIR},
               {"loop", ELOOP},
               {"pipe", EINVAL},
               {"pipe/new.image", ENOTDIR}};
  for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
    SnapshotError error;
    snprintf(path, sizeof path, "%s", world_scratch_path(cases[i].name));
    assert_false(save_version(1, FAULT_NONE, 0, &error));
    assert_int_equal(error.os_error, cases[i].os_error);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(it_syncs_the_file_then_renames_then_syncs_the_folder),
      CASE(the_changes_file_reaches_the_disk_first),
      CASE(a_failure_at_any_step_is_reported_and_loses_nothing),
      CASE(a_signal_or_another_saver_at_any_step_does_no_harm),
      CASE(a_kill_at_any_step_loses_nothing_and_the_next_save_tidies_up),
      CASE(a_file_that_cannot_be_replaced_is_written_in_place),
      CASE(in_place_a_kill_or_failure_at_any_step_leaves_the_old_image_or_the_new),
      CASE(in_place_an_interrupted_save_is_as_safe_to_save_over),
      CASE(a_reader_starts_again_after_a_save_in_place),
      CASE(permissions_and_symbolic_links_survive),
      CASE(a_link_to_a_new_file_and_the_longest_name_both_work),
      CASE(places_that_cannot_hold_an_image_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
