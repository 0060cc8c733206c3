#include "vm/runtime/scheduling/foreign_call.h"

#include <errno.h>
#include <time.h>

static bool is_sampled(const Vm *vm) {
  return atomic_load_explicit(&vm->is_sampled, memory_order_relaxed);
}

static bool change_foreign_to(Vm *vm, Activity activity) {
  uint32_t expected = ACTIVITY_FOREIGN;
  return atomic_compare_exchange_strong(&vm->activity, &expected, activity);
}

void foreign_call_begin(Vm *vm, const void *function) {
  vm->foreign_function = function;
  atomic_store_explicit(&vm->activity, ACTIVITY_FOREIGN, memory_order_release);
  if (is_sampled(vm)) vm->observer->entering_foreign_code(vm);
}

void foreign_call_end(Vm *vm) {
  bool is_ours = change_foreign_to(vm, ACTIVITY_RUNNING);
  if (is_ours && !is_sampled(vm)) return;
  const int saved = errno;  // The image may be about to ask for it.
  for (; !is_ours; is_ours = change_foreign_to(vm, ACTIVITY_RUNNING))
    nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
  if (is_sampled(vm)) vm->observer->left_foreign_code(vm);
  errno = saved;
}

bool foreign_call_borrow_vm(Vm *vm) { return change_foreign_to(vm, ACTIVITY_LENT); }

void foreign_call_return_vm(Vm *vm) { atomic_store(&vm->activity, ACTIVITY_FOREIGN); }
