// C calling Smalltalk. An invocation is queued for the image, and its thread waits for the answer:
// the VM's thread by running the other processes on top of its C stack, a worker by making other
// calls, any other thread asleep. So a callback may come on any thread, whatever its runner.
#include <stdlib.h>

#include "vm/plugins/ffi/call.h"
#include "vm/plugins/ffi/workers.h"
#include "vm/runtime/scheduling/callback.h"
#include "vm/runtime/scheduling/events.h"

enum { CALLBACK_IDENTITY = 1, CALLBACK_PARAMETERS, CALLBACK_RESULT };

typedef struct Callback {
  Vm *vm;
  Signature *signature;
  ffi_closure *closure;
  uint32_t running;  // under the lock
  struct Callback *next_retired;
} Callback;

// It lives on the calling thread's stack. The image reads the first three fields directly.
typedef struct Invocation {
  Callback *callback;
  void *result;
  void **arguments;
  struct Invocation *next_pending;
  struct Invocation *outer;
  bool is_on_vm_thread;
  Completion completion;
} Invocation;

static _Thread_local bool is_vm_thread;
static Invocation *innermost_on_vm_thread;
static Callback *retired;  // unregistered while running
// Under the lock.
static Invocation *first_pending, *last_pending;
static uint32_t queue_semaphore;

static void on_call(ffi_cif *cif, void *result, void **arguments, void *data) {
  Callback *callback = data;
  Invocation invocation = {callback, result, arguments, .is_on_vm_thread = is_vm_thread};
  // A callback that fails answers zero. libffi provides a whole word, but for structures.
  if (cif->rtype->type != FFI_TYPE_VOID)
    memset(result, 0, cif->rtype->type == FFI_TYPE_STRUCT ? cif->rtype->size : sizeof(ffi_arg));

  pthread_mutex_lock(&foreign_lock);
  callback->running++;
  *(first_pending == NULL ? &first_pending : &last_pending->next_pending) = &invocation;
  last_pending = &invocation;
  events_signal_external(callback->vm, queue_semaphore);
  if (is_vm_thread) {
    pthread_mutex_unlock(&foreign_lock);
    invocation.outer = innermost_on_vm_thread;
    innermost_on_vm_thread = &invocation;
    callback_enter(callback->vm);
    innermost_on_vm_thread = invocation.outer;
    pthread_mutex_lock(&foreign_lock);
  } else {
    completion_await(&invocation.completion);
  }
  call_widen(cif->rtype, result);
  callback->running--;
  pthread_mutex_unlock(&foreign_lock);
}

static void free_callback(Callback *callback) {
  if (callback->closure != NULL) ffi_closure_free(callback->closure);
  if (callback->signature != NULL) signature_release(callback->signature);
  free(callback);
}

static void free_idle_retired(void) {
  pthread_mutex_lock(&foreign_lock);
  for (Callback **link = &retired; *link != NULL;) {
    Callback *callback = *link;
    if (callback->running == 0) {
      *link = callback->next_retired;
      free_callback(callback);
    } else {
      link = &callback->next_retired;
    }
  }
  pthread_mutex_unlock(&foreign_lock);
}

PRIMITIVE(initialize_queue) {
  int64_t semaphore;
  if (!support_to_range(args[1], 0, UINT32_MAX, &semaphore))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  pthread_mutex_lock(&foreign_lock);
  queue_semaphore = (uint32_t)semaphore;
  pthread_mutex_unlock(&foreign_lock);
  return args[0];
}

// The receiver's handle gets the function's address. An argument is a name for debugging, unused.
PRIMITIVE(register_callback) {
  Oop handle = foreign_handle(vm, args[0]);
  Oop identity = foreign_slot(vm, args[0], CALLBACK_IDENTITY);
  if (!foreign_prepare_address(vm, handle) || !foreign_prepare_address(vm, identity))
    return primitive_fail(ERROR_BAD_RECEIVER);
  Callback *callback = calloc(1, sizeof *callback);
  if (callback == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  ffi_type *result =
      registry_at_handle(vm, foreign_slot(vm, args[0], CALLBACK_RESULT), RESOURCE_TYPE);
  Oop parameters = foreign_slot(vm, args[0], CALLBACK_PARAMETERS);
  void *code = NULL;
  callback->vm = vm;
  callback->signature =
      signature_new(vm, (SignatureSpec){parameters, true, result, FFI_DEFAULT_ABI, -1});
  if (callback->signature != NULL)
    callback->closure = ffi_closure_alloc(sizeof(ffi_closure), &code);
  if (callback->closure == NULL ||
      ffi_prep_closure_loc(callback->closure, &callback->signature->cif, on_call, callback, code) !=
          FFI_OK ||
      !registry_add(callback, RESOURCE_CALLBACK)) {
    free_callback(callback);
    return primitive_fail(ERROR_GENERIC);
  }
  is_vm_thread = true;
  foreign_set_address(handle, code);
  foreign_set_address(identity, callback);
  return args[0];
}

PRIMITIVE(unregister_callback) {
  void *address;
  if (support_to_address(vm, args[1], &address) && address == NULL) return args[0];
  Callback *callback = registry_at_address(vm, args[1], RESOURCE_CALLBACK);
  if (callback == NULL) return primitive_fail(ERROR_BAD_ARGUMENT);
  registry_remove(callback);
  callback->next_retired = retired;
  retired = callback;
  free_idle_retired();
  return args[0];
}

PRIMITIVE(next_invocation) {
  pthread_mutex_lock(&foreign_lock);
  Invocation *invocation = first_pending;
  Oop address = invocation == NULL ? vm_nil(vm) : support_new_address(vm, invocation);
  if (invocation != NULL && address != 0) {
    if (registry_add(invocation, RESOURCE_INVOCATION)) {
      first_pending = invocation->next_pending;
    } else {
      address = 0;
    }
  }
  pthread_mutex_unlock(&foreign_lock);
  return support_or_no_memory(address);
}

// Answers false if the invocation lies under another on the VM's C stack; the image tries again.
PRIMITIVE(return_from_callback) {
  Invocation *invocation = registry_at_handle(vm, args[0], RESOURCE_INVOCATION);
  if (invocation == NULL) return primitive_fail(ERROR_GENERIC);
  if (invocation->is_on_vm_thread && invocation != innermost_on_vm_thread)
    return vm_boolean(vm, false);
  registry_remove(invocation);
  if (invocation->is_on_vm_thread) return callback_leave(vm, vm_boolean(vm, true));
  pthread_mutex_lock(&foreign_lock);
  completion_signal(&invocation->completion);
  pthread_mutex_unlock(&foreign_lock);
  return vm_boolean(vm, true);
}

NAMED_PRIMITIVES("", {"primitiveInitilizeCallbacks", initialize_queue, 1, 1},
                 {"primitiveRegisterCallback", register_callback, 0, 1},
                 {"primitiveUnregisterCallback", unregister_callback, 1, 1},
                 {"primitiveReadNextCallback", next_invocation, 0, 0},
                 {"primitiveCallbackReturn", return_from_callback, 0, 0})
