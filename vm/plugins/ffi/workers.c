#include "vm/plugins/ffi/workers.h"

#include <signal.h>
#include <stdlib.h>

#include "platform/signals.h"
#include "vm/plugins/ffi/call.h"
#include "vm/plugins/ffi/foreign.h"
#include "vm/runtime/scheduling/events.h"

enum { WORKER_STACK_SIZE = 8 << 20 };

// The VM's thread makes a task and, once it is done, frees it.
typedef struct Task {
  Call call;
  struct Task *next;
  uint32_t semaphore;
  bool done;
  bool has_parked_process;
  _Alignas(16) uint8_t storage[];
} Task;

typedef struct Worker {
  Vm *vm;
  pthread_cond_t wake;
  Task *first, *last;
  bool released;
} Worker;

pthread_mutex_t foreign_lock = PTHREAD_MUTEX_INITIALIZER;
static Worker *main_worker;
static _Thread_local Worker *current_worker;

// ---- On a worker's thread ----

// With the lock held: makes one call, or sleeps until there may be one.
static void serve_one(Worker *worker) {
  Task *task = worker->first;
  if (task == NULL) {
    pthread_cond_wait(&worker->wake, &foreign_lock);
    return;
  }
  worker->first = task->next;
  pthread_mutex_unlock(&foreign_lock);
  call_perform(&task->call);
  pthread_mutex_lock(&foreign_lock);
  task->done = true;
  uint32_t semaphore = task->semaphore;
  bool has_parked_process = task->has_parked_process;
  pthread_mutex_unlock(&foreign_lock);
  if (has_parked_process) primitive_wake_parked(worker->vm);
  events_signal_external(worker->vm, semaphore);
  pthread_mutex_lock(&foreign_lock);
}

// A child process inherits the signal mask of the thread that starts it, and must be stoppable.
static void unblock_signals(void) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void *serve(void *argument) {
  Worker *worker = current_worker = argument;
  unblock_signals();
  pthread_mutex_lock(&foreign_lock);
  while (!worker->released || worker->first != NULL) serve_one(worker);
  pthread_mutex_unlock(&foreign_lock);
  pthread_cond_destroy(&worker->wake);
  free(worker);
  return NULL;
}

void completion_await(Completion *completion) {
  if (current_worker != NULL) {
    completion->wake = &current_worker->wake;
    while (!completion->done) serve_one(current_worker);
    return;
  }
  pthread_cond_t wake;
  pthread_cond_init(&wake, NULL);
  completion->wake = &wake;
  while (!completion->done) pthread_cond_wait(&wake, &foreign_lock);
  completion->wake = NULL;
  pthread_cond_destroy(&wake);
}

void completion_signal(Completion *completion) {
  completion->done = true;
  pthread_cond_signal(completion->wake);
}

// ---- On the VM's thread ----

static Worker *new_worker(Vm *vm) {
  Worker *worker = calloc(1, sizeof *worker);
  if (worker == NULL || !registry_add(worker, RESOURCE_WORKER)) {
    free(worker);
    return NULL;
  }
  worker->vm = vm;
  pthread_cond_init(&worker->wake, NULL);
  return worker;
}

void *worker_main_variable(void) { return &main_worker; }

static void *(*run_vm)(void *vm);

static void *start_vm_thread(void *vm) {
  unblock_signals();
  return run_vm(vm);
}

void foreign_run_beside_main_thread(Vm *vm, size_t stack_size, void *(*run)(void *vm)) {
  pthread_t thread;
  run_vm = run;
  main_worker = new_worker(vm);
  if (main_worker != NULL && platform_thread_start(&thread, stack_size, start_vm_thread, vm))
    serve(main_worker);
}

PRIMITIVE(create_worker) {
  Oop handle = foreign_handle(vm, args[0]);
  if (!foreign_prepare_address(vm, handle)) return primitive_fail(ERROR_BAD_RECEIVER);
  Worker *worker = new_worker(vm);
  if (worker == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  pthread_t thread;
  if (!platform_thread_start(&thread, WORKER_STACK_SIZE, serve, worker)) {
    registry_remove(worker);
    free(worker);
    return primitive_fail(ERROR_LIMIT_EXCEEDED);
  }
  pthread_detach(thread);
  foreign_set_address(handle, worker);
  return args[0];
}

// The thread ends once it has made the calls that it was given.
PRIMITIVE(release_worker) {
  Oop handle = foreign_handle(vm, args[0]);
  Worker *worker = registry_at_address(vm, handle, RESOURCE_WORKER);
  if (worker == NULL || worker == main_worker || !foreign_prepare_address(vm, handle))
    return primitive_fail(ERROR_BAD_RECEIVER);
  registry_remove(worker);
  foreign_set_address(handle, NULL);
  pthread_mutex_lock(&foreign_lock);
  worker->released = true;
  pthread_cond_signal(&worker->wake);
  pthread_mutex_unlock(&foreign_lock);
  return args[0];
}

static void submit(Worker *worker, Task *task) {
  pthread_mutex_lock(&foreign_lock);
  *(worker->first == NULL ? &worker->first : &worker->last->next) = task;
  worker->last = task;
  pthread_mutex_unlock(&foreign_lock);
  pthread_cond_signal(&worker->wake);
}

// (function, arguments, semaphore index) answers the task.
PRIMITIVE(worker_callout) {
  Worker *worker = registry_at_handle(vm, args[0], RESOURCE_WORKER);
  Call call;
  int64_t semaphore;
  if (worker == NULL || !call_begin(vm, &call, args[1], args[2]) ||
      !support_to_range(args[3], 0, UINT32_MAX, &semaphore))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  Task *task = malloc(sizeof *task + call_storage_size(&call));
  if (task == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  call.storage = task->storage;
  *task = (Task){.call = call, .semaphore = (uint32_t)semaphore};
  Oop address = support_new_address(vm, task);
  if (address == 0 || !call_take_arguments(vm, &call, args[2]) ||
      !registry_add(task, RESOURCE_TASK)) {
    free(task);
    return primitive_fail(address == 0 ? ERROR_NO_OBJECT_MEMORY : ERROR_BAD_ARGUMENT);
  }
  call.signature->references++;
  submit(worker, task);
  return address;
}

// The image pools its semaphores, so the call of a terminated process can wake another too early.
PRIMITIVE(extract_result) {
  Task *task = registry_at_address(vm, args[1], RESOURCE_TASK);
  if (task == NULL) return primitive_fail(ERROR_BAD_ARGUMENT);
  pthread_mutex_lock(&foreign_lock);
  bool done = task->done;
  task->has_parked_process = !done;
  pthread_mutex_unlock(&foreign_lock);
  if (!done) return primitive_park();
  Oop result = call_result(vm, &task->call, args[0]);
  signature_release(task->call.signature);
  registry_remove(task);
  free(task);
  return result;
}

NAMED_PRIMITIVES("", {"primitiveCreateWorker", create_worker, 0, 0},
                 {"primitiveReleaseWorker", release_worker, 0, 0},
                 {"primitiveWorkerCallout", worker_callout, 3, 3},
                 {"primitiveWorkerExtractReturnValue", extract_result, 1, 1})
