// The heap: a nursery in front of an old space, and all that can be done to objects without
// moving them. ../collector/collector.h has the rest.
//
// Three rules hold for every user:
// 1. Allocation never collects and never moves anything. Objects move only in
//    the functions of collector.h. nil, false and true never move.
// 2. A fresh object is young or already remembered, so stores into it need no
//    barrier until the next collection. Its pointer slots must be filled before
//    the next collection, become or enumeration.
// 3. Any slot of a heap object may hold a forwarder while `has_forwarders` is
//    set. A become or a full collection leaves none in any root, but the client
//    may then copy one from a slot to a strong root, such as a frame.
#ifndef VM_MEMORY_HEAP_HEAP_H
#define VM_MEMORY_HEAP_HEAP_H

#include "vm/memory/object/barrier.h"
#include "vm/memory/object/object.h"

typedef struct Heap Heap;

// ---- The upward interface ----

typedef enum HeapPass {
  HEAP_PASS_SCAVENGE,  // Only young objects move or die: old-only roots may be skipped.
  HEAP_PASS_MARK,      // Nothing moves. By the time of the weak roots, nothing is young.
  HEAP_PASS_UPDATE,    // Slots get the addresses that objects are about to have: read no object.
  HEAP_PASS_BECOME,    // Slots are led past forwarders, perhaps to young objects.
  HEAP_PASS_VERIFY,    // Slots are checked and not changed.
} HeapPass;

typedef struct HeapVisitor HeapVisitor;
struct HeapVisitor {
  HeapPass pass;
  void (*visit)(HeapVisitor *visitor, Oop *slot);
  bool (*visit_weak)(HeapVisitor *visitor, Oop *slot);
};

// Keeps the slot's value alive and updates the slot before returning. Immediates
// and 0 are ignored. Visit each slot once per pass.
static inline void heap_visit(HeapVisitor *visitor, Oop *slot) {
  if (oop_is_pointer(*slot) && *slot != 0) {
    visitor->visit(visitor, slot);
  }
}
// Updates the slot and answers true, or answers false if its value has died;
// the client must then forget it. A dead object can be read until the hook returns.
static inline bool heap_visit_weak(HeapVisitor *visitor, Oop *slot) {
  return oop_is_immediate(*slot) || *slot == 0 || visitor->visit_weak(visitor, slot);
}

// The kinds of pause. The last four make up a cycle, which collects old space bit by bit.
typedef enum HeapCollection {
  HEAP_SCAVENGE,
  HEAP_FULL_COLLECTION,
  HEAP_MARKING_START,  // Runs the pass MARK, without the weak roots.
  HEAP_INCREMENT,      // Some work on old space, or waiting for pages. It runs no pass.
  HEAP_MARKING_END,    // Runs SCAVENGE and MARK. With too much left it omits MARK's weak roots.
  HEAP_EVACUATION,     // Runs SCAVENGE and BECOME. It moves no class, and nothing WATCHED or
                       // KNOWN_TO_CODE.
} HeapCollection;

// Any hook may be NULL. None may allocate objects or collect, except that
// before_collection and before_become may allocate. A full collection runs the
// passes SCAVENGE, MARK and (if anything moves) UPDATE.
typedef struct HeapClient {
  void (*visit_roots)(Heap *heap, HeapVisitor *visitor);
  // Follows visit_roots in every pass, once it is known what lives.
  void (*visit_weak_roots)(Heap *heap, HeapVisitor *visitor);
  void (*before_collection)(Heap *heap, HeapCollection kind);
  void (*after_collection)(Heap *heap, HeapCollection kind);
  // Call heap_collect_if_requested at the next point where objects may move.
  void (*request_collection)(Heap *heap);
  // Asked of each object that a become would replace. A refusal makes it fail.
  bool (*may_replace)(Heap *heap, Oop object, Oop replacement);
  // Called, before anything changes, for each object about to be replaced that is
  // WATCHED, KNOWN_TO_CODE, a class or a context. Whichever of those two flags
  // it leaves set pass to the object that its references will then denote.
  void (*before_become)(Heap *heap, Oop object);
  // A KNOWN_TO_CODE object has become a forwarder, by a become or a pin; HEAP_PASS_BECOME follows.
  void (*note_forwarded)(Heap *heap, Oop object);
  // A weak slot was cleared or an ephemeron fired. Only take note.
  void (*signal_finalization)(Heap *heap);
  // Space fell below the threshold, which is now 0. Only take note.
  void (*signal_low_space)(Heap *heap);
  // See heap_watch_allocation. The object is not yet filled.
  void (*note_allocation)(Heap *heap, uint32_t class_index);
  // The reserve is spent too. Report what helps; the process then exits with 1.
  void (*out_of_memory)(Heap *heap);
} HeapClient;

// ---- The heap ----

// All zero means the defaults.
typedef struct HeapOptions {
  size_t max_old_space_bytes;  // 0: what the machine, its cgroup and ulimit allow.
  size_t eden_bytes;           // 0: the nursery sizes itself.
  uint32_t stress_interval;    // Request a collection every so many allocations.
  bool always_cycles;          // Start a cycle as soon as the last has ended.
  bool traces;                 // Describe each pause on stderr.
  bool verify;                 // Check the heap around each collection; abort on a fault.
} HeapOptions;

typedef struct HeapStatistics {
  uint64_t scavenges;
  uint64_t scavenge_nanoseconds;
  uint64_t longest_scavenge_nanoseconds;
  uint64_t full_collections;
  uint64_t full_collection_nanoseconds;
  uint64_t longest_full_collection_nanoseconds;
  uint64_t mark_nanoseconds;     // Part of the full collections' time.
  uint64_t compact_nanoseconds;  // Likewise.
  uint64_t cycles;               // Those whose marking has ended.
  uint64_t shared_markings;      // Those of full collections that had a second thread.
  uint64_t partial_markings;     // Those begun that took the image's own objects to be live.
  uint64_t cycle_pauses;
  uint64_t cycle_nanoseconds;
  uint64_t longest_cycle_pause_nanoseconds;
  uint64_t evacuated_bytes;
  uint64_t promotions;  // Scavenges that made all of eden old at once.
  uint64_t allocated_bytes;
  uint64_t tenured_objects;
  uint64_t tenured_bytes;
  uint64_t becomes;
  size_t remembered_objects;
  size_t eden_bytes;
  size_t young_bytes;  // Eden and the survivors.
  size_t young_used_bytes;
  size_t old_bytes;  // Used, and free before old space is next collected.
  size_t old_used_bytes;
  size_t old_limit_bytes;
} HeapStatistics;

// At least so much of eden lies beyond young_limit, and may be scribbled on.
enum { HEAP_SCRIBBLE_BYTES = 64 };

// The first member of the VM's structure, so hooks can cast.
struct Heap {
  // Inline allocation: if young_top + bytes <= young_limit, the object is at
  // young_top, and its header has HEADER_REMEMBERED set.
  uint64_t young_top;
  uint64_t young_limit;
  Barrier barrier;
  // These five never change once the heap is made or loaded.
  Oop nil_object;
  Oop false_object;  // nil + 16
  Oop true_object;   // nil + 32
  Oop *class_table;  // CLASS_INDEX_LIMIT entries; unused ones are 0.
  // As many. One that equals the low half of its class's format word means heap_instances_fit.
  uint32_t *instance_shapes;

  Oop special_objects;
  bool has_forwarders;
  // Until this is set, for good, no forwarder leads to nil, false, true or an immediate.
  bool has_forwarded_to_constant;
  bool collection_requested;
  HeapClient client;  // May be set at any time.
  struct HeapState *state;
};

// The failures are the primitive error codes of the same meaning.
typedef enum HeapStatus {
  HEAP_OK = 0,
  HEAP_BAD_RECEIVER = 2,
  HEAP_BAD_ARGUMENT = 3,
  HEAP_INAPPROPRIATE = 6,
  HEAP_NO_MODIFICATION = 8,
  HEAP_NO_MEMORY = 9,
  HEAP_OBJECT_IS_PINNED = 16,
  HEAP_CLASS_HAS_INSTANCES,  // No such code: those instances may be garbage.
} HeapStatus;

// Makes a heap that holds nil, false and true (of class indices 1024 to 1026) and
// no class; special_objects is nil. The snapshot loader makes its own instead.
// Both leave `client` as it is. False if there is no address space.
bool heap_create(Heap *heap, const HeapOptions *options);
void heap_destroy(Heap *heap);

static inline Oop heap_boolean(const Heap *heap, bool value) {
  return value ? heap->true_object : heap->false_object;
}

// nil if the image's array is too short to have the entry.
static inline Oop heap_special_object(const Heap *heap, SpecialObject index) {
  Oop array = heap->special_objects;
  return LIKELY((size_t)index < object_slot_count(array)) ? object_slot_followed(array, index)
                                                          : heap->nil_object;
}

// ---- Slots ----

static inline bool heap_is_young(const Heap *heap, Oop oop) {
  return barrier_is_young(&heap->barrier, oop);
}

// Looks at neither IMMUTABLE nor WATCHED.
static inline void heap_store(Heap *heap, Oop object, size_t index, Oop value) {
  barrier_store(&heap->barrier, object, object_slots(object) + index, value);
}

// A slot's value, followed; a slot that held a forwarder is mended.
static inline Oop heap_fetch(Heap *heap, Oop object, size_t index) {
  Oop value = object_slot(object, index);
  if (UNLIKELY(heap->has_forwarders) && oop_is_forwarder(value)) {
    value = object_follow(value);
    heap_store(heap, object, index, value);
  }
  return value;
}

// How many leading slots of a weak object are strong.
size_t heap_strong_slot_count(const Heap *heap, Oop object);

// ---- Allocation that must succeed ----
// For the VM's own small objects. At the memory limit it draws on a reserve and
// signals low space.

// The slow path of inline allocation. `header` is complete and has fewer than 255
// slots; it is stored, and the slots are left unfilled.
Oop heap_allocate_slow(Heap *heap, uint64_t header);

// Fewer than 255 slots, left unfilled.
static inline Oop heap_allocate_small(Heap *heap, uint32_t class_index, uint32_t format,
                                      size_t slot_count) {
  uint64_t header = header_make(class_index, format, slot_count) | HEADER_REMEMBERED;
  Oop object = heap->young_top;
  uint64_t end =
      object + OBJECT_HEADER_BYTES + (slot_count == 0 ? 1 : slot_count) * OBJECT_SLOT_BYTES;
  if (__builtin_expect(end > heap->young_limit, 0)) {
    return heap_allocate_slow(heap, header);
  }
  heap->young_top = end;
  object_set_header(object, header);
  return object;
}

// Immediate if it can be, else boxed.
static inline Oop heap_new_float(Heap *heap, double value) {
  Oop result = small_float_from(value);
  if (result == 0) {
    result = heap_allocate_small(heap, CLASS_INDEX_BOXED_FLOAT, FORMAT_WORDS_32, 1);
    object_init_slot(result, 0, double_to_bits(value));
  }
  return result;
}

// ---- Allocation that may fail ----
// For primitives: any size, however absurd; 0 at the memory limit.

typedef enum HeapPlacement { HEAP_ANYWHERE, HEAP_OLD, HEAP_PINNED } HeapPlacement;

// The slots are left unfilled.
Oop heap_try_allocate(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count,
                      HeapPlacement placement);
// Filled with nil.
Oop heap_new_pointers(Heap *heap, uint32_t class_index, uint32_t format, size_t slot_count);
static inline Oop heap_new_array(Heap *heap, size_t slot_count) {
  return heap_new_pointers(heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, slot_count);
}
// Filled with zeros. `format` is FORMAT_WORDS_64, _32, _16, FORMAT_BYTES or
// FORMAT_COMPILED_CODE (whose header and literals the caller must then store).
Oop heap_new_bits(Heap *heap, uint32_t class_index, uint32_t format, size_t element_count);
// A copy of `bytes`.
Oop heap_new_bytes(Heap *heap, uint32_t class_index, const void *bytes, size_t byte_count);
// basicNew (a count of 0) and basicNew:, for any value as the class. Refuses
// compiled code and the immediate classes. A context's stack pointer is left nil.
// From this many slots on the answer is not fresh, so that no scavenge need read all its nils.
enum { HEAP_HUGE_SLOTS = 64 * 1024 };
HeapStatus heap_instantiate(Heap *heap, Oop class_object, size_t indexable_count,
                            HeapPlacement placement, Oop *result);
// A shallow copy with no hash and no flag. A context must not be tied to a frame.
Oop heap_clone(Heap *heap, Oop object);

// ---- Classes and hashes ----

static inline Oop heap_class_at(const Heap *heap, uint32_t class_index) {
  return heap->class_table[class_index];
}
static inline Oop heap_class_of(const Heap *heap, Oop oop) {
  return heap_class_at(heap, oop_class_index(object_follow(oop)));
}

// Gives the class an index, which becomes its hash. 0 if the table is full.
uint32_t heap_enter_class(Heap *heap, Oop class_object);
// The index under which lookups know it. After a become, older instances may have another.
static inline uint32_t heap_class_index(Heap *heap, Oop class_object) {
  uint32_t hash = object_hash(class_object);
  return heap->class_table[hash] == class_object ? hash : heap_enter_class(heap, class_object);
}
// Of any value. A class stays one whatever the image stores in its format.
static inline bool heap_is_class(const Heap *heap, Oop oop) {
  return oop_has_class_shape(oop) ||
         (oop_is_pointer(oop) && heap_class_at(heap, object_hash(oop)) == oop);
}
// Puts a class at a chosen index, for those who make a heap by hand.
void heap_set_class_at(Heap *heap, uint32_t class_index, Oop class_object);
// No index in use reaches this.
uint32_t heap_class_index_end(const Heap *heap);
// Giving out this index requests a collection, which thus comes before any index needs 17 bits.
enum { HEAP_FEW_CLASSES = 60000 };

uint32_t heap_assign_hash(Heap *heap, Oop object);
static inline uint32_t heap_identity_hash(Heap *heap, Oop object) {
  uint32_t hash = object_hash(object);
  return hash != 0 ? hash : heap_assign_hash(heap, object);
}

// ---- Shapes ----
// An object's own header bounds every access to it. Its class's format may stand in for that only
// as these allow, because the image can change a class under its instances.

// Whether every object with this index has the kind of format, and at least the fixed slots, that
// its class now declares. If so, that holds until the class's format is written or the class is
// replaced. It may search the heap, but moves and allocates nothing.
bool heap_instances_fit(Heap *heap, uint32_t class_index);
// The index for an object of this shape, which must be asked for before one is made or changes
// class. 0 if the value is no class, or none for such an object, or the class table is full.
uint32_t heap_index_for_instance(Heap *heap, Oop class_object, uint32_t format, size_t slot_count);
static inline uint32_t heap_index_for_special(Heap *heap, SpecialObject class_entry,
                                              uint32_t format, size_t slot_count) {
  return heap_index_for_instance(heap, heap_special_object(heap, class_entry), format, slot_count);
}
// Of any value: the index of a class whose instances are known to fit it, so that more can be made
// from its format with no further asking. Otherwise 0.
static inline uint32_t heap_fitting_class_index(const Heap *heap, Oop class_object) {
  if (!oop_has_class_shape(class_object)) return 0;
  uint32_t index = object_hash(class_object);
  return heap_class_at(heap, index) == class_object &&
                 heap->instance_shapes[index] == (uint32_t)object_slot(class_object, CLASS_FORMAT)
             ? index
             : 0;
}
// Whether heap_allocate_small can make it in eden as that is, and so will not draw on the reserve.
static inline bool heap_eden_has_room(const Heap *heap, size_t slot_count) {
  return slot_count < HEADER_SLOT_COUNT_OVERFLOW &&
         heap->young_top + OBJECT_MINIMUM_BYTES + slot_count * OBJECT_SLOT_BYTES <=
             heap->young_limit;
}
// As heap_allocate_small, for pointers and a special class. If that has been made unfit for such an
// object, the answer is an Array.
static inline Oop heap_allocate_special(Heap *heap, SpecialObject class_entry, uint32_t format,
                                        size_t slot_count) {
  uint32_t index = heap_index_for_special(heap, class_entry, format, slot_count);
  return index != 0 ? heap_allocate_small(heap, index, format, slot_count)
                    : heap_allocate_small(heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, slot_count);
}
// The only way to change an object's class, to an index from heap_index_for_instance.
void heap_change_class(Heap *heap, Oop object, uint32_t class_index, uint32_t format);

// ---- Identity ----
// These make forwarders and run HEAP_PASS_BECOME: afterwards, follow or reload
// every Oop held in a C variable.

// Answers the pinned object, a copy if it was young, or 0 for lack of memory.
Oop heap_pin(Heap *heap, Oop object);
static inline void heap_unpin(Oop object) { object_clear_flag(object, HEADER_PINNED); }

typedef enum HeapBecome {
  HEAP_BECOME_SWAP,               // Each hash stays with its references.
  HEAP_BECOME_FORWARD,            // Targets keep their hashes.
  HEAP_BECOME_FORWARD_COPY_HASH,  // Targets take those of the sources.
} HeapBecome;

// Takes any two values, which should be arrays of one size. A failure changes nothing.
HeapStatus heap_become(Heap *heap, Oop sources, Oop targets, HeapBecome kind);
// For the VM's own use, such as growing a short context: no check, no
// before_become. `replacement` is fresh, and takes the hash and flags of `object`.
void heap_replace(Heap *heap, Oop object, Oop replacement);

// ---- Roots ----

// Makes a C variable a root, until popped. Last in, first out.
void heap_push_root(Heap *heap, Oop *variable);
void heap_pop_roots(Heap *heap, size_t count);

// ---- Enumeration ----
// Of what Smalltalk may see, garbage not yet collected included: no forwarder,
// free chunk or hidden object. Old objects come first, and keep their order
// unless a whole cycle passes between two steps of a walk.

// 0 after the last.
Oop heap_first_object(const Heap *heap);
Oop heap_next_object(const Heap *heap, Oop object);
// The first instance after `object`, or of all if that is 0. 0 if there is none.
Oop heap_next_instance(Heap *heap, Oop class_object, Oop object);
// Calls `action` on each instance. It may store into objects, but not allocate.
void heap_each_instance(Heap *heap, Oop class_object, void (*action)(void *context, Oop instance),
                        void *context);
// A new Array, or 0 for lack of memory.
Oop heap_all_instances(Heap *heap, Oop class_object);
Oop heap_all_objects(Heap *heap);

// ---- Space ----

HeapStatistics heap_statistics(const Heap *heap);
// Calls note_allocation once, for the object that takes the statistics' `allocated_bytes` past this
// number. 0 disarms.
void heap_watch_allocation(Heap *heap, uint64_t allocated_bytes);
// No old object lies this far from nil, which is the first.
size_t heap_old_extent(const Heap *heap);
// What can still be allocated before the memory limit.
size_t heap_available_bytes(const Heap *heap);
// Puts off collecting old space until this much more is in use. False if it is not available.
bool heap_grow(Heap *heap, size_t bytes);
// The client has taken memory of its own that only collecting old space can give back. It brings
// that nearer, as old objects do.
void heap_note_outside_bytes(Heap *heap, size_t bytes);
// Signal low space, once, when less than this is available after a full collection. 0 disarms.
void heap_set_low_space_threshold(Heap *heap, size_t bytes);
// 0 restores the default. The limit cannot pass the address space reserved at the start.
void heap_set_max_old_space(Heap *heap, size_t bytes);

// Checks every object and root. On a fault, describes it in `message` and answers false.
bool heap_verify(Heap *heap, char *message, size_t message_size);

#endif
