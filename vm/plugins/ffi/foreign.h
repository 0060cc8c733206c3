// Foreign calls: what the launcher needs.
#ifndef VM_PLUGINS_FFI_FOREIGN_H_
#define VM_PLUGINS_FFI_FOREIGN_H_

#include "vm/runtime/vm.h"

// Images look for a library in a fixed list of folders and in LD_LIBRARY_PATH. This appends the
// system's folders that the list lacks to that variable, and that of the libraries packaged with
// the VM. Call it before starting any thread.
void foreign_publish_library_folders(void);

// Runs `run(vm)` on a new thread, and makes this one the worker that the image finds as
// `mainThreadWorker`. Returns only if the thread cannot be started, with errno set.
void foreign_run_beside_main_thread(Vm *vm, size_t stack_size, void *(*run)(void *vm));

#endif  // VM_PLUGINS_FFI_FOREIGN_H_
