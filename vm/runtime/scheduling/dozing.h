// Dozing: an idle server slows down the polling loops that were saved with its image.
//
// Pharo's desktop loop runs 60 times a second even when headless, and that is all that an idle
// server costs. A delay may end late, so the VM lets a short one last 100 ms when all of these
// hold: it has no window, it waits for a descriptor, the image has done no I/O for a second, and
// the delay was asked for by a process that came with the image. No clock is changed, and the VM
// never sleeps past the end of another delay.
#ifndef VM_RUNTIME_SCHEDULING_DOZING_H_
#define VM_RUNTIME_SCHEDULING_DOZING_H_

#include <stdint.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// Notes the processes of the image that has just been loaded.
void dozing_start(Vm *vm);
void dozing_visit_weakly(Vm *vm, HeapVisitor *visitor);

// For each use of an open file, a socket, a window or a foreign function.
static inline void dozing_note_io(Vm *vm) { vm->dozing.has_done_io = true; }

// The timer's deadline changes from `previous`; either is 0 for none.
void dozing_note_deadline(Vm *vm, uint64_t previous, uint64_t deadline);

// When an idle VM is to wake for the timer: at `deadline`, or later. Times are the timer's.
uint64_t dozing_wake_time(Vm *vm, uint64_t deadline);

#endif  // VM_RUNTIME_SCHEDULING_DOZING_H_
