// What comes back from a file, and what is refused.
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/unit/memory/world.h"
#include "tests/unit/unit.h"
#include "vm/snapshot/format.h"

static World world;
static Heap *const heap = &world.heap;
static uint8_t *image;
static size_t image_size;

static FileHeader *header(void) { return (FileHeader *)image; }
static uint64_t *saved_word(uint64_t address) {
  return (uint64_t *)(image + sizeof(FileHeader) + (address - USUAL_OLD_START));
}

static uint64_t saved_root(size_t index) {
  uint64_t roots = saved_word(header()->special_objects)[1 + SPECIAL_WORLD_ROOTS];
  return saved_word(roots)[1 + index];
}

static void save_with_checksum(void) {
  world_save(&world, world_scratch_path("test.image"));
  free(image);
  image = world_read_file(world_scratch_path("test.image"), &image_size);
}

// As the Pharo VM saves it, so that a test can edit it.
static void save(void) {
  save_with_checksum();
  header()->checksum_mark = header()->checksum = 0;
}

static void load(void) {
  FILE *file = fopen(world_scratch_path("test.image"), "wb");
  assert_int_equal(fwrite(image, 1, image_size, file), image_size);
  fclose(file);
  world_load(&world, world_scratch_path("test.image"));
  world_verify(&world);
}

static int open_world(void **state __attribute__((unused))) {
  world_open(&world, (HeapOptions){.max_old_space_bytes = 64 * MEGABYTE});
  world.roots[0] = heap_new_float(heap, 1e300);
  world.roots[1] = world_new_pair(&world, WORLD_PAIR, world.roots[0], heap->true_object);
  world.roots[2] = world_new_method(&world, 1, 5);
  save();
  return 0;
}

static int close_world(void **state __attribute__((unused))) {
  world_close(&world);
  return 0;
}

static void assert_roots_are_back(void) {
  assert_true(boxed_float_value(world.roots[0]) == 1e300);
  assert_int_equal(object_slot(world.roots[1], 0), world.roots[0]);
  assert_int_equal(object_slot(world.roots[1], 1), heap->true_object);
}

static void assert_says(const SnapshotError *error, const char *part) {
  if (strstr(error->message, part) == NULL) fail_msg("'%s' is not in '%s'", part, error->message);
  assert_null(strchr(error->message, '\n'));
}

static void assert_refused(const void *bytes, size_t size, const char *part) {
  Heap other = {0};
  SnapshotSettings settings;
  SnapshotError error;
  assert_false(snapshot_load_memory(&other, &world.options, bytes, size, &settings, &error));
  assert_null(other.state);
  assert_says(&error, part);
}

static void assert_refused_with(uint64_t *word, uint64_t value, const char *part) {
  uint64_t saved = *word;
  *word = value;
  assert_refused(image, image_size, part);
  *word = saved;
}

TEST(saving_what_was_loaded_gives_the_same_file) {
  size_t size = 0;
  uint8_t *first = world_read_file(world_scratch_path("test.image"), &size);
  load();
  assert_roots_are_back();
  save_with_checksum();
  assert_int_equal(image_size, size);
  assert_memory_equal(image, first, size);
  free(first);
}

TEST(settings_survive) {
  SnapshotSettings saved = {SNAPSHOT_FLAG_LITTLE_ENDIAN_FLOATS | 0x110, 1, 2, 3, 4, 5, 120};
  SnapshotSettings loaded;
  SnapshotError error;
  assert_true(snapshot_save(heap, &saved, world_scratch_path("test.image"), &error));
  world_close(&world);
  assert_true(snapshot_load_file(heap, &world.options, world_scratch_path("test.image"),
                                 CHECKSUM_VERIFY, &loaded, &error));
  assert_memory_equal(&loaded, &saved, sizeof saved);
}

TEST(the_file_holds_nothing_of_this_run) {
  method_set_vm_index(world.roots[2], 99);
  object_set_flag(world.roots[2], HEADER_WATCHED | HEADER_KNOWN_TO_CODE | HEADER_IMMUTABLE);
  Oop context = world.roots[3] = world_new(&world, CLASS_INDEX_CONTEXT, 16);
  object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from(0));
  object_init_slot(context, CONTEXT_FIXED_SLOTS, 0xDEAD0);
  save();
  assert_int_equal(*saved_word(saved_root(2)) & (HEADER_TRANSIENT_BITS | HEADER_IMMUTABLE),
                   HEADER_IMMUTABLE);
  assert_int_equal(saved_word(saved_root(2))[1], method_header(world.roots[2]));
  assert_int_equal(saved_word(saved_root(3))[1 + CONTEXT_FIXED_SLOTS], USUAL_OLD_START);
  assert_int_equal(method_vm_index(world.roots[2]), 99);
  saved_word(saved_root(2))[1] |= METHOD_VM_INDEX_BITS;
  *saved_word(saved_root(2)) |= HEADER_TRANSIENT_BITS;
  load();
  assert_int_equal(method_vm_index(world.roots[2]), 0);
}

TEST(the_first_page_of_the_class_table_follows_the_hidden_roots) {
  assert_int_equal(saved_word(USUAL_OLD_START + HIDDEN_ROOTS_OFFSET)[1],
                   USUAL_OLD_START + FIRST_OBJECTS_BYTES + OBJECT_SLOT_BYTES);
}

TEST(holes_beside_pinned_objects_are_not_saved) {
  size_t size = image_size;
  world_new(&world, WORLD_BYTES, 4 * MEGABYTE);
  world.roots[3] =
      heap_pin(heap, world_new_pair(&world, WORLD_PAIR, world.roots[0], heap->nil_object));
  save();
  assert_int_equal(image_size, size + object_bytes_for_slots(2));
  load();
  assert_true(object_is_pinned(world.roots[3]));
  assert_int_equal(object_slot(world.roots[3], 0), world.roots[0]);
}

static uint64_t *saved_mourner_root(void) {
  return saved_word(USUAL_OLD_START + HIDDEN_ROOTS_OFFSET) + 1 + MOURNER_STACK_ROOT;
}

TEST(an_empty_queue_of_mourners_has_a_page_for_the_pharo_vm) {
  assert_int_not_equal(*saved_mourner_root(), USUAL_OLD_START);
  const uint64_t *page = saved_word(*saved_mourner_root()) + 1;
  const uint64_t empty[STACK_FIRST_ENTRY] = {[STACK_ROOT_INDEX] = MOURNER_STACK_ROOT};
  assert_memory_equal(page, empty, sizeof empty);
  load();
  assert_int_equal(heap_next_mourner(heap), 0);
}

TEST(a_file_with_no_queue_of_mourners_loads) {
  *saved_mourner_root() = USUAL_OLD_START;
  load();
  assert_roots_are_back();
  assert_int_equal(heap_next_mourner(heap), 0);
}

TEST(mourners_wait_in_the_file) {
  Oop all = world.roots[3] = heap_new_array(heap, 5000);
  for (size_t i = 0; i < 5000; i++) {
    object_init_slot(all, i,
                     world_new_pair(&world, WORLD_EPHEMERON, heap_new_array(heap, 0),
                                    small_integer_from((int64_t)i)));
  }
  save();
  load();
  int64_t sum = 0;
  for (Oop mourner; (mourner = heap_next_mourner(heap)) != 0;)
    sum += small_integer_value(object_slot(mourner, 1)) + 1;
  assert_int_equal(sum, 5000 * 5001 / 2);
}

TEST(floats_in_the_old_word_order_are_swapped) {
  uint64_t *bits = saved_word(saved_root(0)) + 1;
  *bits = (*bits << 32) | (*bits >> 32);
  header()->flags = 0;
  load();
  assert_roots_are_back();
}

TEST(a_forwarder_in_the_file_is_followed_unless_it_leads_nowhere) {
  uint64_t *method = saved_word(saved_root(2));
  method[0] = header_make(CLASS_INDEX_FORWARDER, FORMAT_FORWARDER, 3);
  method[1] = saved_root(1);
  assert_refused_with(method + 1, saved_root(2), "damaged");
  load();
  assert_int_equal(world.roots[2], world.roots[1]);
  assert_false(heap->has_forwarders);
}

// Cuts the file's one segment in two before the first root, and moves the second part away.
static void split_image(uint64_t gap) {
  uint64_t cut = saved_root(0);
  uint64_t end = USUAL_OLD_START + header()->heap_bytes - sizeof(Bridge);
  for (uint64_t address = (uint64_t)saved_word(USUAL_OLD_START);
       address < (uint64_t)saved_word(end);) {
    Oop object = object_starting_at(address);
    address = object_end(object);
    for (size_t i = object_pointer_slot_count(object); i-- > 0;) {
      if (oop_is_pointer(object_slot(object, i)) && object_slot(object, i) >= cut)
        object_slots(object)[i] += gap + sizeof(Bridge);
    }
  }
  if (header()->special_objects >= cut) header()->special_objects += gap + sizeof(Bridge);
  image_size += sizeof(Bridge);
  uint8_t *longer = realloc(image, image_size);
  assert_non_null(longer);
  image = longer;
  memmove(saved_word(cut + sizeof(Bridge)), saved_word(cut), end + sizeof(Bridge) - cut);
  *(Bridge *)saved_word(cut) =
      (Bridge){gap == 0 ? 0 : ~OVERFLOW_SLOT_COUNT_MASK | gap / 8, end + sizeof(Bridge) - cut};
  header()->heap_bytes += sizeof(Bridge);
  header()->first_segment_bytes = cut - USUAL_OLD_START + sizeof(Bridge);
}

TEST(segments_load_with_any_gap_between_them) {
  const uint64_t gaps[] = {0, 2048 - sizeof(Bridge), 3 * MEGABYTE, UINT64_C(1) << 44};
  for (size_t i = 0; i < 4; i++) {
    save();
    split_image(gaps[i]);
    load();
    assert_roots_are_back();
    assert_in_range(heap_statistics(heap).old_used_bytes, 1, MEGABYTE);
  }
}

TEST(a_segment_large_enough_to_be_read_in_two_parts_comes_back_whole) {
  Oop all = world.roots[3] = heap_new_array(heap, 8000);
  for (size_t i = 0; i < 8000; i++) {
    object_init_slot(all, i, world_new(&world, WORLD_BYTES, 1000));
    object_init_slot(object_slot(all, i), 100, i);
  }
  save_with_checksum();
  assert_refused_with(saved_word(saved_root(1)), ~UINT64_C(0), "impossible size");
  for (size_t i = 0; i < 8000; i += 1999)
    assert_refused_with(saved_word(saved_word(saved_root(3))[1 + i]) + 1, 1, "--ignore-checksum");
  load();
  for (size_t i = 0; i < 8000; i++)
    assert_int_equal(object_slot(object_slot(world.roots[3], i), 100), i);
}

TEST(other_files_are_named_for_what_they_are) {
  assert_refused("", 0, "empty");
  assert_refused("PK\3\4....", 8, "unzip");
  assert_refused("\x1F\x8B\x08", 3, "gunzip");
  assert_refused("version https://git-lfs.", 24, "git lfs pull");
  assert_refused("<html>Not found", 15, "text file");
  assert_refused("\1\2\3\4\5", 5, "not a Smalltalk image");
  const struct {
    uint32_t format;
    const char *part;
  } formats[] = {
      {6521, "32-bit"}, {6505, "before Spur"}, {68002, "before Spur"}, {0x66190000, "before Spur"},
      {68019, "early"}, {68533, "Squeak"},     {68025, "newer"},       {0xB5090100, "big-endian"}};
  for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
    header()->format = formats[i].format;
    assert_refused(image, image_size, formats[i].part);
  }
}

TEST(things_that_are_not_files_are_refused) {
  SnapshotError error;
  assert_false(snapshot_check_file(world_scratch_path("absent"), CHECKSUM_VERIFY, stdout, &error));
  assert_says(&error, "No such file");
  assert_false(snapshot_check_file(world_scratch_path(""), CHECKSUM_VERIFY, stdout, &error));
  assert_says(&error, "folder");
  assert_int_equal(mkfifo(world_scratch_path("pipe"), 0600), 0);
  assert_false(snapshot_check_file(world_scratch_path("pipe"), CHECKSUM_VERIFY, stdout, &error));
  assert_says(&error, "pipe");
}

TEST(truncation_is_noticed_wherever_it_falls) {
  for (size_t size = 4; size < image_size; size += 997) assert_refused(image, size, "truncated");
  assert_refused(image, image_size - 1, "truncated");
}

TEST(broken_structure_is_refused) {
  uint64_t *pair = saved_word(saved_root(1));
  uint64_t *specials = saved_word(header()->special_objects) + 1;
  uint64_t *hidden_roots = saved_word(USUAL_OLD_START + HIDDEN_ROOTS_OFFSET) + 1;
  assert_refused_with(&header()->base_address, 4, "header");
  assert_refused_with(&header()->first_segment_bytes, header()->heap_bytes + 8, "segment 1");
  assert_refused_with(&header()->special_objects, 0, "special objects");
  assert_refused_with(pair, ~UINT64_C(0), "impossible size");
  assert_refused_with(pair, header_make(WORLD_PAIR, 8, 2), "impossible format");
  assert_refused_with(pair, header_make(3000, FORMAT_FIXED, 2), "no such class");
  assert_refused_with(pair + 1, 0x1000, "refers to nothing");
  assert_refused_with(saved_word(saved_root(2)) + 1, small_integer_from(50), "bad header");
  assert_refused_with(saved_word(USUAL_OLD_START), header_make(1024, FORMAT_FIXED, 0),
                      "start with nil");
  assert_refused_with(hidden_roots, small_integer_from(1), "page 0");
  assert_refused_with(hidden_roots + MOURNER_STACK_ROOT, saved_root(1), "finalise");
  assert_refused_with(specials + SPECIAL_SCHEDULER_ASSOCIATION, USUAL_OLD_START, "no process");
}

static void assert_every_flip_is_refused(uint8_t *bytes, size_t count) {
  for (size_t bit = 0; bit < count * 8; bit++) {
    bytes[bit / 8] ^= 1 << bit % 8;
    assert_refused(image, image_size, "");
    bytes[bit / 8] ^= 1 << bit % 8;
  }
}

TEST(the_checksum_covers_the_header_and_the_bridge) {
  save_with_checksum();
  assert_every_flip_is_refused(image, sizeof(FileHeader));
  assert_every_flip_is_refused(image + image_size - sizeof(Bridge), sizeof(Bridge));
  load();
}

// Files keep their checksums for good, so the function may never change.
TEST(the_checksum_is_the_same_on_every_machine) {
  enum { BYTES = sizeof(FileHeader) + 600000 };
  uint8_t *file = malloc(BYTES);
  for (size_t i = 0; i < BYTES; i++) file[i] = (uint8_t)(i % 251);
  *(FileHeader *)file = (FileHeader){.heap_bytes = BYTES - sizeof(FileHeader)};
  checksum_seal_file(file);
  assert_int_equal(((FileHeader *)file)->checksum, UINT64_C(0x9AEB7BF709B564F2));
  free(file);
}

TEST(a_heap_may_start_beyond_4_gigabytes) {
  save_with_checksum();
  const uint64_t far = UINT64_C(5) << 30;
  const size_t objects = header()->heap_bytes - sizeof(Bridge);
  const uint8_t *start = image + sizeof(FileHeader);
  file_header_set_heap_offset(header(), far);
  file_header_seal(header(), checksum_of(start, objects, 0) +
                                 checksum_of(start + objects, sizeof(Bridge), objects));
  FILE *file = fopen(world_scratch_path("far.image"), "wb");
  assert_int_equal(fwrite(image, sizeof(FileHeader), 1, file), 1);
  assert_int_equal(fseeko(file, (off_t)far, SEEK_SET), 0);
  assert_int_equal(fwrite(start, header()->heap_bytes, 1, file), 1);
  fclose(file);
  world_load(&world, world_scratch_path("far.image"));
  remove(world_scratch_path("far.image"));
  assert_roots_are_back();
}

TEST(an_image_larger_than_the_limit_says_so) {
  world.roots[3] = world_new(&world, WORLD_BYTES, 3 * MEGABYTE);
  save();
  world.options.max_old_space_bytes = 2 * MEGABYTE;
  assert_refused(image, image_size, "needs 4 MB and the heap can have 2 MB");
}

TEST(checking_summarises_a_sound_image_and_finds_what_loading_does_not) {
  char summary[2000] = {0};
  SnapshotError error;
  world_close(&world);
  FILE *out = fmemopen(summary, sizeof summary - 1, "w");
  assert_true(snapshot_check_memory(image, image_size, out, &error));
  fclose(out);
  assert_non_null(strstr(summary, "Sista V1 in 2 methods and blocks, V3PlusClosures in 0"));
  assert_non_null(strstr(summary, " 12  Class\n"));
  uint64_t *pair = saved_word(saved_root(1));
  pair[2] += 8;
  assert_false(snapshot_check_memory(image, image_size, stdout, &error));
  assert_says(&error, "no object, in slot 1");
  pair[0] = header_make(WORLD_PAIR, FORMAT_BYTES, 2);
  assert_false(snapshot_check_memory(image, image_size, stdout, &error));
  assert_says(&error, "format of its class");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      CASE(saving_what_was_loaded_gives_the_same_file),
      CASE(settings_survive),
      CASE(the_file_holds_nothing_of_this_run),
      CASE(the_first_page_of_the_class_table_follows_the_hidden_roots),
      CASE(holes_beside_pinned_objects_are_not_saved),
      CASE(an_empty_queue_of_mourners_has_a_page_for_the_pharo_vm),
      CASE(a_file_with_no_queue_of_mourners_loads),
      CASE(mourners_wait_in_the_file),
      CASE(floats_in_the_old_word_order_are_swapped),
      CASE(a_forwarder_in_the_file_is_followed_unless_it_leads_nowhere),
      CASE(segments_load_with_any_gap_between_them),
      CASE(a_segment_large_enough_to_be_read_in_two_parts_comes_back_whole),
      CASE(other_files_are_named_for_what_they_are),
      CASE(things_that_are_not_files_are_refused),
      CASE(truncation_is_noticed_wherever_it_falls),
      CASE(broken_structure_is_refused),
      CASE(the_checksum_covers_the_header_and_the_bridge),
      CASE(the_checksum_is_the_same_on_every_machine),
      CASE(a_heap_may_start_beyond_4_gigabytes),
      CASE(an_image_larger_than_the_limit_says_so),
      CASE(checking_summarises_a_sound_image_and_finds_what_loading_does_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
