#include "vm/runtime/sends/send_site.h"

#include <stdlib.h>

uint32_t send_site_bucket(Vm *vm, Oop selector) {
  const uint64_t hash =
      oop_is_pointer(selector) ? heap_identity_hash(&vm->heap, selector) : selector >> TAG_BITS;
  return (uint32_t)hash & (LINK_BUCKET_COUNT - 1);
}

static void chain(Vm *vm, SendSite *site) {
  SendSite **bucket = &vm->lookups->linked[send_site_bucket(vm, site->selector)];
  site->next_linked = *bucket;
  site->is_linked = true;
  *bucket = site;
  vm->lookups->anything_cached = true;
}

static bool is_free_or_for(uint64_t key, uint32_t class_index) {
  return key == 0 || (key & ~(uint64_t)CACHE_KEY_FLUSHED) == class_index;
}

static void record(SendSite *site, uint32_t class_index, Routine *target) {
  const uint32_t key = target != NULL ? class_index : class_index | CACHE_KEY_FLUSHED;
  if (is_free_or_for(site->key, class_index)) {
    site->key = key;
    site->target = target;
    return;
  }
  if (site->extra == NULL) site->extra = calloc(SITE_EXTRA_ENTRIES + 1, sizeof(CacheEntry));
  for (uint32_t i = 0; site->extra != NULL && i < SITE_EXTRA_ENTRIES; i++) {
    if (is_free_or_for(site->extra[i].key, class_index)) {
      site->extra[i] = (CacheEntry){key, target};
      return;
    }
  }
  site->is_megamorphic = true;
  // Megamorphic super sends use the first entry's target, so a flush must not leave that empty.
  if (site->target == NULL && target != NULL) {
    site->key = key;
    site->target = target;
  }
}

void send_site_link(Vm *vm, SendSite *site, uint32_t class_index, Routine *target) {
  record(site, class_index, target);
  if (target != NULL && !site->is_linked) chain(vm, site);
}

static void unlink_site(SendSite *site) {
  site->is_linked = false;
  if (site->key != 0) site->key |= CACHE_KEY_FLUSHED;
  site->target = NULL;
  for (CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++) {
    *entry = (CacheEntry){entry->key | CACHE_KEY_FLUSHED, NULL};
  }
}

static void unlink_bucket(SendSite **link, Oop selector) {
  while (*link != NULL) {
    SendSite *site = *link;
    if (selector == 0 || site->selector == selector) {
      *link = site->next_linked;
      unlink_site(site);
    } else {
      link = &site->next_linked;
    }
  }
}

void send_sites_unlink(Vm *vm, Oop selector) {
  SendSite **buckets = vm->lookups->linked;
  if (selector != 0) {
    unlink_bucket(&buckets[send_site_bucket(vm, selector)], selector);
    return;
  }
  for (uint32_t i = 0; i < LINK_BUCKET_COUNT; i++) unlink_bucket(&buckets[i], 0);
}

void send_sites_begin_sweep(Vm *vm) { memset(vm->lookups->linked, 0, sizeof vm->lookups->linked); }

// Entries are taken out and recorded again, without the dead classes and the dying targets.
static void sweep_site(Vm *vm, SendSite *site) {
  CacheEntry entries[1 + SITE_EXTRA_ENTRIES] = {{site->key, site->target}};
  if (site->extra != NULL) {
    memcpy(entries + 1, site->extra, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
    memset(site->extra, 0, SITE_EXTRA_ENTRIES * sizeof(CacheEntry));
  }
  site->key = 0;
  site->target = NULL;
  site->is_linked = false;
  for (uint32_t i = 0; i <= SITE_EXTRA_ENTRIES && entries[i].key != 0; i++) {
    const uint32_t class_index = (uint32_t)entries[i].key & ~CACHE_KEY_FLUSHED;
    if (!heap_class_index_is_live(&vm->heap, class_index)) continue;
    Routine *target = entries[i].target;
    send_site_link(vm, site, class_index, target != NULL && !target->is_dying ? target : NULL);
  }
}

void send_sites_sweep(Vm *vm, Routine *routine) {
  for (uint32_t i = 0; i < routine->site_count; i++) {
    if (routine->sites[i].key != 0) sweep_site(vm, &routine->sites[i]);
  }
}
