#include "vm/runtime/sends/send_site.h"

#include <stdlib.h>

#include "vm/runtime/sends/lookup.h"

uint32_t send_site_bucket(Vm *vm, Oop selector) {
  const uint64_t hash =
      oop_is_pointer(selector) ? heap_identity_hash(&vm->heap, selector) : selector >> TAG_BITS;
  return (uint32_t)hash & (LINK_BUCKET_COUNT - 1);
}

static void chain(Vm *vm, SendSite *site) {
  SendSite **bucket = &vm->lookups->sites.by_selector[send_site_bucket(vm, site->selector)];
  site->next_chained = *bucket;
  site->is_chained = true;
  *bucket = site;
}

static void index_by_class(Vm *vm, SendSite *site, uint32_t class_index) {
  SiteIndex *index = &vm->lookups->sites;
  if (class_index >= index->class_capacity) {
    // All at once, and untouched: a short run meets few of an image's classes.
    const uint32_t capacity = class_index + heap_class_index_end(&vm->heap);
    WordVector *grown = calloc(capacity, sizeof(WordVector));
    if (grown == NULL) vm_fatal(vm, "out of memory for what code depends on");
    if (index->by_class != NULL)
      memcpy(grown, index->by_class, index->class_capacity * sizeof(WordVector));
    free(index->by_class);
    index->by_class = grown;
    index->class_capacity = capacity;
  }
  word_vector_push(&index->by_class[class_index], (uintptr_t)site);
}

static bool is_free_or_for(uint32_t key, uint32_t class_index) {
  return key == 0 || (key & ~CACHE_KEY_FLUSHED) == class_index;
}

// Answers whether the class has an entry now, and had none before.
static bool record(SendSite *site, uint32_t class_index, Routine *target) {
  const uint32_t key = target != NULL ? class_index : class_index | CACHE_KEY_FLUSHED;
  if (is_free_or_for(site->key, class_index)) {
    const bool is_new = site->key == 0;
    site->key = key;
    site->target = target;
    return is_new;
  }
  if (site->extra == NULL) site->extra = calloc(SITE_EXTRA_ENTRIES + 1, sizeof(CacheEntry));
  for (uint32_t i = 0; site->extra != NULL && i < SITE_EXTRA_ENTRIES; i++) {
    if (is_free_or_for(site->extra[i].key, class_index)) {
      const bool is_new = site->extra[i].key == 0;
      site->extra[i] = (CacheEntry){key, site->extra[i].count, target};
      return is_new;
    }
  }
  site->is_megamorphic = true;
  // Megamorphic super sends use the first entry's target, so a flush must not leave that empty.
  if (site->target != NULL || target == NULL) return false;
  site->key = key;
  site->target = target;
  return true;
}

static void index_as_linked(Vm *vm, SendSite *site) {
  if (!site->is_chained) chain(vm, site);
  if (site->operation == OP_SEND_SUPER && !site->is_linked_super) {
    site->is_linked_super = true;
    word_vector_push(&vm->lookups->sites.linked_supers, (uintptr_t)site);
  }
}

void send_site_link(Vm *vm, SendSite *site, uint32_t class_index, Routine *target) {
  if (record(site, class_index, target)) index_by_class(vm, site, class_index);
  if (target != NULL) index_as_linked(vm, site);
}

// Those for one class (0: any) that lead to one routine (NULL: any).
static void unlink_entries(SendSite *site, uint32_t class_index, const Routine *target) {
  if (site->key != 0 && (class_index == 0 || site->key == class_index) &&
      (target == NULL || site->target == target)) {
    site->key |= CACHE_KEY_FLUSHED;
    site->target = NULL;
  }
  for (CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++) {
    if ((class_index == 0 || entry->key == class_index) &&
        (target == NULL || entry->target == target)) {
      *entry = (CacheEntry){entry->key | CACHE_KEY_FLUSHED, entry->count, NULL};
    }
  }
}

// They leave the chain too, since the selector may be about to get another hash.
void send_sites_unlink_selector(Vm *vm, Oop selector) {
  if (oop_is_pointer(selector) && object_hash(selector) == 0) return;
  for (SendSite **link = &vm->lookups->sites.by_selector[send_site_bucket(vm, selector)];
       *link != NULL;) {
    SendSite *site = *link;
    if (site->selector != selector) {
      link = &site->next_chained;
      continue;
    }
    *link = site->next_chained;
    site->is_chained = false;
    unlink_entries(site, 0, NULL);
  }
}

void send_sites_unlink_routine(Vm *vm, const Routine *routine) {
  const bool is_in_many = routine->link_bucket == LINK_BUCKET_MANY;
  const uint32_t end = is_in_many ? LINK_BUCKET_COUNT : routine->link_bucket;
  for (uint32_t bucket = is_in_many ? 0 : end - 1; bucket < end; bucket++) {
    for (SendSite *site = vm->lookups->sites.by_selector[bucket]; site; site = site->next_chained)
      unlink_entries(site, 0, routine);
  }
}

void send_sites_unlink_class(Vm *vm, uint32_t class_index) {
  const SiteIndex *index = &vm->lookups->sites;
  if (class_index >= index->class_capacity) return;
  const WordVector *sites = &index->by_class[class_index];
  for (size_t i = 0; i < sites->count; i++)
    unlink_entries((SendSite *)sites->words[i], class_index, NULL);
}

void send_sites_unlink_supers(Vm *vm) {
  for (WordVector *supers = &vm->lookups->sites.linked_supers; supers->count > 0;) {
    SendSite *site = (SendSite *)word_vector_pop(supers);
    site->is_linked_super = false;
    unlink_entries(site, 0, NULL);
  }
}

void send_sites_release(SiteIndex *index) {
  for (uint32_t i = 0; i < index->class_capacity; i++) word_vector_free(&index->by_class[i]);
  free(index->by_class);
  word_vector_free(&index->linked_supers);
}

enum { SITE_ENTRIES = 1 + SITE_EXTRA_ENTRIES };

// The last one is always empty.
typedef struct Entries {
  CacheEntry each[SITE_ENTRIES + 1];
} Entries;

static Entries entries_of(const SendSite *site) {
  Entries entries = {{{site->key, site->count, site->target}}};
  if (site->extra != NULL)
    memcpy(entries.each + 1, site->extra, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
  return entries;
}

static void remove_entry(SendSite *site, uint32_t class_index) {
  Entries entries = entries_of(site);
  size_t i = 0;
  while (!is_free_or_for(entries.each[i].key, class_index)) i++;
  memmove(entries.each + i, entries.each + i + 1, (SITE_ENTRIES - i) * sizeof(CacheEntry));
  site->key = entries.each[0].key;
  site->count = entries.each[0].count;
  site->target = entries.each[0].target;
  if (site->extra != NULL)
    memcpy(site->extra, entries.each + 1, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
}

void send_sites_forget_dead_classes(Vm *vm) {
  const SiteIndex *index = &vm->lookups->sites;
  for (uint32_t i = 0; i < index->class_capacity; i++) {
    WordVector *sites = &index->by_class[i];
    if (sites->count == 0 || heap_class_index_is_live(&vm->heap, i)) continue;
    while (sites->count != 0) remove_entry((SendSite *)word_vector_pop(sites), i);
    word_vector_free(sites);
  }
}

void send_sites_empty_index(Vm *vm) {
  send_sites_release(&vm->lookups->sites);
  memset(&vm->lookups->sites, 0, sizeof(SiteIndex));
}

void send_sites_index_again(Vm *vm, Routine *routine) {
  for (SendSite *site = routine->sites; site < routine->sites + routine->site_count; site++) {
    site->is_chained = site->is_linked_super = false;
    if (site->key == 0) continue;
    const Entries entries = entries_of(site);
    for (const CacheEntry *entry = entries.each; entry->key != 0; entry++) {
      index_by_class(vm, site, entry->key & ~CACHE_KEY_FLUSHED);
      if (entry->target == NULL) continue;
      if (entry->target->is_dying) {
        unlink_entries(site, 0, entry->target);
      } else {
        index_as_linked(vm, site);
      }
    }
  }
}
