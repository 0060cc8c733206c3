// A qemu-user plugin that counts the instructions of the guest's first thread, generated code
// included, and prints the count on standard error at exit.
//
// With the arguments `from=N,every=N,length=N,samples=FILE` it also writes down what ran: from
// that count on, `length` instructions in every `every`. Each line of the file is an instruction's
// address and its word, so this is for CPUs whose instructions are all words.
//
// Debian ships no qemu-plugin.h, so the few entry points used are declared here.
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef PLUGIN_API
#define PLUGIN_API 1
#endif

size_t qemu_plugin_tb_n_insns(const void *block);
uint64_t qemu_plugin_tb_vaddr(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
void *qemu_plugin_insn_haddr(const void *instruction);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *),
                                          int flags, void *argument);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *),
                                    void *argument);

int qemu_plugin_version = PLUGIN_API;

typedef struct {
  uint64_t address;
  size_t length;
  const uint32_t *words;
} Block;

static uint64_t count, from, every, length;
static FILE *samples;

static void count_block(unsigned thread, void *instructions) {
  if (thread == 0) count += (uintptr_t)instructions;
}

static void sample_block(unsigned thread, void *argument) {
  const Block *block = argument;
  if (thread != 0) return;
  for (size_t i = 0; count + block->length > from && i < block->length; i++) {
    if (count + i >= from && (count + i - from) % every < length)
      fprintf(samples, "%" PRIx64 " %08" PRIx32 "\n", block->address + 4 * i, block->words[i]);
  }
  count += block->length;
}

static void on_translation(uint64_t id, void *translated) {
  (void)id;
  size_t instructions = qemu_plugin_tb_n_insns(translated);
  if (samples == NULL) {
    qemu_plugin_register_vcpu_tb_exec_cb(translated, count_block, 0, (void *)instructions);
    return;
  }
  Block *block = malloc(sizeof *block);
  if (block == NULL) abort();
  *block = (Block){qemu_plugin_tb_vaddr(translated), instructions,
                   qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(translated, 0))};
  qemu_plugin_register_vcpu_tb_exec_cb(translated, sample_block, 0, block);
}

static void on_guest_exit(uint64_t id, void *unused) {
  (void)id, (void)unused;
  if (samples != NULL) fflush(samples);
  fprintf(stderr, "instructions executed: %" PRIu64 "\n", count);
}

int qemu_plugin_install(uint64_t id, const void *details, int argc, char **argv) {
  (void)details;
  for (int i = 0; i < argc; i++) {
    sscanf(argv[i], "from=%" SCNu64, &from);
    sscanf(argv[i], "every=%" SCNu64, &every);
    sscanf(argv[i], "length=%" SCNu64, &length);
    if (strncmp(argv[i], "samples=", 8) == 0) samples = fopen(argv[i] + 8, "w");
  }
  if (argc != 0 && (samples == NULL || every == 0)) return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_atexit_cb(id, on_guest_exit, NULL);
  return 0;
}
