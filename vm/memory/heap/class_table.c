// The class table. A class's hash is its index. After a become it may also stand at other indices,
// its aliases, for as long as instances carry them.
#include "vm/memory/heap/state.h"

static void add_once(WordVector *indices, uint32_t class_index) {
  for (size_t i = indices->count; i-- > 0;) {
    if (indices->words[i] == class_index) return;
  }
  word_vector_push(indices, class_index);
}

uint32_t heap_class_index_end(const Heap *heap) { return heap->state->classes.end; }

void class_table_put(Heap *heap, uint32_t class_index, Oop class_object) {
  ClassTable *table = &heap->state->classes;
  heap->class_table[class_index] = class_object;
  if (class_index >= table->end) table->end = class_index + 1;
  if (class_object == 0) {
    heap->instance_shapes[class_index] = 0;
    if (class_index < table->next_free) table->next_free = class_index;
    return;
  }
  if (object_hash(class_object) != class_index) add_once(&table->aliases, class_index);
  if (heap_is_young(heap, class_object)) word_vector_push(&table->young, class_index);
}

void heap_set_class_at(Heap *heap, uint32_t class_index, Oop class_object) {
  if (!class_table_contains(heap, class_object)) object_set_hash(class_object, class_index);
  class_table_put(heap, class_index, class_object);
}

uint32_t heap_enter_class(Heap *heap, Oop class_object) {
  ClassTable *table = &heap->state->classes;
  uint32_t class_index = object_hash(class_object);
  if (heap->class_table[class_index] == class_object) return class_index;
  // A hash that it was given as an ordinary object is kept if it can be.
  if (class_index < table->next_free || class_index >= table->end ||
      heap->class_table[class_index] != 0) {
    while (table->next_free < CLASS_INDEX_LIMIT && heap->class_table[table->next_free] != 0)
      table->next_free++;
    if (table->next_free == CLASS_INDEX_LIMIT) return 0;
    class_index = table->next_free;
    if (class_index == HEAP_FEW_CLASSES) heap_request_collection(heap);
  }
  object_set_hash(class_object, class_index);
  class_table_put(heap, class_index, class_object);
  return class_index;
}

void heap_change_class(Heap *heap, Oop object, uint32_t class_index, uint32_t format) {
  object_set_header(object,
                    (object_header(object) & ~(uint64_t)HEADER_CLASS_INDEX_MASK) | class_index);
  object_set_format(object, format);
  instance_index_note_change(heap->state, object);
  marks_note_new_class(heap, object);
}

bool class_table_contains(const Heap *heap, Oop object) {
  if (heap->class_table[object_hash(object)] == object) return true;
  const WordVector *aliases = &heap->state->classes.aliases;
  for (size_t i = 0; i < aliases->count; i++) {
    if (heap->class_table[aliases->words[i]] == object) return true;
  }
  return false;
}

void class_table_indices_of(const Heap *heap, Oop object, WordVector *indices) {
  uint32_t hash = object_hash(object);
  if (heap->class_table[hash] == object) word_vector_push(indices, hash);
  const WordVector *aliases = &heap->state->classes.aliases;
  for (size_t i = 0; i < aliases->count; i++) {
    uint64_t alias = aliases->words[i];
    if (alias != hash && heap->class_table[alias] == object) word_vector_push(indices, alias);
  }
}

void class_table_expunge(Heap *heap, bool (*is_live)(const Heap *heap, uint32_t class_index)) {
  ClassTable *table = &heap->state->classes;
  for (uint32_t i = CLASS_INDEX_FIRST_FREE; i < table->end; i++) {
    if (is_live(heap, i)) {
      shapes_forget_misfits(heap, i);
    } else {
      class_table_put(heap, i, 0);
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < table->aliases.count; i++) {
    uint64_t alias = table->aliases.words[i];
    Oop class_object = heap->class_table[alias];
    if (class_object != 0 && object_hash(class_object) != alias)
      table->aliases.words[kept++] = alias;
  }
  table->aliases.count = kept;
}
