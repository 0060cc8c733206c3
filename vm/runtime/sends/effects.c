#include "vm/runtime/sends/effects.h"

#include "vm/runtime/sends/names.h"

enum {
  MAX_OPERANDS = METHOD_ARGUMENT_COUNT_MASK + 1,
  NEIGHBOURS = 4,  // Of each operand.
  END_SLOTS = 48,
  MAX_DIGESTS = MAX_OPERANDS * (1 + NEIGHBOURS) + 1,
};

#define MAY_WRITE (MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS | MAY_WRITE_OTHERS)

typedef struct Call {
  Vm *vm;
  const Primitive *primitive;
  Oop *args;
  uint32_t argument_count;
  Oop subject;
} Call;

// ---- What the VM counts

typedef struct Counts {
  uint64_t moves, switches, frame_uses, allocated_bytes;
  const Frame *frame;
} Counts;

static Counts counts_of(const Vm *vm) {
  const HeapStatistics heap = heap_statistics(&vm->heap);
  const VmStatistics *own = &vm->statistics;
  return (Counts){
      .moves = heap.scavenges + heap.full_collections + heap.cycle_pauses + heap.becomes,
      .switches = own->process_switches,
      .frame_uses = own->frames_deoptimized + own->segment_flushes + own->contexts_opened,
      .allocated_bytes = heap.allocated_bytes,
      .frame = vm->frame};
}

static const char *check_counts(const Call *call, Counts before, Counts after, Oop outcome) {
  const Primitive *primitive = call->primitive;
  const bool calls = !outcome_is_object(outcome) && outcome > OUTCOME_FAILURE_WITH_NUMBER;
  if (after.moves != before.moves && !primitive_may(primitive, MAY_COLLECT)) return "moved objects";
  if ((after.switches != before.switches || outcome == OUTCOME_PARK) &&
      !primitive_may(primitive, MAY_SWITCH_PROCESS))
    return "switched process";
  if ((calls || after.frame != before.frame || after.frame_uses != before.frame_uses) &&
      !primitive_may(primitive, MAY_USE_FRAMES))
    return "used frames";
  if (after.allocated_bytes != before.allocated_bytes && !primitive_may(primitive, MAY_ALLOCATE))
    return "allocated";
  return NULL;
}

// ---- Writes

typedef struct Digest {
  Oop object;
  uint64_t header, fields, elements;
} Digest;

static uint64_t digest_slots(Oop object, size_t first, size_t end, size_t pointer_count) {
  uint64_t sum = 0;
  for (size_t i = first; i < end; i++) {
    if (i == first + END_SLOTS && end - i > END_SLOTS) i = end - END_SLOTS;
    const Oop slot = i < pointer_count ? object_slot_followed(object, i) : object_slot(object, i);
    sum = (sum ^ slot) * UINT64_C(0x9E3779B97F4A7C15) + (sum >> 32);
  }
  return sum;
}

static size_t field_count(const Vm *vm, Oop object) {
  if (!oop_has_pointers(object)) return 0;
  const size_t slots = object_pointer_slot_count(object);
  const Oop class_object = heap_class_of(&vm->heap, object);
  const bool is_split = format_is_indexable(object_format(object)) && class_object != 0 &&
                        oop_has_class_shape(class_object);
  if (object_format(object) == FORMAT_INDEXABLE) return 0;
  return is_split && class_fixed_slot_count(class_object) < slots
             ? class_fixed_slot_count(class_object)
             : slots;
}

static Digest digest_of(const Vm *vm, Oop object) {
  const size_t pointers = object_pointer_slot_count(object);
  const size_t fields = field_count(vm, object);
  const size_t end = oop_has_pointers(object) ? pointers : object_slot_count(object);
  return (Digest){object,
                  header_make(object_class_index(object), object_format(object), 0) |
                      (object_header(object) & (HEADER_IMMUTABLE | HEADER_PINNED)),
                  digest_slots(object, 0, fields, pointers),
                  digest_slots(object, fields, end, pointers)};
}

static size_t digest_surroundings(const Call *call, Digest *digests) {
  size_t count = 0;
  digests[count++] = digest_of(call->vm, call->vm->heap.special_objects);
  for (uint32_t i = 0; i <= call->argument_count; i++) {
    const Oop operand = call->args[i];
    if (oop_is_immediate(operand)) continue;
    digests[count++] = digest_of(call->vm, operand);
    for (size_t slot = 0; slot < NEIGHBOURS && slot < object_pointer_slot_count(operand); slot++) {
      const Oop neighbour = object_slot_followed(operand, slot);
      if (oop_is_pointer(neighbour)) digests[count++] = digest_of(call->vm, neighbour);
    }
  }
  return count;
}

static const char *check_write(const Call *call, Digest before) {
  const Primitive *primitive = call->primitive;
  const Digest after = digest_of(call->vm, before.object);
  if (after.header != before.header) return "changed an object's header";
  // Foreign memory may be the inside of a pinned object.
  if (object_is_pinned(before.object) && primitive_may(primitive, MAY_WRITE_OUTSIDE)) return NULL;
  const bool wrote_field = after.fields != before.fields;
  const bool wrote_element = after.elements != before.elements;
  if ((wrote_field || wrote_element) && before.object != call->subject)
    return "wrote to another object than its subject";
  if (wrote_field && !primitive_may(primitive, MAY_WRITE_FIELDS)) return "wrote to a field";
  if (wrote_element && !primitive_may(primitive, MAY_WRITE_ELEMENTS)) return "wrote to an element";
  return NULL;
}

// ---- Reads

static Oop run(const Call *call) {
  return call->primitive->function(call->vm, call->args, call->argument_count);
}

// Runs it with other values in the leading slots of each operand.
static Oop run_on_disguised_operands(const Call *call) {
  Oop saved[MAX_OPERANDS][END_SLOTS];
  size_t counts[MAX_OPERANDS] = {0};
  for (uint32_t i = 0; i <= call->argument_count; i++) {
    const Oop operand = call->args[i];
    while (oop_is_pointer(operand) && counts[i] < END_SLOTS &&
           counts[i] < object_slot_count(operand)) {
      const size_t slot = counts[i]++;
      saved[i][slot] = object_slot(operand, slot);
      object_init_slot(operand, slot, ~saved[i][slot] << TAG_BITS | TAG_SMALL_INTEGER);
    }
  }
  const Oop outcome = run(call);
  // Backward, since an object may be given twice.
  for (uint32_t i = call->argument_count + 1; i-- > 0;) {
    if (counts[i] != 0) memcpy(object_slots(call->args[i]), saved[i], counts[i] * sizeof(Oop));
  }
  return outcome;
}

static const char *check_reads(const Call *call, Oop outcome) {
  if (primitive_may(call->primitive, MAY_WRITE | MAY_COLLECT | MAY_SWITCH_PROCESS | MAY_USE_FRAMES |
                                         MAY_READ_OUTSIDE | MAY_WRITE_OUTSIDE) ||
      outcome == primitive_fail(ERROR_NO_OBJECT_MEMORY)) {
    return NULL;
  }
  if (run(call) != outcome) return "read something outside the heap";
  return primitive_may(call->primitive, MAY_READ) || run_on_disguised_operands(call) == outcome
             ? NULL
             : "read an operand's contents";
}

// ---- Answers

static bool is_promised_answer(const Call *call, Oop answer, bool has_allocated) {
  const Primitive *primitive = call->primitive;
  if (primitive_states(primitive, ANSWERS_SMALL_INTEGER)) return oop_is_small_integer(answer);
  if (primitive_states(primitive, ANSWERS_BOOLEAN))
    return answer == vm_boolean(call->vm, true) || answer == vm_boolean(call->vm, false);
  if (primitive_states(primitive, ANSWERS_SUBJECT)) return answer == call->subject;
  if (primitive_states(primitive, ANSWERS_COPY) && oop_is_pointer(call->subject)) {
    return has_allocated && answer != call->subject &&
           oop_class_index(answer) == oop_class_index(call->subject);
  }
  return !primitive_states(primitive, ANSWERS_INSTANCE) ||
         (has_allocated && heap_class_of(&call->vm->heap, answer) == call->subject);
}

static bool may_do_anything(const Call *call) {
  const Primitive *primitive = call->primitive;
  return primitive->effects == 0 ||
         (oop_is_context(call->subject) && primitive_may(primitive, MAY_OPEN_CONTEXT)) ||
         (oop_is_pointer(call->subject) && object_has_flag(call->subject, HEADER_WATCHED) &&
          primitive_may(primitive, MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS));
}

const char *effects_check(Vm *vm, const Primitive *primitive, Oop *args, uint32_t argument_count,
                          Oop *outcome) {
  const Call call = {vm, primitive, args, argument_count,
                     args[argument_count - primitive->min_arguments]};
  if (may_do_anything(&call)) {
    *outcome = run(&call);
    return NULL;
  }
  vm->statistics.effect_checks++;
  Digest digests[MAX_DIGESTS];
  const size_t digest_count = primitive_may(primitive, MAY_WRITE_OTHERS | MAY_COLLECT)
                                  ? 0
                                  : digest_surroundings(&call, digests);
  const Counts before = counts_of(vm);
  *outcome = run(&call);
  const Counts after = counts_of(vm);
  const bool has_allocated = after.allocated_bytes != before.allocated_bytes;

  const char *finding = check_counts(&call, before, after, *outcome);
  for (size_t i = 0; finding == NULL && i < digest_count; i++)
    finding = check_write(&call, digests[i]);
  if (finding != NULL) return finding;
  if (outcome_is_object(*outcome) && !is_promised_answer(&call, *outcome, has_allocated))
    return "answered another kind of object";
  // The image could find what a second call allocated.
  return has_allocated ? NULL : check_reads(&call, *outcome);
}

Oop effects_run_checked(Vm *vm, Oop *args, uint32_t argument_count) {
  const Routine *routine = vm->primitive_routine;
  Oop outcome = 0;
  const char *finding = effects_check(vm, routine->primitive, args, argument_count, &outcome);
  if (finding == NULL) return outcome;
  char name[NAME_SIZE];
  routine_print_name(vm, routine, name, sizeof name);
  vm_fatal(vm, "the primitive of %s %s, which its row rules out", name, finding);
}
