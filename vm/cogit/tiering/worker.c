#include "vm/cogit/tiering/worker.h"

#include "platform/clock.h"
#include "vm/runtime/scheduling/events.h"

enum {
  // The builder recurses once for each inlined send.
  STACK_BYTES = 2 << 20,
  // Running Smalltalk answers within a few microseconds, which is less than it would take it to
  // wake a thread. But a spin that shares its core only delays the answer, so failed spins use up a
  // credit, which waits without one slowly earn back.
  SPIN_NANOSECONDS = 40 * 1000,
  ATTENDED_SPIN_NANOSECONDS = 400 * 1000,
  MOST_CREDIT = 256,
  FAILED_SPIN_COST = 64,
};

static void tell_other_thread(Worker *w) {
  if (atomic_load(&w->sleepers) == 0) return;
  pthread_mutex_lock(&w->lock);
  pthread_mutex_unlock(&w->lock);
  pthread_cond_broadcast(&w->changed);
}

static bool compiler_can_go_on(const Worker *w) {
  return atomic_load(&w->must_quit) ||
         (atomic_load(&w->given) != atomic_load(&w->finished) && !atomic_load(&w->is_asking));
}

static void sleep_until(Worker *w, bool can_go_on) {
  if (compiler_can_go_on(w) == can_go_on) return;
  pthread_mutex_lock(&w->lock);
  w->sleepers++;
  while (compiler_can_go_on(w) != can_go_on) pthread_cond_wait(&w->changed, &w->lock);
  w->sleepers--;
  pthread_mutex_unlock(&w->lock);
}

static void spin(Worker *w) {
  if (w->spin_credit < FAILED_SPIN_COST) {
    w->spin_credit++;
    return;
  }
  const int64_t start = platform_high_resolution_nanoseconds();
  while (!compiler_can_go_on(w)) {
    const bool is_attended = atomic_load_explicit(&w->is_attended, memory_order_relaxed);
    if (platform_high_resolution_nanoseconds() - start <
        (is_attended ? ATTENDED_SPIN_NANOSECONDS : SPIN_NANOSECONDS))
      continue;
    w->spin_credit -= FAILED_SPIN_COST;
    return;
  }
  w->spin_credit = w->spin_credit + FAILED_SPIN_COST / 4 < MOST_CREDIT
                       ? w->spin_credit + FAILED_SPIN_COST / 4
                       : MOST_CREDIT;
}

static void call_for_vm(Worker *w, bool expects_answer) {
  events_request(w->vm, EVENT_OPTIMIZER);
  tell_other_thread(w);
  if (expects_answer && !compiler_can_go_on(w)) spin(w);
  sleep_until(w, true);
}

void worker_ask(void *worker, Question question) {
  Worker *w = worker;
  w->question = question;
  atomic_store(&w->is_asking, true);
  call_for_vm(w, true);
}

static void work(void *worker) {
  Worker *w = worker;
  sleep_until(w, true);
  while (!atomic_load(&w->must_quit)) {
    compilation_run(w->ring[atomic_load(&w->finished) % WORKER_CAPACITY], &w->workspace);
    atomic_fetch_add(&w->finished, 1);
    if (worker_is_running_out(w)) call_for_vm(w, atomic_load(&w->expects_more));
  }
}

bool worker_start(Worker *worker) {
  if (worker->thread != NULL) return true;
  worker->must_quit = false;
  worker->spin_credit = MOST_CREDIT;
  pthread_mutex_init(&worker->lock, NULL);
  pthread_cond_init(&worker->changed, NULL);
  worker->thread = platform_helper_start(STACK_BYTES, work, worker);
  return worker->thread != NULL;
}

void worker_stop(Worker *worker) {
  if (worker->thread == NULL) return;
  atomic_store(&worker->must_quit, true);
  tell_other_thread(worker);
  platform_helper_join(worker->thread);
  pthread_cond_destroy(&worker->changed);
  pthread_mutex_destroy(&worker->lock);
  worker->thread = NULL;
}

// The one that was taken last is preferred, so that a ring that is seldom full uses little memory.
Compilation *worker_spare(Worker *worker) {
  Compilation **next = &worker->ring[worker->added % WORKER_CAPACITY];
  Compilation **latest = &worker->ring[(worker->taken - 1) % WORKER_CAPACITY];
  if (*latest != NULL) {
    Compilation *other = *next;
    *next = *latest;
    *latest = other;
  }
  if (*next == NULL) *next = compilation_create(worker->vm);
  return *next;
}

static void wake_compiler(Worker *worker) {
  if (atomic_load(&worker->sleepers) != 0) platform_helper_keep_apart(worker->thread);
  tell_other_thread(worker);
}

void worker_give(Worker *worker) {
  if (atomic_load(&worker->given) == worker->added) return;
  atomic_store(&worker->given, worker->added);
  wake_compiler(worker);
}

void worker_resume(Worker *worker) {
  atomic_store(&worker->is_asking, false);
  wake_compiler(worker);
}

void worker_await(Worker *worker) {
  if (compiler_can_go_on(worker)) platform_helper_let_near(worker->thread);
  sleep_until(worker, false);
}

void worker_cancel_all(Worker *worker) {
  for (uint32_t i = 0; i < worker_count(worker); i++) compilation_cancel(worker_at(worker, i));
  worker_give(worker);
  for (worker_await(worker); worker_asker(worker) != NULL; worker_await(worker))
    worker_resume(worker);
}
