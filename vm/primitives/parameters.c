// The VM's numbered parameters (primitive 254): statistics, and settings.
//
// A counter for work that this VM never does reads as 0, because the image's reports add them up.
// The tuning hints of the Pharo VM's collector are kept and read back, but steer nothing: this
// collector sizes itself.
#include "vm/primitives/support.h"

enum {
  PARAMETER_COUNT = 86,

  TENURING_THRESHOLD = 6,
  EXTRA_MEMORY = 23,
  SHRINK_THRESHOLD = 24,
  GROWTH_HEADROOM = 25,
  HEARTBEAT_MILLISECONDS = 26,
  WANTED_STACK_PAGES = 43,
  WANTED_EDEN_BYTES = 45,
  WANTED_CODE_ZONE_BYTES = 47,
  FLAGS = 48,
  EXTERNAL_SEMAPHORES = 49,
  GROWTH_RATIO = 55,
  OLD_SPACE_LIMIT = 67,
  PHARO_VERSION = 79,
  AVOID_PINNED_SEGMENTS = 86,

  // Parameter 48 shows the image header's flags from this bit up.
  FLAGS_SHIFT = 2,
  WRITABLE_FLAGS = SNAPSHOT_FLAG_MARK_INTERPRETED_METHODS | SNAPSHOT_FLAG_PREEMPTION_DOES_NOT_YIELD,
  FEATURE_SEVERAL_BYTECODE_SETS = 1,
  FEATURE_READ_ONLY_OBJECTS = 2,
  // There is no table to fill. The image refuses to register more objects than this number.
  EXTERNAL_SEMAPHORE_CAPACITY = 1 << 24,
};

static struct {
  int64_t tenuring_threshold;
  int64_t shrink_threshold;
  int64_t growth_headroom;
  int64_t heartbeat_milliseconds;
  double growth_ratio;
  bool avoid_pinned_segments;
} hints = {0, 32 << 20, 16 << 20, 0, 1.0 / 3, false};

static int64_t milliseconds(uint64_t nanoseconds) {
  return (int64_t)((nanoseconds + 500000) / 1000000);
}

// -1 if the parameter is not one of these.
static int64_t memory_parameter(const HeapStatistics *heap, int64_t index) {
  switch (index) {
    case 1:
      return (int64_t)heap->old_bytes;
    case 2:
      return (int64_t)heap->young_bytes;
    case 3:
      return (int64_t)(heap->old_bytes + heap->young_bytes);
    case 7:
      return (int64_t)(heap->full_collections + heap->cycles);
    case 8:
      return milliseconds(heap->full_collection_nanoseconds + heap->cycle_nanoseconds);
    case 9:
      return (int64_t)heap->scavenges;
    case 10:
      return milliseconds(heap->scavenge_nanoseconds);
    case 11:
      return (int64_t)heap->tenured_objects;
    case 18:
      return milliseconds(heap->compact_nanoseconds);
    case 19:
    case 44:
      return (int64_t)heap->eden_bytes;
    case 21:
    case 33:
    case 80:
      return (int64_t)heap->remembered_objects;
    case 34:
      return (int64_t)heap->allocated_bytes;
    case 53:
      return 1;  // Segments of old space.
    case 54:
      return (int64_t)(heap->old_bytes - heap->old_used_bytes);
    case OLD_SPACE_LIMIT:
      return (int64_t)heap->old_limit_bytes;
    case 72:
      return milliseconds(heap->mark_nanoseconds);
    default:
      return -1;
  }
}

static int64_t execution_parameter(const VmStatistics *statistics, int64_t index) {
  switch (index) {
    case 16:
      return (int64_t)statistics->idle_microseconds;
    case 20:
      return (int64_t)statistics->start_microseconds;
    case 46:
      return (int64_t)statistics->code_zone_bytes;
    case 56:
      return (int64_t)statistics->process_switches;
    case 58:
    case 59:
      return (int64_t)statistics->event_checks;
    case 60:
      return (int64_t)statistics->stack_overflows;
    case 61:
      return (int64_t)statistics->segment_flushes;
    case 62:
      return (int64_t)statistics->code_reclamations;
    case 63:
      return milliseconds(statistics->code_reclamation_nanoseconds);
    case 64:
      return (int64_t)statistics->machine_code_routines;
    case 75:
      return (int64_t)statistics->baseline_compilations;
    case 76:
      return milliseconds(statistics->baseline_nanoseconds);
    default:
      return -1;
  }
}

static int64_t setting(const SnapshotSettings *settings, int64_t index) {
  switch (index) {
    case TENURING_THRESHOLD:
      return hints.tenuring_threshold;
    case EXTRA_MEMORY:
      return settings->extra_vm_memory;
    case SHRINK_THRESHOLD:
      return hints.shrink_threshold;
    case GROWTH_HEADROOM:
      return hints.growth_headroom;
    case HEARTBEAT_MILLISECONDS:
      return hints.heartbeat_milliseconds;
    case 40:
      return OBJECT_SLOT_BYTES;
    case 41:
      return SNAPSHOT_FORMAT;
    // Stack pages. Segments come on demand, and the image only asks whether there are any.
    case 42:
      return settings->stack_pages != 0 ? settings->stack_pages : 1;
    case WANTED_STACK_PAGES:
      return settings->stack_pages;
    case WANTED_EDEN_BYTES:
      return settings->eden_bytes;
    case WANTED_CODE_ZONE_BYTES:
      return (int64_t)settings->code_zone_kilobytes * 1024;
    case FLAGS:
      return (int64_t)(settings->flags & WRITABLE_FLAGS) >> FLAGS_SHIFT;
    case EXTERNAL_SEMAPHORES:
      return EXTERNAL_SEMAPHORE_CAPACITY;
    case 65:
      return FEATURE_SEVERAL_BYTECODE_SETS | FEATURE_READ_ONLY_OBJECTS;
    case PHARO_VERSION:
      return settings->pharo_version;
    default:
      return -1;
  }
}

static Oop read_parameter(Vm *vm, const HeapStatistics *heap, int64_t index) {
  switch (index) {
    case 4:
    case 5:
    case 50:
    case 51:
      return vm_nil(vm);
    case GROWTH_RATIO:
      return support_from_double(vm, hints.growth_ratio);
    case 68:
      return support_from_double(vm, 0);
    case AVOID_PINNED_SEGMENTS:
      return vm_boolean(vm, hints.avoid_pinned_segments);
    default:
      break;
  }
  int64_t value = memory_parameter(heap, index);
  if (value < 0) value = execution_parameter(&vm->statistics, index);
  if (value < 0) value = setting(&vm->settings, index);
  return support_from_int64(vm, value < 0 ? 0 : value);
}

// False if the parameter cannot be written, or not with this value.
static bool write_integer(Vm *vm, int64_t index, int64_t value) {
  SnapshotSettings *settings = &vm->settings;
#define STORE(place, new_value, highest) \
  ((new_value) <= (highest) && ((place) = (__typeof__(place))(new_value), true))
  switch (index) {
    case TENURING_THRESHOLD:
      return STORE(hints.tenuring_threshold, value, SMALL_INTEGER_MAX);
    case EXTRA_MEMORY:
      return STORE(settings->extra_vm_memory, value, UINT32_MAX);
    case SHRINK_THRESHOLD:
      return STORE(hints.shrink_threshold, value, SMALL_INTEGER_MAX);
    case GROWTH_HEADROOM:
      return STORE(hints.growth_headroom, value, SMALL_INTEGER_MAX);
    case HEARTBEAT_MILLISECONDS:
      return STORE(hints.heartbeat_milliseconds, value, INT32_MAX);
    case WANTED_STACK_PAGES:
      return STORE(settings->stack_pages, value, UINT16_MAX);
    case WANTED_EDEN_BYTES:
      return STORE(settings->eden_bytes, value, UINT32_MAX);
    case WANTED_CODE_ZONE_BYTES:
      return STORE(settings->code_zone_kilobytes, (value + 1023) / 1024, UINT16_MAX);
    case EXTERNAL_SEMAPHORES:
      return STORE(settings->external_semaphores, value, UINT16_MAX);
    case PHARO_VERSION:
      return STORE(settings->pharo_version, value, UINT16_MAX);
    case FLAGS:
      if (value > 63) return false;
      settings->flags &= ~(uint64_t)WRITABLE_FLAGS;
      settings->flags |= (uint64_t)(value << FLAGS_SHIFT) & WRITABLE_FLAGS;
      return true;
    case OLD_SPACE_LIMIT:
      heap_set_max_old_space(&vm->heap, (size_t)value);
      return true;
    default:
      return false;
  }
#undef STORE
}

static PrimitiveError write_parameter(Vm *vm, int64_t index, Oop value) {
  if (index == AVOID_PINNED_SEGMENTS) {
    bool avoid = false;
    if (!support_to_boolean(vm, value, &avoid)) return ERROR_BAD_ARGUMENT;
    hints.avoid_pinned_segments = avoid;
    return NO_ERROR;
  }
  if (index == GROWTH_RATIO) {
    return support_number_to_double(value, &hints.growth_ratio) ? NO_ERROR : ERROR_BAD_ARGUMENT;
  }
  if (!oop_is_small_integer(value)) return ERROR_BAD_ARGUMENT;
  int64_t integer = small_integer_value(value);
  return integer >= 0 && write_integer(vm, index, integer) ? NO_ERROR : ERROR_INAPPROPRIATE;
}

// No argument: all of them. One: that parameter. Two: sets it, and answers the old value.
PRIMITIVE(parameter) {
  HeapStatistics heap = heap_statistics(&vm->heap);
  if (argument_count == 0) {
    Oop values[PARAMETER_COUNT];
    for (int i = 0; i < PARAMETER_COUNT; i++) values[i] = read_parameter(vm, &heap, i + 1);
    return support_or_no_memory(support_new_array(vm, values, PARAMETER_COUNT));
  }
  int64_t index = 0;
  if (!support_to_range(args[1], 1, PARAMETER_COUNT, &index)) {
    return primitive_fail(oop_is_small_integer(args[1]) ? ERROR_BAD_INDEX : ERROR_BAD_ARGUMENT);
  }
  Oop value = read_parameter(vm, &heap, index);
  PrimitiveError error = argument_count == 2 ? write_parameter(vm, index, args[2]) : NO_ERROR;
  return error == NO_ERROR ? value : primitive_fail(error);
}

NUMBERED_PRIMITIVES({254, parameter, 0, 2})
