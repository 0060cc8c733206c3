#include "vm/cogit/tiering/worker.h"

#include <signal.h>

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

static void hand_over(Worker *w, Turn turn) {
  atomic_store(&w->turn, turn);
  if (atomic_load(&w->sleepers) == 0) return;
  pthread_mutex_lock(&w->lock);
  pthread_mutex_unlock(&w->lock);
  pthread_cond_broadcast(&w->changed);
}

static bool is_for_compiler(Turn turn) { return turn >= TURN_COMPILER; }

static Turn sleep_until(Worker *w, bool for_compiler) {
  Turn turn = atomic_load(&w->turn);
  if (is_for_compiler(turn) == for_compiler) return turn;
  pthread_mutex_lock(&w->lock);
  w->sleepers++;
  while (is_for_compiler(turn = atomic_load(&w->turn)) != for_compiler)
    pthread_cond_wait(&w->changed, &w->lock);
  w->sleepers--;
  pthread_mutex_unlock(&w->lock);
  return turn;
}

static void spin(Worker *w) {
  if (w->spin_credit < FAILED_SPIN_COST) {
    w->spin_credit++;
    return;
  }
  const int64_t start = platform_high_resolution_nanoseconds();
  while (!is_for_compiler(atomic_load(&w->turn))) {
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

static Turn give_turn(Worker *w, Turn turn) {
  hand_over(w, turn);
  events_request(w->compilation->vm, EVENT_OPTIMIZER);
  if (turn == TURN_QUESTION || atomic_load(&w->expects_more)) spin(w);
  return sleep_until(w, true);
}

void worker_ask(void *worker, Question question) {
  ((Worker *)worker)->question = question;
  give_turn(worker, TURN_QUESTION);
}

static void *work(void *worker) {
  Worker *w = worker;
  for (Turn turn = sleep_until(w, true); turn != TURN_QUIT; turn = give_turn(w, TURN_IDLE))
    compilation_run(w->compilation);
  return NULL;
}

bool worker_start(Worker *worker) {
  if (worker->is_started) return true;
  worker->turn = TURN_IDLE;
  worker->spin_credit = MOST_CREDIT;
  pthread_mutex_init(&worker->lock, NULL);
  pthread_cond_init(&worker->changed, NULL);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // It takes no signal but those of its own faults.
  sigset_t blocked, saved;
  sigfillset(&blocked);
  const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &saved);
  worker->is_started = pthread_create(&worker->thread, &attributes, work, worker) == 0;
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  pthread_attr_destroy(&attributes);
  return worker->is_started;
}

void worker_stop(Worker *worker) {
  if (!worker->is_started) return;
  hand_over(worker, TURN_QUIT);
  pthread_join(worker->thread, NULL);
  pthread_cond_destroy(&worker->changed);
  pthread_mutex_destroy(&worker->lock);
  worker->is_started = false;
}

void worker_resume(Worker *worker) { hand_over(worker, TURN_COMPILER); }

Turn worker_await(Worker *worker) { return sleep_until(worker, false); }
