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
    const uint32_t capacity = 2 * class_index;
    WordVector *grown = realloc(index->by_class, capacity * sizeof(WordVector));
    if (grown == NULL) vm_fatal(vm, "out of memory for what code depends on");
    memset(grown + index->class_capacity, 0,
           (capacity - index->class_capacity) * sizeof(WordVector));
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

void send_site_link(Vm *vm, SendSite *site, uint32_t class_index, Routine *target) {
  const bool is_super = site->operation == OP_SEND_SUPER;
  if (record(site, class_index, target) && !is_super) index_by_class(vm, site, class_index);
  if (target == NULL) return;
  if (!site->is_chained) chain(vm, site);
  if (is_super && !site->is_linked_super) {
    site->is_linked_super = true;
    word_vector_push(&vm->lookups->sites.linked_supers, (uintptr_t)site);
  }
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

void send_sites_begin_sweep(Vm *vm) {
  send_sites_release(&vm->lookups->sites);
  memset(&vm->lookups->sites, 0, sizeof(SiteIndex));
}

// Entries are taken out and recorded again, without the dead classes and the dying targets.
static void sweep_site(Vm *vm, SendSite *site) {
  CacheEntry entries[1 + SITE_EXTRA_ENTRIES] = {{site->key, site->count, site->target}};
  if (site->extra != NULL) {
    memcpy(entries + 1, site->extra, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
    memset(site->extra, 0, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
  }
  site->key = 0;
  site->target = NULL;
  site->is_chained = site->is_linked_super = false;
  for (uint32_t i = 0, kept = 0; i <= SITE_EXTRA_ENTRIES && entries[i].key != 0; i++) {
    const uint32_t class_index = entries[i].key & ~CACHE_KEY_FLUSHED;
    if (!heap_class_index_is_live(&vm->heap, class_index)) continue;
    Routine *target = entries[i].target;
    send_site_link(vm, site, class_index, target != NULL && !target->is_dying ? target : NULL);
    *(kept == 0 ? &site->count : &site->extra[kept - 1].count) = entries[i].count;
    kept++;
  }
}

void send_sites_sweep(Vm *vm, Routine *routine) {
  for (uint32_t i = 0; i < routine->site_count; i++) {
    if (routine->sites[i].key != 0) sweep_site(vm, &routine->sites[i]);
  }
}
