// The collectors: the only functions that move objects. Each stops the image while it runs.
//
// collection.c decides which to run. A scavenge (scavenger.c) copies the live young objects. A
// cycle collects old space in many short pauses, timed by pacer.c: if need be it empties sparse
// regions (evacuator.c); then it marks (marker.c) behind the write barrier, and sweeps
// (../heap/sweeper.c). A full collection, in one pause, makes all objects old, marks and compacts
// (compactor.c). All three clear weak slots and fire ephemerons (ephemerons.c), and reach the rest
// of the VM through its HeapClient. Most cycles spare the objects that came with the image
// (settled.c), and a full collection marks on two threads (shared_marking.c).
#ifndef VM_MEMORY_COLLECTOR_COLLECTOR_H
#define VM_MEMORY_COLLECTOR_COLLECTOR_H

#include "vm/memory/heap/heap.h"

void heap_scavenge(Heap *heap);
// Leaves nothing young and no forwarder.
void heap_collect_full(Heap *heap);
// A full collection that leaves no free chunk but those beside pinned objects.
void heap_collect_thoroughly(Heap *heap);
// A full collection that the image asked for. During a shortage, this tells the heap that the
// next refusal of heap_instantiate will raise OutOfMemory, whose handler needs room.
void heap_collect_for_image(Heap *heap);
// The next pause of the cycle in progress, or the first of one that is due. Otherwise it may wait
// a moment for fresh pages.
void heap_advance_cycle(Heap *heap);
// What has been requested (by default a scavenge), or a full collection if one is due.
void heap_collect(Heap *heap);
// Answers whether it did.
static inline bool heap_collect_if_requested(Heap *heap) {
  if (!heap->collection_requested) return false;
  heap_collect(heap);
  return true;
}

// The next fired ephemeron, or 0.
Oop heap_next_mourner(Heap *heap);

// For visit_weak_roots in HEAP_PASS_MARK. A dead index will be given to another class.
bool heap_class_index_is_live(const Heap *heap, uint32_t class_index);
// While roots are being marked: the index stays live, as if an instance had been reached.
void heap_keep_class_index(Heap *heap, uint32_t class_index);

// The nanoseconds that this share of all pauses did not exceed. It may be an eighth too high.
uint64_t heap_pause_percentile(const Heap *heap, double percent);

// To be called before an idle process sleeps. It requests the next pause of a cycle in progress, or
// starts one that gives memory back if the heap has grown and then been quiet for a while. Answers
// the microseconds after which to call again, or -1 if there is no need.
int64_t heap_release_unused(Heap *heap);

#endif
