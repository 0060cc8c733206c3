// A qemu-user plugin that counts the instructions of the guest's first thread, generated code
// included, and prints the count on standard error at exit.
//
// Debian ships no qemu-plugin.h, so the few entry points used are declared here.
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

#ifndef PLUGIN_API
#define PLUGIN_API 1
#endif

size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *),
                                          int flags, void *argument);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *),
                                    void *argument);

int qemu_plugin_version = PLUGIN_API;

static uint64_t count;

static void on_execution(unsigned thread, void *instructions) {
  if (thread == 0) count += (uintptr_t)instructions;
}

static void on_translation(uint64_t id, void *block) {
  (void)id;
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, 0,
                                       (void *)qemu_plugin_tb_n_insns(block));
}

static void on_guest_exit(uint64_t id, void *unused) {
  (void)id, (void)unused;
  fprintf(stderr, "instructions executed: %" PRIu64 "\n", count);
}

int qemu_plugin_install(uint64_t id, const void *details, int argc, char **argv) {
  (void)details, (void)argc, (void)argv;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_atexit_cb(id, on_guest_exit, NULL);
  return 0;
}
