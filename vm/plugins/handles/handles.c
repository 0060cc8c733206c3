#include "vm/plugins/handles/handles.h"

#include <stdlib.h>

#include "vm/runtime/scheduling/dozing.h"

typedef struct Handle {
  uint32_t session_id;
  uint32_t index;
  uint64_t serial;
} Handle;
_Static_assert(sizeof(Handle) == HANDLE_BYTES, "the header tells its size");

struct HandleEntry {
  void *resource;
  uint64_t serial;  // Never used twice, in any table.
  uint32_t next_free;
};

static uint64_t last_serial;

static bool make_room(HandleTable *table) {
  if (table->first_free != 0 || table->count < table->capacity) return true;
  uint32_t capacity = table->capacity == 0 ? 16 : table->capacity * 2;
  struct HandleEntry *entries = realloc(table->entries, capacity * sizeof *entries);
  if (entries == NULL) return false;
  table->entries = entries;
  table->capacity = capacity;
  return true;
}

Oop handle_new(Vm *vm, HandleTable *table, void *resource) {
  if (!make_room(table)) return 0;
  bool reuses = table->first_free != 0;
  Handle handle = {vm->session_id, reuses ? table->first_free - 1 : table->count, ++last_serial};
  Oop object = support_new_byte_array(vm, &handle, sizeof handle);
  if (object == 0) return 0;
  if (reuses) {
    table->first_free = table->entries[handle.index].next_free;
  } else {
    table->count++;
  }
  table->entries[handle.index] = (struct HandleEntry){resource, handle.serial, 0};
  return object;
}

void *handle_resource(Vm *vm, const HandleTable *table, Oop handle) {
  dozing_note_io(vm);
  Bytes bytes;
  if (!support_to_bytes(handle, &bytes) || bytes.size != sizeof(Handle)) return NULL;
  const Handle *fields = (const Handle *)bytes.data;
  if (fields->session_id != vm->session_id || fields->index >= table->count) return NULL;
  const struct HandleEntry *entry = &table->entries[fields->index];
  return entry->serial == fields->serial ? entry->resource : NULL;
}

void handle_release(HandleTable *table, Oop handle) {
  uint32_t index = ((const Handle *)object_bytes(handle))->index;
  table->entries[index] = (struct HandleEntry){NULL, 0, table->first_free};
  table->first_free = index + 1;
}
