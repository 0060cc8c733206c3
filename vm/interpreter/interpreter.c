// One function with threaded dispatch. It never recurses: a send builds a frame and goes on, and
// whatever leaves it (a primitive, the runtime, machine code) comes back with an outcome.
#include "vm/interpreter/interpreter.h"

#include "platform/code_section.h"
#include "vm/interpreter/handlers.h"
#include "vm/primitives/indexing.h"
#include "vm/runtime/calls.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/frames/unwind.h"
#include "vm/runtime/operations.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/arithmetic.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/routine_space.h"

static inline bool both_integers(Oop left, Oop right) { return oop_is_small_integer(left & right); }

static inline bool are_identical(const Vm *vm, Oop left, Oop right) {
  return left == right ||
         (UNLIKELY(vm->heap.has_forwarders) && object_follow(left) == object_follow(right));
}

static inline bool must_check_events(Vm *vm, const Frame *frame) {
  return (uintptr_t)frame >= atomic_load_explicit(&vm->stack_limit, memory_order_relaxed);
}

static inline bool is_plain_store(Oop object) {
  return !object_has_flag(object, HEADER_STORE_CHECK);
}

static inline bool vector_has(Oop vector, uint32_t index) {
  return oop_is_array(vector) && index < object_header(vector) >> HEADER_SLOT_COUNT_SHIFT;
}

// Whether the receiver is an Array, and the site would run this primitive on it. The primitive's
// own code then runs in line: for an Array that is not WATCHED it needs no frame.
static inline bool runs_on_array(const SendSite *site, ShortCut primitive, Oop array) {
  return site->key == CLASS_INDEX_ARRAY && oop_class_index(array) == CLASS_INDEX_ARRAY &&
         object_format(array) == FORMAT_INDEXABLE && site->target->short_cut == primitive;
}

// The routine of a full closure that needs nothing unusual, or NULL.
static inline Routine *ready_block(const Vm *vm, Oop closure, uint32_t argument_count) {
  Routine *routine = routine_space_find_block(vm, closure, argument_count);
  return routine != NULL &&
                 routine_fits_receiver(routine, object_slot(closure, FULL_CLOSURE_RECEIVER))
             ? routine
             : NULL;
}

static inline Routine *cached_target(const Vm *vm, const SendSite *site, uint32_t class_index) {
  if (LIKELY(site->key == class_index)) return site->target;
  if (!site->is_megamorphic || site->operation == OP_SEND_SUPER)
    return send_site_find(site, class_index);
  const MethodCacheEntry *entry =
      &vm->method_cache[lookup_cache_index(vm, class_index, site->selector)];
  return entry->selector == site->selector && entry->class_index == class_index &&
                 entry->argument_count == site->argument_count
             ? entry->routine
             : NULL;
}

static void compile_hot_routine(Vm *vm, Routine *routine) {
  if (vm->baseline != NULL) {
    vm->baseline->compile(vm, routine);
  } else {
    routine->budget = INT32_MAX;
  }
}

// Each copy differs, or the compiler would merge them into jumps that predict worse.
#define DISPATCH()                                           \
  do {                                                       \
    const void *handler = handlers[ip->handler];             \
    __asm__ volatile("" : "+r"(handler) : "i"(__COUNTER__)); \
    goto *handler;                                           \
  } while (0)
#define NEXT(count) \
  do {              \
    ip += (count);  \
    DISPATCH();     \
  } while (0)
#define TEMP(instruction) (((Oop *)fp)[(instruction)->frame_offset])

// Leaves the frame as the runtime must find it.
#define AWAIT_VALUE() frame_set_position(vm, fp, ip + 1, true)
#define STAND_AT(instruction) frame_set_position(vm, fp, (instruction), false)
#define DELIVER(outcome) \
  do {                   \
    value = (outcome);   \
    goto deliver;        \
  } while (0)

#define INTEGER_OPERATION(name)                                          \
  handle_##name : if (LIKELY(both_integers(sp[-2], sp[-1]))) {           \
    value = arithmetic_on_integers(vm, OPERATOR_##name, sp[-2], sp[-1]); \
    if (LIKELY(value != 0)) {                                            \
      ip->site->saw_integers = true;                                     \
      (--sp)[-1] = value;                                                \
      NEXT(1);                                                           \
    }                                                                    \
  }                                                                      \
  goto general_arithmetic

#define PUSH_SLOT() (*sp++ = TEMP(ip), ip++)
#define PUSH_CONSTANT() (*sp++ = ip->literal, ip++)
#define PUSH_FIELD() (*sp++ = object_slot(fp->self, ip->index), ip++)
#define PUSH_NOTHING() (void)0
#define RUN(first, second, ending)                       \
  handle_##first##_##second##_##ending : PUSH_##first(); \
  PUSH_##second();                                       \
  if (ENDING_##ending == ENDING_ANY) DISPATCH();         \
  goto handle_##ending;

#define BRANCH(is_taken)                          \
  do {                                            \
    if (is_taken) {                               \
      ip->taken++;                                \
      ip = fp->routine->instructions + ip->index; \
      DISPATCH();                                 \
    }                                             \
    ip->not_taken++;                              \
    NEXT(1);                                      \
  } while (0)

#define COMPARISON(name, relation)                                                              \
  handle_##name : if (UNLIKELY(!both_integers(sp[-2], sp[-1]))) goto general_arithmetic;        \
  ip->site->saw_integers = true;                                                                \
  sp--;                                                                                         \
  sp[-1] = vm_boolean(vm, (int64_t)sp[-1] relation(int64_t) sp[0]);                             \
  NEXT(1);                                                                                      \
  handle_##name##_JUMP : if (UNLIKELY(!both_integers(sp[-2], sp[-1]))) goto general_arithmetic; \
  ip++->site->saw_integers = true;                                                              \
  sp -= 2;                                                                                      \
  BRANCH(((int64_t)sp[0] relation(int64_t) sp[1]) == (ip->operation == OP_JUMP_IF_TRUE))

// Runs until a callback ends. `value` is the first outcome. vm->frame follows fp at once, since
// that is where the sampler looks.
PLATFORM_IN_CODE_SECTION(interpreter) static void interpret(Vm *vm, Oop value) {
  static const void *const handlers[] = {
#define X(name, text) &&handle_##name,
      BYTECODE_OPERATIONS(X)
#undef X
#define X(name) &&handle_##name,
          INTERPRETER_HANDLERS(X)
#undef X
#define X(first, second, ending) &&handle_##first##_##second##_##ending,
              INTERPRETER_RUNS(X)
#undef X
  };
  Instruction *ip = NULL;
  Oop *sp = NULL;
  Frame *fp = NULL;
  Routine *routine = NULL;

deliver:
  fp = vm->frame;
  if (UNLIKELY(!outcome_is_object(value))) {
    if (value == OUTCOME_LEAVE) return;
    routine = vm->callee_routine;
    sp = (Oop *)vm->callee_frame;
    if (value == OUTCOME_CALL) goto call;
    goto call_body;
  }
return_to_frame:
  if (LIKELY(fp->resume == vm->resume_interpreter_with_value)) {
    ip = fp->next;
    sp = fp->slots + (ip->depth - fp->routine->argument_count);
    sp[-1] = value;
    if (ip->handler == OP_POP) goto handle_POP;
    if (ip->handler == OP_JUMP_IF_FALSE) goto handle_JUMP_IF_FALSE;
    if (ip->handler == OP_RETURN) goto handle_RETURN;
    DISPATCH();
  }
  if (fp->resume == vm->resume_interpreter) {
    ip = fp->next;
    sp = fp->slots + (ip->depth - fp->routine->argument_count);
    DISPATCH();
  }
  DELIVER(frame_is_sentinel(fp) ? stack_enter_base(vm, value) : vm->baseline->enter(vm, value));

  // ---- Sends. From `call` on, fp is the waiting sender and sp is where the callee's frame goes.

handle_SEND:
handle_SEND_SPECIAL:
handle_MAKE_POINT:
handle_SEND_SUPER:
  AWAIT_VALUE();
  routine = cached_target(vm, ip->site, oop_class_index(sp[-1 - ip->count]));
  if (UNLIKELY(routine == NULL)) DELIVER(send_through_site(vm, ip->site, (Frame *)sp));
call:
  if (routine->kind != ROUTINE_PLAIN) {
    const Oop receiver = sp[-1 - routine->argument_count];
    switch ((RoutineKind)routine->kind) {
      case ROUTINE_QUICK_FIELD:
        value = object_slot(receiver, routine->quick_field);
        goto return_to_frame;
      case ROUTINE_QUICK_SELF:
        value = receiver;
        goto return_to_frame;
      case ROUTINE_QUICK_CONSTANT:
        value = routine->quick_constant;
        goto return_to_frame;
      case ROUTINE_DISCARDED:
        DELIVER(send_to_replacement(vm, routine, (Frame *)sp));
      case ROUTINE_BLOCK_VALUE: {
        Routine *block = ready_block(vm, receiver, routine->argument_count);
        if (block == NULL) break;
        if (routine->primitive->variant == BLOCK_STARTS_UNINTERRUPTED)
          vm->uninterruptible_frame = (Frame *)sp;
        routine = block;
        goto call_body;
      }
      default:
        break;
    }
    DELIVER(send_run_primitive(vm, routine, (Frame *)sp));
  }
call_body:
  if (routine->tier == TIER_INTERPRETER && UNLIKELY(--routine->budget < 0))
    compile_hot_routine(vm, routine);
  if (routine->tier != TIER_INTERPRETER) {
    vm->callee_routine = routine;
    vm->callee_frame = (Frame *)sp;
    DELIVER(vm->baseline->enter(vm, OUTCOME_CALL_BODY));
  }
  {
    Frame *caller = fp;
    const Oop receiver = sp[-1 - routine->argument_count];
    fp = (Frame *)sp;
    fp->caller = caller;
    fp->routine = routine;
    fp->context = 0;
    fp->self = receiver;
    vm->frame = fp;
    sp = fp->slots;
    if (routine->is_block) {
      const Oop *copied = object_slots(receiver) + routine_first_copied_slot(routine);
      fp->self = routine_closure_receiver(routine, receiver);
      for (const Oop *end = copied + routine->copied_count; copied < end; copied++) {
        *sp++ = *copied;
        __asm__("");  // These loops are too short to gain from becoming calls or vector code.
      }
    }
    for (Oop *end = fp->slots + (routine->temp_count - routine->argument_count); sp < end; sp++) {
      *sp = vm_nil(vm);
      __asm__("");
    }
    if (UNLIKELY(routine->error_temp != NO_ERROR_TEMP)) {
      *frame_slot(fp, routine, routine->error_temp) = vm->primitive_error;
    }
    ip = routine->instructions + routine->first_instruction;
  }
  if (LIKELY(!must_check_events(vm, fp))) DISPATCH();
check_events:
  STAND_AT(ip);
  DELIVER(events_check(vm));

handle_SEND_DIRECTED_SUPER:
  AWAIT_VALUE();
  DELIVER(send_directed(vm, ip->site, (Frame *)(sp - 1), sp[-1]));

  // ---- Returns

handle_RETURN:
  value = sp[-1];
  vm->frame = fp = fp->caller;
  goto return_to_frame;
handle_RETURN_FROM_HOME:
  AWAIT_VALUE();
  DELIVER(unwind_return_from_home(vm, sp[-1]));
handle_AFTER_RETURN:
  STAND_AT(ip);
  DELIVER(operation_after_return(vm, ip));
handle_CHECK_LITERAL:
  if (instruction_literal_suits(ip)) goto *handlers[ip->operation];
handle_INVALID:
  STAND_AT(ip);
  DELIVER(operation_invalid(vm, ip));
handle_CALL_PRIMITIVE:
  // A context that the image made by hand may start here too; for it the primitive has failed.
  if (!fp->routine->names_primitive) NEXT(1);
  STAND_AT(ip);
  DELIVER(operation_retry_primitive(vm));

  // ---- Pushes

handle_NOP:
  NEXT(1);
  INTERPRETER_RUNS(RUN)
handle_ANY:
  DISPATCH();
handle_PUSH_SELF:
handle_PUSH_TEMP:
  PUSH_SLOT();
  DISPATCH();
handle_PUSH_CONSTANT:
  PUSH_CONSTANT();
  DISPATCH();
handle_PUSH_CONTEXT_FIELD:
  if (oop_is_context(fp->self) || fp->routine->checks_fields) goto general_fetch;
handle_PUSH_FIELD:
  *sp++ = object_slot(fp->self, ip->index);
  NEXT(1);
handle_PUSH_GLOBAL:
  *sp++ = object_slot(ip->literal, ASSOCIATION_VALUE);
  NEXT(1);
handle_PUSH_REMOTE:
  if (UNLIKELY(!vector_has(TEMP(ip), ip->count))) goto general_fetch;
  *sp++ = object_slot(TEMP(ip), ip->count);
  NEXT(1);
general_fetch:
  AWAIT_VALUE();
  DELIVER(operation_fetch(vm, ip));
handle_PUSH_CONTEXT:
  *sp++ = frame_context(vm, fp);
  NEXT(1);
handle_PUSH_PROCESS:
  STAND_AT(ip);
  *sp++ = scheduler_active_process(vm);
  NEXT(1);
handle_POP_INTO_ARRAY:
  sp -= ip->count;
handle_PUSH_NEW_ARRAY:
  *sp = operation_new_array(vm, ip, sp);
  sp++;
  NEXT(1);
handle_PUSH_CLOSURE:
handle_PUSH_V3_CLOSURE:
  sp -= ip->depth + 1 - ip[1].depth;
  *sp = operation_new_closure(vm, fp, ip, sp);
  sp++;
  NEXT(1);
handle_DUPLICATE:
  *sp = sp[-1];
  sp++;
  NEXT(1);
handle_POP:
  sp--;
  NEXT(1);

  // ---- Stores

handle_STORE_TEMP:
  TEMP(ip) = sp[-1];
  NEXT(1);
handle_POP_INTO_TEMP:
  TEMP(ip) = *--sp;
  NEXT(1);
handle_STORE_CONTEXT_FIELD:
  if (oop_is_context(fp->self) || fp->routine->checks_fields) goto general_store;
handle_STORE_FIELD:
  if (UNLIKELY(!is_plain_store(fp->self))) goto general_store;
  heap_store(&vm->heap, fp->self, ip->index, sp[-1]);
  sp -= ip->pops;
  NEXT(1);
handle_STORE_GLOBAL:
  if (UNLIKELY(!is_plain_store(ip->literal))) goto general_store;
  heap_store(&vm->heap, ip->literal, ASSOCIATION_VALUE, sp[-1]);
  sp -= ip->pops;
  NEXT(1);
handle_STORE_REMOTE:
  if (UNLIKELY(!vector_has(TEMP(ip), ip->count) || !is_plain_store(TEMP(ip)))) goto general_store;
  heap_store(&vm->heap, TEMP(ip), ip->count, sp[-1]);
  sp -= ip->pops;
  NEXT(1);
general_store:
  STAND_AT(ip + 1);
  DELIVER(operation_store(vm, ip, sp[-1]));

  // ---- Jumps

handle_JUMP:
  ip = fp->routine->instructions + ip->index;
  DISPATCH();
handle_STEP_AND_LOOP:
  value = oop_is_small_integer(TEMP(ip)) ? arithmetic_add(TEMP(ip), ip[1].literal) : 0;
  if (UNLIKELY(value == 0)) goto handle_PUSH_TEMP;
  ip[2].site->saw_integers = true;
  TEMP(ip + 3) = value;
  ip += 4;
handle_LOOP:
  routine = fp->routine;
  ip = routine->instructions + ip->index;
  if (UNLIKELY(routine->baseline != NULL || --routine->budget < 0)) {
    STAND_AT(ip);
    if (routine->baseline == NULL) compile_hot_routine(vm, routine);
    const void *code = routine->baseline != NULL ? vm->baseline->loop_entry(routine, ip) : NULL;
    if (code != NULL) {
      fp->resume = code;
      DELIVER(vm->baseline->enter(vm, vm_nil(vm)));
    }
  }
  if (UNLIKELY(must_check_events(vm, fp))) goto check_events;
  DISPATCH();
handle_JUMP_IF_TRUE:
  value = *--sp;
  if (UNLIKELY(value != vm->heap.true_object && value != vm->heap.false_object)) goto not_boolean;
  BRANCH(value == vm->heap.true_object);
handle_JUMP_IF_FALSE:
  value = *--sp;
  if (UNLIKELY(value != vm->heap.true_object && value != vm->heap.false_object)) goto not_boolean;
  BRANCH(value == vm->heap.false_object);
not_boolean:
  DELIVER(operation_must_be_boolean(vm, ip, value));

  // ---- Special selectors

handle_IDENTICAL:
  sp--;
  sp[-1] = vm_boolean(vm, are_identical(vm, sp[-1], sp[0]));
  NEXT(1);
handle_NOT_IDENTICAL:
  sp--;
  sp[-1] = vm_boolean(vm, !are_identical(vm, sp[-1], sp[0]));
  NEXT(1);
handle_IDENTICAL_JUMP:
  sp -= 2;
  ip++;
  BRANCH(are_identical(vm, sp[0], sp[1]) == (ip->operation == OP_JUMP_IF_TRUE));
handle_CLASS:
  sp[-1] = heap_class_of(&vm->heap, sp[-1]);
  NEXT(1);

  INTEGER_OPERATION(ADD);
  INTEGER_OPERATION(SUBTRACT);
  INTEGER_OPERATION(MULTIPLY);
  INTEGER_OPERATION(DIVIDE);
  INTEGER_OPERATION(MODULO);
  INTEGER_OPERATION(FLOOR_DIVIDE);
  INTEGER_OPERATION(BIT_SHIFT);
  INTEGER_OPERATION(BIT_AND);
  INTEGER_OPERATION(BIT_OR);
  COMPARISON(LESS, <);
  COMPARISON(GREATER, >);
  COMPARISON(LESS_OR_EQUAL, <=);
  COMPARISON(GREATER_OR_EQUAL, >=);
  COMPARISON(EQUAL, ==);
  COMPARISON(NOT_EQUAL, !=);
general_arithmetic:
  ip->site->receiver_tags |= 1U << (sp[-2] & TAG_MASK);
  ip->site->argument_tags |= 1U << (sp[-1] & TAG_MASK);
  if (!oop_is_small_float(sp[-2] & sp[-1])) goto handle_SEND;
  routine = cached_target(vm, ip->site, CLASS_INDEX_SMALL_FLOAT);
  if (routine == NULL) goto handle_SEND;
  value = arithmetic_on_floats(vm, (Operator)(routine->short_cut - SHORT_CUT_FIRST_FLOAT),
                               small_float_value(sp[-2]), small_float_value(sp[-1]));
  if (value == 0) goto handle_SEND;
  (--sp)[-1] = value;
  NEXT(1);

handle_AT:
  if (!runs_on_array(ip->site, SHORT_CUT_AT, sp[-2])) goto handle_SEND;
  value = indexing_at(vm, sp[-2], sp[-1]);
  if (UNLIKELY(!outcome_is_object(value))) goto handle_SEND;
  (--sp)[-1] = value;
  NEXT(1);
handle_SIZE:
  if (!runs_on_array(ip->site, SHORT_CUT_SIZE, sp[-1])) goto handle_SEND;
  sp[-1] = indexing_size(vm, sp[-1]);
  NEXT(1);
handle_AT_PUT:
  if (!runs_on_array(ip->site, SHORT_CUT_AT_PUT, sp[-3]) || !is_plain_store(sp[-3]))
    goto handle_SEND;
  value = indexing_at_put(vm, sp[-3], sp[-2], sp[-1]);
  if (UNLIKELY(!outcome_is_object(value))) goto handle_SEND;
  sp -= 2;
  sp[-1] = value;
  NEXT(1);
}

PLATFORM_DECLARE_CODE_SECTION(interpreter);

bool interpreter_contains(uintptr_t pc) { return PLATFORM_CODE_SECTION_CONTAINS(interpreter, pc); }

void interpreter_run(Vm *vm) {
  vm->interpret = interpret;
  vm->prepare_for_interpreter = handlers_choose;
  interpret(vm, stack_resume(vm, scheduler_activate(vm, scheduler_active_process(vm))));
  vm_fatal(vm, "a callback ended that had not begun");
}
