#include "vm/insight/sampler/resolve.h"

#include <inttypes.h>

#include "platform/dynamic_library.h"
#include "vm/cogit/cogit.h"
#include "vm/runtime/frames/walker.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"
#include "vm/runtime/sends/routine_space.h"

// Inlined methods and contexts add to the frames, and whoever reads a tree may recurse.
enum { DEEPEST_NODE = 2 * SAMPLE_MOST_FRAMES };

static const char DISCARDED_CODE[] = "[discarded code]";

static void start_cut_stack(Resolver *resolver) {
  Tree *tree = &resolver->profile->tree;
  resolver->node = tree_child(tree, tree_child(tree, TREE_ROOT, resolver->known.process_name),
                              tree_name(tree, "[more frames]"));
}

static void push(Resolver *resolver, uint32_t name) {
  Tree *tree = &resolver->profile->tree;
  if (tree->nodes[resolver->node].depth == DEEPEST_NODE) start_cut_stack(resolver);
  resolver->node = tree_child(tree, resolver->node, name);
}

static void push_text(Resolver *resolver, const char *text) {
  push(resolver, tree_name(&resolver->profile->tree, text));
}

static uint32_t name_and_remember(Resolver *resolver, Map *names, uint64_t key, Oop method,
                                  bool is_block) {
  char text[3 * NAME_SIZE];
  names_of_method(resolver->vm, method, is_block, text, sizeof text);
  const uint32_t name = tree_name(&resolver->profile->tree, text);
  if (name != 0) map_add(names, key, name);
  return name;
}

static uint32_t name_of_routine(Resolver *resolver, const Routine *routine) {
  const uint32_t name = map_get(&resolver->routines, (uintptr_t)routine);
  if (name != 0) return name;
  return name_and_remember(resolver, &resolver->routines, (uintptr_t)routine, routine->method,
                           routine->is_block);
}

// Takes any word. The check reads every routine, so it is the last resort.
static void push_if_routine(Resolver *resolver, const Routine *routine) {
  if (routine != NULL && (map_get(&resolver->routines, (uintptr_t)routine) != 0 ||
                          routine_space_contains(resolver->vm, routine)))
    push(resolver, name_of_routine(resolver, routine));
}

static Map *names_for(Resolver *resolver, Oop object) {
  return oop_is_pointer(object) && heap_is_young(&resolver->vm->heap, object)
             ? &resolver->young_names
             : &resolver->old_names;
}

static uint32_t name_of_context(Resolver *resolver, Oop context) {
  const Oop method = object_slot_followed(context, CONTEXT_METHOD);
  const bool is_block = object_slot(context, CONTEXT_CLOSURE) != vm_nil(resolver->vm);
  const uint64_t key = method + (is_block ? OBJECT_HEADER_BYTES : 0);
  Map *names = names_for(resolver, method);
  const uint32_t name = map_get(names, key);
  return name != 0 ? name : name_and_remember(resolver, names, key, method, is_block);
}

static uintptr_t owner_at(const Vm *vm, const void *address) {
  return address == NULL || vm->cogit == NULL
             ? 0
             : (uintptr_t)code_zone_owner(vm->cogit->zone, address);
}

static uintptr_t owner_of_frame(const RawFrame *frame) {
  return (frame->code & FRAME_OPTIMIZED) != 0 ? frame->code - FRAME_OPTIMIZED
                                              : frame->code + CODE_OWNER_BASELINE;
}

// The owner is one that the zone has named.
static void push_code(Resolver *resolver, uintptr_t owner, const void *address) {
  if ((owner & CODE_OWNER_BASELINE) != 0) {
    push(resolver, name_of_routine(resolver, (const Routine *)(owner - CODE_OWNER_BASELINE)));
    return;
  }
  Routine *routines[MAX_INLINING_DEPTH];
  const uint32_t count =
      resolver->vm->optimizer->activations_at((const void *)owner, address, routines);
  if (count == 0) push_text(resolver, DISCARDED_CODE);
  for (uint32_t i = 0; i < count; i++) push(resolver, name_of_routine(resolver, routines[i]));
}

// Optimised code may have been dropped since, and then its tables are gone.
static void push_waiting_frame(Resolver *resolver, const RawFrame *frame) {
  const uintptr_t owner = owner_of_frame(frame);
  if (owner != 0 && owner_at(resolver->vm, frame->resume) == owner) {
    push_code(resolver, owner, (const void *)((uintptr_t)frame->resume - 1));
  } else if ((frame->code & FRAME_OPTIMIZED) == 0) {
    push_if_routine(resolver, (const Routine *)frame->code);
  } else {
    push_text(resolver, DISCARDED_CODE);
  }
}

static Part part_of_owner(uintptr_t owner) {
  return (owner & CODE_OWNER_BASELINE) != 0 ? PART_BASELINE : PART_OPTIMIZED;
}

static void push_base(Resolver *resolver, Oop base) {
  uint32_t names[SAMPLE_MOST_FRAMES], count = 0;
  Walker walker;
  walker_start_at_context(&walker, resolver->vm, base != 0 ? base : vm_nil(resolver->vm));
  for (; !walker_at_end(&walker) && count < SAMPLE_MOST_FRAMES; walker_advance(&walker))
    names[count++] = walker.frame != NULL ? name_of_routine(resolver, walker.at.routine)
                                          : name_of_context(resolver, walker.at.context);
  resolver->node = tree_child(&resolver->profile->tree, TREE_ROOT, resolver->known.process_name);
  if (base == 0 || !walker_at_end(&walker)) start_cut_stack(resolver);
  while (count > 0) push(resolver, names[--count]);
}

// The outermost `count` frames, which are all waiting.
static void push_callers(Resolver *resolver, const RawSample *sample, uint32_t count) {
  KnownStack *known = &resolver->known;
  const RawFrame *end = sample->frames + sample->frame_count;
  uint32_t i = 0;
  while (i < count && i < known->frame_count &&
         memcmp(&known->frames[i], end - 1 - i, sizeof(RawFrame)) == 0)
    i++;
  for (resolver->node = known->nodes[i]; i < count; i++) {
    known->frames[i] = *(end - 1 - i);
    push_waiting_frame(resolver, &known->frames[i]);
    known->nodes[i + 1] = resolver->node;
  }
  known->frame_count = count;
}

// Answers the tier of the innermost. A stub works for the frame that called it.
static Part push_stack(Resolver *resolver, const RawSample *sample) {
  const uintptr_t running = owner_at(resolver->vm, sample->pc);
  const uintptr_t first =
      sample->frame_count != 0 ? owner_of_frame(sample->frames) : CODE_OWNER_BASELINE;
  push_callers(resolver, sample,
               (uint32_t)sample->frame_count - (running != 0 && running == first));
  if (running != 0) push_code(resolver, running, sample->pc);
  if (sample->place == PLACE_MACHINE_CODE) return part_of_owner(running != 0 ? running : first);
  return sample->place == PLACE_INTERPRETER ? PART_INTERPRETER : PART_VM;
}

// Finding a function's name reads all the symbols of its library.
static uint32_t name_of_foreign_call(Resolver *resolver, uintptr_t address) {
  uint32_t name = map_get(&resolver->old_names, address);
  if (name != 0) return name;
  Tree *tree = &resolver->profile->tree;
  const char *function = platform_library_function_name((const void *)address);
  if (function == NULL) return tree_name(tree, "[foreign call]");
  name = tree_name_printed(tree, "[foreign call: %s]", function);
  if (name != 0) map_add(&resolver->old_names, address, name);
  return name;
}

static void push_place(Resolver *resolver, const RawSample *sample) {
  char name[NAME_SIZE];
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
      return push(resolver, name_of_foreign_call(resolver, sample->subject));
    case PLACE_ALLOCATION:
      names_of_class(resolver->vm, heap_class_at(&resolver->vm->heap, (uint32_t)sample->subject),
                     name, sizeof name);
      return push_text(resolver, name);
  }
}

static Label label_of(Resolver *resolver, Oop process) {
  uint32_t slot = map_get(&resolver->name_slots, object_class_index(process));
  if (slot == 0) {
    size_t index = 0;
    if (!names_find_variable(resolver->vm, process, "name", &index)) index = PROCESS_PRIORITY;
    map_add(&resolver->name_slots, object_class_index(process), slot = (uint32_t)index + 1);
  }
  slot = slot <= object_pointer_slot_count(process) ? slot - 1 : PROCESS_PRIORITY;
  return (Label){slot, object_slot_followed(process, slot), object_slot(process, PROCESS_PRIORITY)};
}

// Processes without a name are told apart only by priority: a server may make one for each request.
static uint32_t name_of_process(Resolver *resolver, Label own) {
  Tree *tree = &resolver->profile->tree;
  const Oop label = oop_is_bits(own.name) ? own.name : own.priority;
  Map *names = names_for(resolver, label);
  uint32_t name = map_get(names, label);
  if (name != 0) return name;
  char text[NAME_SIZE];
  name = names_of_string(label, text, sizeof text)
             ? tree_name_printed(tree, "[process: %s]", text)
             : tree_name_printed(tree, "[process at priority %" PRId64 "]",
                                 small_integer_value(own.priority));
  if (name != 0) map_add(names, label, name);
  return name;
}

static void learn_start(Resolver *resolver, const RawSample *sample) {
  KnownStack *known = &resolver->known;
  const Oop process = sample->process != 0 ? object_follow(sample->process) : 0;
  known->process = process != 0 && scheduler_is_process(resolver->vm, process) ? process : 0;
  if (known->process != 0) known->label = label_of(resolver, process);
  const uint32_t name = known->process != 0 ? name_of_process(resolver, known->label)
                                            : tree_name(&resolver->profile->tree, "[no process]");
  if (known->nodes[0] != TREE_ROOT && known->process_name == name && known->base == sample->base)
    return;
  known->process_name = name;
  known->base = sample->base;
  known->frame_count = 0;
  push_base(resolver, sample->base);
  known->nodes[0] = resolver->node;
}

bool resolver_knows_start(const Resolver *resolver, const RawSample *sample) {
  const KnownStack *known = &resolver->known;
  return known->process != 0 && sample->process == known->process && sample->base == known->base &&
         object_slot(known->process, known->label.name_slot) == known->label.name &&
         object_slot(known->process, PROCESS_PRIORITY) == known->label.priority;
}

void resolver_add(Resolver *resolver, const RawSample *sample) {
  learn_start(resolver, sample);
  resolver_add_with_known_start(resolver, sample);
}

void resolver_add_with_known_start(Resolver *resolver, const RawSample *sample) {
  const Part part = push_stack(resolver, sample);
  push_if_routine(resolver, sample->primitive);
  push_place(resolver, sample);
  profile_add(resolver->profile, resolver->node, part, (uint32_t)sample->count);
}

void resolver_note_collection(Resolver *resolver, HeapCollection kind) {
  if (kind == HEAP_INCREMENT) return;
  KnownStack *known = &resolver->known;
  const Heap *heap = &resolver->vm->heap;
  if (kind != HEAP_SCAVENGE || heap_is_young(heap, known->base)) known->nodes[0] = TREE_ROOT;
  if (known->nodes[0] == TREE_ROOT || heap_is_young(heap, known->process) ||
      names_for(resolver, known->label.name) == &resolver->young_names)
    known->process = 0;
  map_clear(&resolver->young_names);
  if (kind == HEAP_SCAVENGE) return;
  map_clear(&resolver->old_names);
  map_clear(&resolver->name_slots);
  map_clear(&resolver->routines);
}
