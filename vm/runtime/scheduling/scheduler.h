// Processes and semaphores. The image's own lists are the only state that matters.
//
// A function that may switch takes the value that vm->frame is to get, and answers the value for
// whichever frame is vm->frame afterwards.
#ifndef VM_RUNTIME_SCHEDULING_SCHEDULER_H_
#define VM_RUNTIME_SCHEDULING_SCHEDULER_H_

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

enum { IDLE_PRIORITY = 10 };

// 0 if the image has no well-formed scheduler.
Oop scheduler_object(const Vm *vm);
Oop scheduler_active_process(Vm *vm);

// These check shapes, so that nothing below can run off an object.
bool scheduler_is_process(Vm *vm, Oop oop);
// False if it is a part of the scheduler, and the replacement lacks the slots for that.
bool scheduler_survives_replacing(Vm *vm, Oop object, Oop replacement);
bool scheduler_is_list(Oop oop);
bool scheduler_is_semaphore(Oop oop);
bool scheduler_is_run_queue(Vm *vm, Oop oop);

void scheduler_append(Vm *vm, Oop list, Oop process);
// 0 if the list is empty.
Oop scheduler_remove_first(Vm *vm, Oop list);
bool scheduler_remove(Vm *vm, Oop list, Oop process);
// Of any value: the process that its signal would resume, or 0.
Oop scheduler_first_waiter(const Vm *vm, Oop semaphore);
// Gives a waiting process a higher priority than another, if it has none and there is one.
void scheduler_raise_above(Vm *vm, Oop process, Oop other);

bool scheduler_has_runnable(Vm *vm);
// At the end of a piece of work: whether others of the active process's priority await their turn.
// To the image, giving way is a preemption, so it is not done where those do not yield.
bool scheduler_should_give_way(Vm *vm);

Oop scheduler_resume(Vm *vm, Oop process, Oop value);
Oop scheduler_signal(Vm *vm, Oop semaphore, Oop value);
Oop scheduler_yield(Vm *vm, Oop value);
// The active process stops, on `list` unless that is 0, and the best runnable one goes on.
Oop scheduler_wait(Vm *vm, Oop list, Oop value);

// The two halves of a switch. The first takes the active process off the CPU, and answers it.
Oop scheduler_deactivate(Vm *vm, Oop value);
// Makes `process` the active one, and answers its context for stack_resume.
Oop scheduler_activate(Vm *vm, Oop process);
// Puts a process that is not running at the front or back of its run queue.
void scheduler_make_runnable(Vm *vm, Oop process, bool at_front);

// Waiting for primitive_wake_parked.
Oop scheduler_park(Vm *vm);
Oop scheduler_wake_parked(Vm *vm, Oop value);

#endif  // VM_RUNTIME_SCHEDULING_SCHEDULER_H_
