#include "vm/insight/sampler/resolve.h"

#include <inttypes.h>

#include "platform/dynamic_library.h"
#include "vm/cogit/cogit.h"
#include "vm/runtime/frames/walker.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"
#include "vm/runtime/sends/routine_space.h"

static bool is_full(const Resolver *resolver) { return resolver->depth >= SAMPLE_MOST_FRAMES; }

static void push(Resolver *resolver, uint32_t name) {
  if (!is_full(resolver)) resolver->stack[resolver->depth++] = name;
}

static void push_text(Resolver *resolver, const char *text) {
  resolver->stack[resolver->depth++] = tree_name(&resolver->profile->tree, text);
}

static uint32_t name_and_remember(Resolver *resolver, Map *names, uint64_t key, Oop method,
                                  bool is_block) {
  char text[3 * NAME_SIZE];
  names_of_method(resolver->vm, method, is_block, text, sizeof text);
  const uint32_t name = tree_name(&resolver->profile->tree, text);
  if (name != 0) map_add(names, key, name);
  return name;
}

// Takes any word, and leaves out what is no routine.
static void push_routine(Resolver *resolver, const Routine *routine) {
  uint32_t name = map_get(&resolver->routines, (uintptr_t)routine);
  if (name == 0) {
    if (!routine_space_contains(resolver->vm, routine)) return;
    name = name_and_remember(resolver, &resolver->routines, (uintptr_t)routine, routine->method,
                             routine->is_block);
  }
  push(resolver, name);
}

static void push_context(Resolver *resolver, Oop context) {
  const Oop method = object_slot_followed(context, CONTEXT_METHOD);
  const bool is_block = object_slot(context, CONTEXT_CLOSURE) != vm_nil(resolver->vm);
  const uint32_t name = map_get(&resolver->methods, method + is_block);
  push(resolver, name != 0 ? name
                           : name_and_remember(resolver, &resolver->methods, method + is_block,
                                               method, is_block));
}

static uintptr_t owner_at(const Vm *vm, const void *address) {
  return address == NULL ? 0 : (uintptr_t)code_zone_owner(vm->cogit->zone, address);
}

static uintptr_t owner_of_frame(const RawFrame *frame) {
  return (frame->code & FRAME_OPTIMIZED) != 0 ? frame->code - FRAME_OPTIMIZED
                                              : frame->code + CODE_OWNER_BASELINE;
}

static void push_code(Resolver *resolver, uintptr_t owner, const void *address) {
  if ((owner & CODE_OWNER_BASELINE) != 0) {
    push_routine(resolver, (const Routine *)(owner - CODE_OWNER_BASELINE));
    return;
  }
  Routine *routines[MAX_INLINING_DEPTH];
  uint32_t count = resolver->vm->optimizer->activations_at((const void *)owner, address, routines);
  while (count > 0) push_routine(resolver, routines[--count]);
}

// Optimised code may have been dropped since, and then its tables are gone.
static void push_waiting_frame(Resolver *resolver, const RawFrame *frame) {
  const uintptr_t owner = owner_of_frame(frame);
  if ((frame->code & FRAME_OPTIMIZED) == 0 || (resolver->vm->optimizer != NULL && owner != 0 &&
                                               owner_at(resolver->vm, frame->resume) == owner)) {
    push_code(resolver, owner, (const void *)((uintptr_t)frame->resume - 1));
  } else {
    push(resolver, tree_name(&resolver->profile->tree, "[discarded code]"));
  }
}

static Part part_of_owner(uintptr_t owner) {
  return (owner & CODE_OWNER_BASELINE) != 0 ? PART_BASELINE : PART_OPTIMIZED;
}

// Answers the tier of the innermost. A stub works for the frame that called it.
static Part push_frames(Resolver *resolver, const RawSample *sample) {
  const RawFrame *frame = sample->frames, *end = frame + sample->frame_count;
  const uintptr_t running = owner_at(resolver->vm, sample->pc);
  const uintptr_t first = frame < end ? owner_of_frame(frame) : CODE_OWNER_BASELINE;
  if (running != 0) push_code(resolver, running, sample->pc);
  if (running == first) frame++;
  for (; frame < end; frame++) push_waiting_frame(resolver, frame);
  if (sample->place == PLACE_MACHINE_CODE) return part_of_owner(running != 0 ? running : first);
  return sample->place == PLACE_INTERPRETER ? PART_INTERPRETER : PART_VM;
}

static void push_base(Resolver *resolver, Oop base) {
  Walker walker;
  walker_start_at_context(&walker, resolver->vm, base);
  for (; !walker_at_end(&walker) && !is_full(resolver); walker_advance(&walker)) {
    if (walker.frame != NULL) {
      push_routine(resolver, walker.at.routine);
    } else {
      push_context(resolver, walker.at.context);
    }
  }
}

static void push_place(Resolver *resolver, const RawSample *sample) {
  char name[NAME_SIZE];
  const char *function = NULL;
  switch ((Place)sample->place) {
    case PLACE_MACHINE_CODE:
    case PLACE_INTERPRETER:
      return;
    case PLACE_PRIMITIVE:
      return push_text(resolver, "[primitive]");
    case PLACE_RUNTIME:
      return push_text(resolver, "[runtime]");
    case PLACE_COMPILER:
      return push_text(resolver, "[baseline compiler]");
    case PLACE_OPTIMIZER:
      return push_text(resolver, "[optimizing compiler]");
    case PLACE_COLLECTOR:
      return push_text(resolver, sample->subject == HEAP_SCAVENGE ? "[collector: scavenge]"
                                 : sample->subject == HEAP_FULL_COLLECTION
                                     ? "[collector: full collection]"
                                     : "[collector: cycle]");
    case PLACE_FOREIGN:
      function = platform_library_function_name((const void *)sample->subject);
      if (function == NULL) return push_text(resolver, "[foreign call]");
      return push(resolver,
                  tree_name_printed(&resolver->profile->tree, "[foreign call: %s]", function));
    case PLACE_ALLOCATION:
      names_of_class(resolver->vm, heap_class_at(&resolver->vm->heap, (uint32_t)sample->subject),
                     name, sizeof name);
      return push_text(resolver, name);
  }
}

// Processes without a name are told apart only by priority: a server may make one for each request.
static uint32_t name_of_process(Resolver *resolver, Oop process) {
  Tree *tree = &resolver->profile->tree;
  char name[NAME_SIZE];
  if (process == 0) return tree_name(tree, "[no process]");
  process = object_follow(process);
  if (names_of_process(resolver->vm, process, name, sizeof name))
    return tree_name_printed(tree, "[process: %s]", name);
  if (!scheduler_is_process(resolver->vm, process)) return 0;
  return tree_name_printed(tree, "[process at priority %" PRId64 "]",
                           small_integer_value(object_slot(process, PROCESS_PRIORITY)));
}

void resolver_add(Resolver *resolver, const RawSample *sample) {
  Tree *tree = &resolver->profile->tree;
  resolver->depth = 0;
  push_place(resolver, sample);
  push_routine(resolver, sample->primitive);
  const Part part = push_frames(resolver, sample);
  if (sample->base != 0) push_base(resolver, sample->base);
  if (sample->base == 0 || is_full(resolver)) push_text(resolver, "[more frames]");
  uint32_t node = tree_child(tree, TREE_ROOT, name_of_process(resolver, sample->process));
  while (resolver->depth > 0) node = tree_child(tree, node, resolver->stack[--resolver->depth]);
  profile_add(resolver->profile, node, part, (uint32_t)sample->count);
}

void resolver_note_collection(Resolver *resolver, HeapCollection kind) {
  if (kind == HEAP_INCREMENT) return;
  map_clear(&resolver->methods);
  if (kind != HEAP_SCAVENGE) map_clear(&resolver->routines);
}
