// Signals, crashes, and threads that take no signals.
//
// Handlers run on a stack of their own, since the interrupted one may be a Smalltalk stack.
#ifndef PLATFORM_SIGNALS_H
#define PLATFORM_SIGNALS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The handler may only do what is safe in one; errno is kept for it and system calls restart.
void platform_signal_handle(int signal_number, void (*handler)(int signal_number));

// Puts a handler in front of whatever the signal does now, and takes it away again. False for a
// signal that cannot be caught or that reports a fault, and for one that is, or is not, diverted.
bool platform_signal_divert(int signal_number, void (*handler)(int signal_number));
bool platform_signal_end_diversion(int signal_number);

// Whether the parent asked for the signal to be ignored, as shells do for background jobs.
bool platform_signal_is_ignored(int signal_number);

// Gives the calling thread its signal stack. Every thread that runs Smalltalk needs one.
void platform_signal_prepare_thread(void);

// Those of an interrupted thread; zero on a CPU whose registers we cannot read.
typedef struct {
  uintptr_t pc, sp, fp;
  uintptr_t link;         // 0 on a CPU whose calls put it at the top of the stack.
  uintptr_t general[32];  // By the numbers that instructions use.
} PlatformRegisters;

// Has the thread call `handler` wherever it is, each time that it is sent platform_interrupt.
void platform_interrupt_handle(void (*handler)(const PlatformRegisters *registers));
void platform_interrupt(pthread_t thread);
// For the calling thread. Like any signal, an interrupt cuts some system calls short.
void platform_interrupt_hold(bool is_held);

typedef struct {
  int signal_number;
  uintptr_t fault_address;
  PlatformRegisters registers;
} PlatformCrash;

// Has a fault or an abort call `report` on the crashing thread; the process then dies of it.
void platform_crash_handle(void (*report)(const PlatformCrash *crash));

// In a crash report: runs one part, and answers false if that crashed in turn.
bool platform_crash_try(void (*part)(void *argument), void *argument);

// Writes the calling thread's C stack.
void platform_write_c_stack(int descriptor);

// Starts a helper thread on which only faults are delivered. A stack size of 0 means the default.
bool platform_thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *argument),
                           void *argument);

#endif
