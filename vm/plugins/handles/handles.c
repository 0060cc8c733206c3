#include "vm/plugins/handles/handles.h"

#include <stdlib.h>

// An entry's place is its serial modulo the capacity, a power of two. Serials whose place is taken
// are skipped, and those that differ modulo one capacity also do modulo the next.
typedef struct HandleEntry {
  Handle handle;
  void *resource;  // NULL if the place is free.
} HandleEntry;

static uint32_t last_serial;  // Of all tables, so that none takes another's handle.

static HandleEntry *place_of(const HandleTable *table, uint32_t serial) {
  return &table->entries[serial & (table->capacity - 1)];
}

static bool make_room(HandleTable *table) {
  if (table->count < table->capacity / 2) return true;
  HandleTable grown = {.count = table->count,
                       .capacity = table->capacity == 0 ? 16 : table->capacity * 2};
  grown.entries = calloc(grown.capacity, sizeof *grown.entries);
  if (grown.entries == NULL) return false;
  for (uint32_t i = 0; i < table->capacity; i++) {
    const HandleEntry *entry = &table->entries[i];
    if (entry->resource != NULL) *place_of(&grown, entry->handle.serial) = *entry;
  }
  free(table->entries);
  *table = grown;
  return true;
}

Oop handle_new_showing(Vm *vm, HandleTable *table, void *resource, Handle shown) {
  if (!make_room(table)) return 0;
  shown.session_id = vm->session_id;
  do {
    shown.serial = ++last_serial;
  } while (place_of(table, shown.serial)->resource != NULL);
  Oop object = support_new_byte_array(vm, &shown, sizeof shown);
  if (object == 0) return 0;
  *place_of(table, shown.serial) = (HandleEntry){shown, resource};
  table->count++;
  return object;
}

void *handle_resource(Vm *vm, const HandleTable *table, Oop handle) {
  Bytes bytes;
  if (table->count == 0 || !support_to_bytes(handle, &bytes) || bytes.size != sizeof(Handle)) {
    return NULL;
  }
  const Handle *fields = (const Handle *)bytes.data;
  const HandleEntry *entry = place_of(table, fields->serial);
  bool is_live =
      fields->session_id == vm->session_id && memcmp(fields, &entry->handle, sizeof *fields) == 0;
  return is_live ? entry->resource : NULL;
}

void handle_release(Vm *vm, HandleTable *table, Oop handle) {
  Handle *fields = (Handle *)object_bytes(handle);
  place_of(table, fields->serial)->resource = NULL;
  table->count--;
  if (primitive_prepare_write(vm, handle, -1)) *fields = (Handle){0};
}

void *handle_resource_at(const HandleTable *table, uint32_t place) {
  return table->entries[place].resource;
}
