#include "platform/helper.h"

#include <stdlib.h>

#include "platform/posix/cores.h"
#include "platform/signals.h"

struct PlatformHelper {
  pthread_t thread;
  void (*run)(void *argument);
  void *argument;
  int avoided_core;
  // The C library would take a thread that has ended for the caller.
  pthread_mutex_t lock;
  bool has_ended, is_detached;
};

static void destroy(PlatformHelper *helper) {
  pthread_mutex_destroy(&helper->lock);
  free(helper);
}

// Whichever thread comes second frees it.
static void leave(PlatformHelper *helper, bool *own, const bool *other) {
  pthread_mutex_lock(&helper->lock);
  *own = true;
  const bool is_last = *other;
  pthread_mutex_unlock(&helper->lock);
  if (is_last) destroy(helper);
}

static void *run_to_end(void *argument) {
  PlatformHelper *helper = argument;
  helper->run(helper->argument);
  leave(helper, &helper->has_ended, &helper->is_detached);
  return NULL;
}

static void avoid(PlatformHelper *helper, int core) {
  if (core == helper->avoided_core) return;
  helper->avoided_core = core;
  pthread_mutex_lock(&helper->lock);
  if (!helper->has_ended) cores_share(helper->thread, core);
  pthread_mutex_unlock(&helper->lock);
}

PlatformHelper *platform_helper_start(size_t stack_size, void (*run)(void *argument),
                                      void *argument) {
  PlatformHelper *helper = malloc(sizeof *helper);
  if (helper == NULL) return NULL;
  *helper = (PlatformHelper){.run = run, .argument = argument, .avoided_core = NO_CORE};
  pthread_mutex_init(&helper->lock, NULL);
  if (!platform_thread_start(&helper->thread, stack_size, run_to_end, helper)) {
    destroy(helper);
    return NULL;
  }
  platform_helper_keep_apart(helper);
  return helper;
}

void platform_helper_keep_apart(PlatformHelper *helper) { avoid(helper, cores_current()); }

void platform_helper_let_near(PlatformHelper *helper) { avoid(helper, NO_CORE); }

void platform_helper_join(PlatformHelper *helper) {
  platform_helper_let_near(helper);
  pthread_join(helper->thread, NULL);
  destroy(helper);
}

void platform_helper_detach(PlatformHelper *helper) {
  pthread_detach(helper->thread);
  leave(helper, &helper->is_detached, &helper->has_ended);
}
