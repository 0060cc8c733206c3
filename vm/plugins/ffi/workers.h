// Threads that make foreign calls while Smalltalk runs on.
#ifndef VM_PLUGINS_FFI_WORKERS_H_
#define VM_PLUGINS_FFI_WORKERS_H_

#include <pthread.h>
#include <stdbool.h>

// Guards all that the plugin's threads share.
extern pthread_mutex_t foreign_lock;

// Something that a thread other than the VM's waits for.
typedef struct Completion {
  bool done;
  pthread_cond_t *wake;
} Completion;

// Call both with the lock held. A worker goes on making the calls it is given while it waits.
void completion_await(Completion *completion);
void completion_signal(Completion *completion);

// Where the image finds the main thread's worker; it holds NULL unless the VM runs on another.
void *worker_main_variable(void);

#endif  // VM_PLUGINS_FFI_WORKERS_H_
