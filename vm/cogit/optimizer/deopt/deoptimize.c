#include "vm/cogit/optimizer/deopt/deoptimize.h"

#include "vm/runtime/frames/spill.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/events.h"

enum { MAX_STRESS_INTERVAL = 400 };

OUT_OF_LINE const Safepoint *safepoint_of(const Frame *frame) {
  const Code *code = code_of_frame(frame);
  const uint32_t offset = (uint32_t)((const uint8_t *)frame->resume - code->start);
  const Safepoint *first = code->safepoints;
  for (uint32_t count = code->safepoint_count; count > 1;) {
    const uint32_t half = count / 2;
    if (first[half].return_offset <= offset) first += half;
    count -= half;
  }
  return first;
}

static LocationKind kind_of(Location location) {
  return (LocationKind)(location & ((1U << LOCATION_KIND_BITS) - 1));
}
static uint32_t number_of(Location location) { return (uint32_t)location >> LOCATION_KIND_BITS; }

static Oop word_at(const Frame *frame, Location location) {
  return ((const Oop *)frame)[(int32_t)number_of(location) - LOCATION_SLOT_BIAS];
}

// Fills `scopes` and the routines and positions of `activations`, outermost first.
static uint32_t list_activations(const Code *code, const Safepoint *safepoint,
                                 const CodeScope **scopes, Activation *activations) {
  const CodeScope *scope = &code->scopes[safepoint->scope];
  const uint32_t count = scope->depth + 1U;
  Position position = {&scope->routine->instructions[safepoint->next], safepoint->awaits_value};
  for (uint32_t depth = count; depth-- > 0;) {
    scopes[depth] = scope;
    activations[depth] = (Activation){scope->routine, 0, position};
    const CodeScope *caller = &code->scopes[scope->caller];
    position = (Position){&caller->routine->instructions[scope->return_index], true};
    scope = caller;
  }
  return count;
}

uint32_t deoptimize_describe(const Frame *frame, Activation activations[MAX_INLINING_DEPTH]) {
  const Code *code = code_of_frame(frame);
  const Safepoint *safepoint = safepoint_of(frame);
  const CodeScope *scopes[MAX_INLINING_DEPTH];
  const uint32_t count = list_activations(code, safepoint, scopes, activations);
  activations[0].context = frame->context;
  for (uint32_t i = 1; i < count; i++) {
    const Location context =
        code->locations[safepoint->first_location + scopes[i]->base + SCOPE_CONTEXT];
    if (kind_of(context) == LOCATION_SLOT) activations[i].context = word_at(frame, context);
  }
  return count;
}

uint32_t deoptimize_activations_at(const void *owner, const void *address,
                                   Routine *routines[MAX_INLINING_DEPTH]) {
  const Code *code = owner;
  if (code->stretch_count == 0) return 0;
  const uint32_t offset = (uint32_t)((const uint8_t *)address - code->start);
  const Stretch *first = code->stretches;
  for (uint32_t count = code->stretch_count; count > 1;) {
    const uint32_t half = count / 2;
    if (first[half].offset <= offset) first += half;
    count -= half;
  }
  const CodeScope *scope = &code->scopes[first->scope];
  const uint32_t count = scope->depth + 1U;
  for (uint32_t depth = count; depth-- > 0; scope = &code->scopes[scope->caller])
    routines[depth] = scope->routine;
  return count;
}

ALWAYS_INLINE const Safepoint *hinted_safepoint_of(Vm *vm, const Frame *frame) {
  const Code *code = code_of_frame(frame);
  uint16_t *hint =
      &optimizer_of(vm)->safepoint_hints[(uintptr_t)frame->resume / 4 % SAFEPOINT_HINTS];
  if (LIKELY(*hint < code->safepoint_count &&
             code->start + code->safepoints[*hint].return_offset == frame->resume))
    return &code->safepoints[*hint];
  const Safepoint *safepoint = safepoint_of(frame);
  *hint = (uint16_t)(safepoint - code->safepoints);
  return safepoint;
}

ALWAYS_INLINE Oop context_in(const Frame *frame, const Safepoint *safepoint, uint32_t scope_index) {
  if (scope_index == 0) return frame->context;  // The outermost.
  const Code *code = code_of_frame(frame);
  const Location context =
      code->locations[safepoint->first_location + code->scopes[scope_index].base + SCOPE_CONTEXT];
  return kind_of(context) == LOCATION_SLOT ? word_at(frame, context) : 0;
}

static void move_cursor(const Frame *frame, ActivationCursor *cursor, uint32_t scope_index) {
  const CodeScope *scope = cursor->scope = &code_of_frame(frame)->scopes[scope_index];
  cursor->routine = scope->routine;
  cursor->level = scope->depth;
  cursor->context = context_in(frame, cursor->safepoint, scope_index);
}

void deoptimize_innermost_activation(Vm *vm, const Frame *frame, ActivationCursor *cursor) {
  const Safepoint *safepoint = cursor->safepoint = hinted_safepoint_of(vm, frame);
  move_cursor(frame, cursor, safepoint->scope);
}

Oop deoptimize_innermost_context(Vm *vm, const Frame *frame) {
  const Safepoint *safepoint = hinted_safepoint_of(vm, frame);
  return context_in(frame, safepoint, safepoint->scope);
}

void deoptimize_outer_activation(const Frame *frame, ActivationCursor *cursor) {
  move_cursor(frame, cursor, ((const CodeScope *)cursor->scope)->caller);
}

// It came from outside, so it is neither virtual nor unboxed.
Oop deoptimize_outermost_self(Vm *vm, const Frame *frame) {
  const Code *code = code_of_frame(frame);
  const Location self =
      code->locations[hinted_safepoint_of(vm, frame)->first_location + SCOPE_SELF];
  return kind_of(self) == LOCATION_POOL       ? code->pool[number_of(self)]
         : kind_of(self) == LOCATION_REGISTER ? optimizer_of(vm)->data->registers[number_of(self)]
                                              : word_at(frame, self);
}

bool deoptimize_keeps_objects(const Frame *frame) { return safepoint_of(frame)->keeps_objects; }

void deoptimize_visit_frame(Vm *vm, Frame *frame, HeapVisitor *visitor) {
  const Code *code = code_of_frame(frame);
  const Safepoint *safepoint = hinted_safepoint_of(vm, frame);
  const Location *roots = &code->locations[safepoint->first_root];
  for (uint32_t i = 0; i < safepoint->root_count; i++) heap_visit(visitor, (Oop *)frame + roots[i]);
  if (visitor->pass != HEAP_PASS_MARK ||
      (!frame_is_sentinel(frame->caller) && frame->caller->code == frame->code))
    return;
  for (uint32_t i = 0; i < code->pool_count; i++) heap_visit(visitor, &code->pool[i]);
  // An index that become has left as an alias would otherwise go with its last instance.
  for (uint32_t i = 0; i < code->class_count; i++)
    heap_keep_class_index(&vm->heap, code->class_indices[i]);
  for (uint32_t i = 0; i < code->routine_count; i++) {
    Oop method = code->routines[i]->method;
    heap_visit(visitor, &method);
  }
}

// ---- Rebuilding

enum { MAX_FLOAT_LOCATIONS = MAX_FRAME_WORDS + LIR_REGISTER_LIMIT };

typedef struct Reader {
  Vm *vm;
  Frame *frame;
  const Code *code;
  const Location *slots;
  const Location *descriptions[MAX_VIRTUAL_OBJECTS];
  Oop objects[MAX_VIRTUAL_OBJECTS];  // 0 until allocated.
  // Copies of one unboxed float must become one object.
  Location float_locations[MAX_FLOAT_LOCATIONS];
  Oop floats[MAX_FLOAT_LOCATIONS];
  uint32_t float_count;
} Reader;

static Oop read_value(Reader *r, Location location);

static Oop read_float(Reader *r, Location location, uint64_t bits) {
  if (r->code->has_holes && bits - FLOAT_HOLE < r->code->pool_count)
    return r->code->pool[bits - FLOAT_HOLE];
  for (uint32_t i = 0; i < r->float_count; i++) {
    if (r->float_locations[i] == location) return r->floats[i];
  }
  const Oop value = heap_new_float(&r->vm->heap, double_from_bits(bits));
  if (oop_is_pointer(value)) {
    r->float_locations[r->float_count] = location;
    r->floats[r->float_count++] = value;
  }
  return value;
}

static Oop read_object(Reader *r, uint32_t index) {
  if (r->objects[index] != 0) return r->objects[index];
  const Location *description = r->descriptions[index];
  uint64_t header = 0;
  for (uint32_t part = 0; part < LOCATIONS_PER_HEADER; part++)
    header |= (uint64_t)*description++ << (16 * part);
  const Oop object = r->objects[index] =
      heap_allocate_small(&r->vm->heap, header_class_index(header), header_format(header),
                          header >> HEADER_SLOT_COUNT_SHIFT);
  const uint32_t field_count = *description++;
  for (uint32_t i = 0; i < field_count; i++)
    object_init_slot(object, i, read_value(r, description[i]));
  return object;
}

static Oop read_value(Reader *r, Location location) {
  const uint32_t number = number_of(location);
  switch (kind_of(location)) {
    case LOCATION_SLOT:
      return word_at(r->frame, location);
    case LOCATION_FLOAT_SLOT:
      return read_float(r, location, word_at(r->frame, location));
    case LOCATION_REGISTER: {
      const uint64_t bits = optimizer_of(r->vm)->data->registers[number];
      return lir_is_float((LirReg)number) ? read_float(r, location, bits) : bits;
    }
    case LOCATION_INTEGER_SLOT:
      return small_integer_from((int64_t)word_at(r->frame, location));
    case LOCATION_INTEGER_REGISTER:
      return small_integer_from((int64_t)optimizer_of(r->vm)->data->registers[number]);
    case LOCATION_CHARACTER_SLOT:
      return character_from((uint32_t)word_at(r->frame, location));
    case LOCATION_CHARACTER_REGISTER:
      return character_from((uint32_t)optimizer_of(r->vm)->data->registers[number]);
    case LOCATION_POOL:
      return r->code->pool[number];
    case LOCATION_OBJECT:
      return read_object(r, number);
    case LOCATION_ROOT_CONTEXT:
      return frame_context(r->vm, r->frame);
    case LOCATION_FRAME_ADDRESS:
      return (Oop)(uintptr_t)r->frame + TAG_SMALL_INTEGER;
    default:
      return 0;
  }
}

static void make_owed_stores(Reader *r, const Location *store, uint32_t count) {
  for (; count > 0; count--, store += OWED_STORE_VALUES) {
    heap_store(&r->vm->heap, read_value(r, store[OWED_OBJECT]),
               (size_t)small_integer_value(read_value(r, store[OWED_SLOT])),
               read_value(r, store[OWED_VALUE]));
  }
}

// A virtual context is made only if some other object refers to it.
static void read_values(Reader *r, const Safepoint *safepoint, const CodeScope *const *scopes,
                        uint32_t count, Oop *values) {
  const Location *description = r->slots + safepoint->slot_count;
  for (uint32_t i = 0; i < safepoint->object_count; i++) {
    r->descriptions[i] = description;
    r->objects[i] = 0;
    description += LOCATIONS_PER_HEADER + 1 + description[LOCATIONS_PER_HEADER];
  }
  make_owed_stores(r, description, safepoint->owed_store_count);
  for (uint32_t depth = 0; depth < count; depth++) {
    const uint32_t end = depth + 1 < count ? scopes[depth + 1]->base : safepoint->slot_count;
    for (uint32_t i = scopes[depth]->base + SCOPE_SELF; i < end; i++)
      values[i] = object_follow(read_value(r, r->slots[i]));
  }
  values[SCOPE_CONTEXT] = r->frame->context;
  for (uint32_t depth = 1; depth < count; depth++) {
    const uint32_t i = scopes[depth]->base + SCOPE_CONTEXT;
    values[i] = kind_of(r->slots[i]) == LOCATION_OBJECT ? r->objects[number_of(r->slots[i])]
                                                        : read_value(r, r->slots[i]);
  }
}

Frame *deoptimize_frame(Vm *vm, Frame *frame) {
  const Safepoint *safepoint = hinted_safepoint_of(vm, frame);
  Reader reader;
  reader.vm = vm;
  reader.frame = frame;
  reader.code = code_of_frame(frame);
  reader.slots = &reader.code->locations[safepoint->first_location];
  reader.float_count = 0;
  const CodeScope *scopes[MAX_INLINING_DEPTH];
  Activation activations[MAX_INLINING_DEPTH];
  Oop values[MAX_SCOPE_VALUES];
  const uint32_t count = list_activations(reader.code, safepoint, scopes, activations);
  read_values(&reader, safepoint, scopes, count, values);

  Frame *caller = frame->caller;
  for (uint32_t depth = 0;; depth++) {
    const Activation *activation = &activations[depth];
    const Oop *own = &values[scopes[depth]->base];
    const int32_t slot_count = activation->position.next->depth - activation->position.awaits_value;
    frame_rebuild(vm, frame, caller, activation->routine, own[SCOPE_SELF], own[SCOPE_CONTEXT],
                  activation->position.next, activation->position.awaits_value);
    for (int32_t slot = -1; slot < slot_count; slot++)
      *frame_slot(frame, activation->routine, slot) = own[SCOPE_FIRST_SLOT + slot];
    if (depth + 1 == count) return frame;
    caller = frame;
    frame = (Frame *)(frame_slot(frame, activation->routine, slot_count) + 1 +
                      activations[depth + 1].routine->argument_count);
  }
}

// ---- Failed checks

static void trace_failure(Vm *vm, const Routine *routine, const Safepoint *safepoint) {
  char name[160];
  routine_print_name(vm, routine, name, sizeof name);
  fprintf(stderr, "deoptimized in %s at pc %u: %s\n", name, routine->pcs[safepoint->culprit],
          reason_text((Reason)safepoint->reason));
}

static Oop leave_after_failure(Vm *vm, uint64_t first, uint64_t second) {
  (void)first;
  (void)second;
  Optimizer *optimizer = optimizer_of(vm);
  Code *code = code_of_frame(vm->frame);
  const Safepoint *safepoint = safepoint_of(vm->frame);
  const Reason reason = (Reason)safepoint->reason;
  Routine *routine = code->scopes[safepoint->culprit_scope].routine;
  optimizer->statistics.deoptimizations[reason]++;
  if ((vm->options.trace & TRACE_DEOPTIMIZATION) != 0) trace_failure(vm, routine, safepoint);
  vm->frame = frame_deoptimize(vm, vm->frame);
  if (reason == REASON_EVENT) return events_check(vm);
  if (reason == REASON_STRESS) {
    optimizer->data->stress_countdown = optimizer_random(optimizer, MAX_STRESS_INTERVAL);
  } else {
    const Instruction *culprit = &routine->instructions[safepoint->culprit];
    notes_record_failure(code->header.routine, culprit, reason);
    // What no feedback records would otherwise surprise each routine that inlines this one.
    if (routine != code->header.routine &&
        (reason == REASON_OVERFLOW || reason == REASON_PRIMITIVE || reason == REASON_CHANGED))
      notes_record_failure(routine, culprit, reason);
    // The context was married, which only the lower tiers deal with.
    if (culprit->operation == OP_STORE_CONTEXT_FIELD && reason == REASON_PRIMITIVE)
      routine->optimizer->is_supported = false;
    code_invalidate(vm, code, reason_text(reason));
  }
  // Code that calls nothing has not checked the stack, and the interpreter may now make calls.
  spill_stack_if_full(vm);
  return vm_nil(vm);
}

const uint8_t *deoptimize_make_stub(Vm *vm, OptimizerData *data) {
  Lir *lir = code_zone_new_lir(vm->cogit->zone);
  if (lir == NULL) return NULL;
  for (uint32_t i = 0; i < lir_machine.general_count; i++)
    lir_store(lir, LIR_I64, LIR_R(i), lir_absolute(&data->registers[LIR_R(i)]));
  for (uint32_t i = 0; i < lir_machine.float_count; i++)
    lir_store(lir, LIR_F64, LIR_F(i), lir_absolute(&data->registers[LIR_F(i)]));
  lir_move(lir, LIR_R(3), lir_pointer(leave_after_failure));
  lir_jump_to(lir, lir_pointer(vm->cogit->stubs.call_runtime));
  const uint8_t *stub = code_zone_install(vm->cogit->zone, lir, NULL);
  lir_destroy(lir);
  return stub;
}
