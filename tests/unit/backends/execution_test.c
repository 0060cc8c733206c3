// Runs every abstract instruction on this build's back end, with the whole machine state compared.
#include <signal.h>
#include <stdlib.h>

#include "tests/unit/backends/model.h"
#include "tests/unit/unit.h"
#include "vm/cogit/zone/code_zone.h"

enum { CASES_PER_OPCODE = 500 };

static CodeZone *zone;
static Lir *lir;
// Generated code loads every register from here, calls `subject`, and stores them back.
static struct {
  ModelState state;
  const uint8_t *subject;
  uint64_t words[4];
} * shared;
static void (*harness)(void);

static uint8_t *install(void) {
  uint8_t *code = code_zone_install(zone, lir, NULL);
  assert_non_null(code);
  return code;
}

static void access_registers(void (*access)(Lir *, LirType, LirReg, LirOperand)) {
  for (LirReg reg = 0; reg < LIR_R(lir_machine.general_count); reg++)
    access(lir, LIR_I64, reg, lir_absolute(&shared->state.registers[reg]));
  for (LirReg reg = LIR_F(0); reg < LIR_F(lir_machine.float_count); reg++)
    access(lir, LIR_F64, reg, lir_absolute(&shared->state.registers[reg]));
}

static int set_up(void **state) {
  (void)state;
  const char *refusal;
  zone = code_zone_create(8 << 20, 1 << 20, &refusal);
  if (zone == NULL) fail_msg("%s", refusal);
  lir = code_zone_new_lir(zone);
  lir_set_checking(lir, true);
  lir_set_listing(lir, true);
  shared = code_zone_allocate_data(zone, sizeof *shared);
  lir_enter_from_c(lir);
  access_registers(lir_load);
  lir_call(lir, lir_absolute(&shared->subject));
  access_registers(lir_store);
  lir_leave_to_c(lir);
  harness = (void (*)(void))install();
  return 0;
}

static int set_up_with_extensions(void **state) {
  set_up(state);
  lir_set_extensions(lir, lir_machine_extensions());
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  lir_destroy(lir);
  code_zone_destroy(zone);
  return 0;
}

// ---- Against the model

static bool is_nan(uint64_t bits) { return bits << 1 > UINT64_C(0x7FF) << 53; }

static void compare_states(const ModelState *before, const ModelState *expected, bool any_nan) {
  const ModelState *actual = &shared->state;
  bool same = actual->branched == expected->branched &&
              memcmp(actual->memory, expected->memory, MODEL_MEMORY_SIZE) == 0;
  for (unsigned reg = 0; reg < LIR_REGISTER_LIMIT; reg++) {
    uint64_t got = actual->registers[reg], wanted = expected->registers[reg];
    if (got == wanted || (any_nan && lir_is_float((LirReg)reg) && is_nan(got) && is_nan(wanted)))
      continue;
    fprintf(stderr, "register %u was %llx, is %llx, should be %llx\n", reg,
            (unsigned long long)before->registers[reg], (unsigned long long)got,
            (unsigned long long)wanted);
    same = false;
  }
  if (same) return;
  lir_print_listing(lir, stderr);
  fail_msg("the machine and the model differ");
}

static void run_subject(const Model *model, const ModelState *before) {
  uint8_t *memory = (uint8_t *)model->memory_address;
  lir_set_pool(lir, memory);
  shared->subject = install();
  shared->state = *before;
  memcpy(memory, before->memory, MODEL_MEMORY_SIZE);
  harness();
  memcpy(shared->state.memory, memory, MODEL_MEMORY_SIZE);
  code_zone_free(zone, shared->subject);
}

// The subject returns at once; at `branched` it leaves a note first.
static void finish_subject(LirLabel branched) {
  lir_return(lir);
  lir_bind(lir, branched);
  lir_store_immediate(lir, LIR_I64, 1, lir_absolute(&shared->state.branched));
  lir_return(lir);
}

static void check_opcode(Model *model, LirOpcode opcode) {
  lir_reset(lir);
  LirLabel branched = lir_new_label(lir);
  ModelState before, expected;
  LirInstruction in = model_generate(model, &before, opcode, branched);
  expected = before;
  assert_true(model_execute(model, &expected, &in));
  if (strchr(lir_opcodes[opcode].shape, 'l') != NULL && model_random(model, 4) == 0) {
    // A branch over a jump, which the assembler may turn round.
    in.label = lir_new_label(lir);
    lir_emit(lir, in);
    lir_jump(lir, branched);
    lir_bind(lir, in.label);
    expected.branched ^= 1;
  } else {
    lir_emit(lir, in);
  }
  finish_subject(branched);
  run_subject(model, &before);
  compare_states(&before, &expected,
                 (opcode >= LIR_FADD && opcode <= LIR_FSQRT) || opcode == LIR_FADD_PRODUCT);
}

// In the zone's data area, across a page boundary of ARM64's address arithmetic.
static Model model_with_pool(uint64_t seed) {
  uintptr_t block = (uintptr_t)code_zone_allocate_data(zone, 3 * 4096);
  return (Model){seed, (block + 2 * 4096) / 4096 * 4096 - 48, true};
}

TEST(instructions_agree_with_the_model) {
  uint8_t on_the_stack[MODEL_MEMORY_SIZE];
  Model near = model_with_pool(1), far = {2, (uintptr_t)on_the_stack, false};
  unsigned cases = getenv("FRESNEL_FULL") != NULL ? 40 * CASES_PER_OPCODE : CASES_PER_OPCODE;
  for (LirOpcode opcode = 0; opcode < LIR_OPCODE_COUNT; opcode++) {
    if (!model_covers(lir, opcode)) continue;
    bool simple = strpbrk(lir_opcodes[opcode].shape, "orjmx!") == NULL;
    for (unsigned i = 0; i < (simple ? cases / 5 : cases); i++)
      check_opcode(i % 2 != 0 ? &near : &far, opcode);
  }
}

// Neighbouring accesses, which a back end may merge.
TEST(consecutive_accesses_keep_their_order) {
  static const LirOpcode accesses[] = {LIR_LOAD, LIR_LOAD, LIR_STORE, LIR_STORE_IMMEDIATE};
  Model model = model_with_pool(3);
  for (unsigned done = 0; done < 2 * CASES_PER_OPCODE;) {
    ModelState before, unused;
    LirOpcode opcode = accesses[model_random(&model, 4)];
    LirInstruction first = model_generate(&model, &before, opcode, 0);
    LirInstruction second =
        model_generate(&model, &unused, model_random(&model, 4) != 0 ? opcode : LIR_STORE, 0);
    if (first.type < LIR_I64 || second.type < LIR_I64 || first.operand.kind != LIR_OPERAND_MEMORY)
      continue;
    first.immediate &= 1;
    second.immediate &= 1;
    second.operand = first.operand;
    second.operand.value = (int64_t)((uint64_t)first.operand.value +
                                     (model_random(&model, 2) != 0 ? 8 : UINT64_MAX - 7));
    // If the first load replaces the base, the second still finds memory.
    if (first.opcode == LIR_LOAD && first.d == first.operand.reg) {
      uint64_t base = before.registers[first.d] + 16;
      for (unsigned i = 0; i < MODEL_MEMORY_SIZE; i += 8)
        memcpy(before.memory + i, &base, sizeof base);
    }
    ModelState expected = before;
    if (!model_execute(&model, &expected, &first) || !model_execute(&model, &expected, &second))
      continue;
    lir_reset(lir);
    lir_emit(lir, first);
    lir_emit(lir, second);
    lir_return(lir);
    run_subject(&model, &before);
    compare_states(&before, &expected, false);
    done++;
  }
}

// Ties the second instruction to the first in a way that may let them merge.
static void relate(Model *model, const LirInstruction *first, LirInstruction *second) {
  if (first->operand.kind == LIR_OPERAND_MEMORY &&
      strchr(lir_opcodes[second->opcode].shape, 'r') == NULL) {
    second->operand = first->operand;
    second->operand.value =
        (int64_t)((uint64_t)first->operand.value + 16 * model_random(model, 2) - 8);
    return;
  }
  second->d = first->d;
  if (model_random(model, 4) != 0) second->a = first->d;
  if (second->operand.reg != LIR_NO_REG && model_random(model, 2) != 0)
    second->operand.reg = first->d;
  if (second->opcode == LIR_AND && model_random(model, 2) != 0)
    second->operand = lir_imm((int64_t)(UINT64_MAX >> model_random(model, 64)));
}

TEST(related_neighbours_keep_their_meaning) {
  static const uint8_t opcodes[] = {LIR_MOVE, LIR_ADD, LIR_SUB, LIR_AND,    LIR_XOR,
                                    LIR_SHL,  LIR_SHR, LIR_SAR, LIR_BRANCH, LIR_BRANCH32};
  Model model = model_with_pool(5);
  for (unsigned done = 0; done < 12 * CASES_PER_OPCODE;) {
    ModelState before, unused;
    lir_reset(lir);
    LirLabel branched = lir_new_label(lir);
    LirInstruction first =
        model_generate(&model, &before, opcodes[model_random(&model, sizeof opcodes - 2)], 0);
    LirInstruction second =
        model_generate(&model, &unused, opcodes[model_random(&model, sizeof opcodes)], branched);
    relate(&model, &first, &second);
    ModelState expected = before;
    if (!model_execute(&model, &expected, &first) || !model_execute(&model, &expected, &second))
      continue;
    lir_emit(lir, first);
    lir_emit(lir, second);
    finish_subject(branched);
    run_subject(&model, &before);
    compare_states(&before, &expected, false);
    done++;
  }
}

static void check_sequence(const Model *model, const ModelState *before,
                           const LirInstruction *sequence, size_t count) {
  ModelState expected = *before;
  lir_reset(lir);
  const LirLabel branched = lir_new_label(lir);
  for (size_t i = 0; i < count; i++) {
    LirInstruction in = sequence[i];
    in.label = branched;
    assert_true(model_execute(model, &expected, &in));
    lir_emit(lir, in);
  }
  finish_subject(branched);
  run_subject(model, before);
  compare_states(before, &expected, false);
}

// The flags of a subtraction that overflows tell of another number than its result.
TEST(a_branch_sees_the_difference_before_it) {
  static const int64_t values[] = {INT64_MIN, INT64_MIN + 1, INT64_MIN + 2, -1, 1, 2, INT64_MAX};
  const Model model = model_with_pool(6);
  const LirInstruction both[] = {
      {.opcode = LIR_SUB, .d = LIR_R(1), .a = LIR_R(1), .operand = lir_imm(2)},
      {.opcode = LIR_BRANCH, .condition = LIR_GE, .a = LIR_R(1), .operand = lir_imm(0)}};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++)
    check_sequence(&model, &(ModelState){.registers[LIR_R(1)] = (uint64_t)values[i]}, both, 2);
}

TEST(a_float_is_turned_as_it_is_loaded) {
  if (!lir_has_extension(lir, LIR_EXTENSION_BITS)) skip();
  Model model = model_with_pool(7);
  for (unsigned done = 0; done < CASES_PER_OPCODE;) {
    ModelState before;
    const LirInstruction load = model_generate(&model, &before, LIR_LOAD, 0);
    if (load.type != LIR_F64) continue;
    const LirInstruction both[] = {
        load, {.opcode = LIR_ROTATE_BITS, .d = load.d, .a = load.d, .immediate = done++ % 64}};
    check_sequence(&model, &before, both, 2);
  }
}

TEST(constants_outnumber_the_literals) {
  enum { COUNT = 100 };
  const Model model = model_with_pool(8);
  LirInstruction sequence[COUNT];
  for (int64_t i = 0; i < COUNT; i++) {
    const int64_t wide = (i + 1) << 40;
    if (i % 3 == 0) {
      sequence[i] = (LirInstruction){.opcode = LIR_FCONSTANT, .d = LIR_F(i % 7), .immediate = wide};
    } else if (i % 3 == 1 && lir_has_extension(lir, LIR_EXTENSION_BITS)) {
      sequence[i] = (LirInstruction){
          .opcode = LIR_ADD_TO_BITS, .d = LIR_F(8), .a = LIR_F(8), .immediate = wide};
    } else {
      sequence[i] = (LirInstruction){
          .opcode = LIR_ADD, .d = LIR_R(1), .a = LIR_R(1), .operand = lir_imm(wide)};
    }
  }
  check_sequence(&model, &(ModelState){0}, sequence, COUNT);
}

// ---- Control

static int64_t run(int64_t argument) {
  uint8_t *code = install();
  int64_t result = ((int64_t(*)(int64_t))code)(argument);
  code_zone_free(zone, code);
  return result;
}

static void begin_function(void) {
  lir_reset(lir);
  lir_enter_from_c(lir);
}

static void answer(LirOperand value) {
  lir_move(lir, LIR_C_RESULT, value);
  lir_leave_to_c(lir);
}

// Frames are ordinary memory, as the compilers have them: the link, then the argument.
TEST(calls_recurse_through_frames_in_memory) {
  const LirReg frame = LIR_PINNED(1), n = LIR_R(0), sum = LIR_R(1);
  uint64_t frames[64];
  begin_function();
  LirLabel fibonacci = lir_new_label(lir), small = lir_new_label(lir);
  lir_address(lir, frame, lir_absolute(frames));
  lir_move(lir, sum, lir_imm(0));
  lir_call_label(lir, fibonacci);
  answer(lir_reg(sum));
  lir_bind(lir, fibonacci);
  lir_branch(lir, LIR_LT, n, lir_imm(2), small);
  lir_save_link(lir, lir_mem(frame, 0));
  lir_store(lir, LIR_I64, n, lir_mem(frame, 8));
  lir_add(lir, frame, frame, lir_imm(16));
  lir_sub(lir, n, n, lir_imm(1));
  lir_call_label(lir, fibonacci);
  lir_sub(lir, frame, frame, lir_imm(16));
  lir_load(lir, LIR_I64, n, lir_mem(frame, 8));
  lir_restore_link(lir, lir_mem(frame, 0));
  lir_sub(lir, n, n, lir_imm(2));
  lir_jump(lir, fibonacci);
  lir_begin_cold(lir);
  lir_bind(lir, small);
  lir_add(lir, sum, sum, lir_reg(n));
  lir_return(lir);
  lir_end_cold(lir);
  assert_int_equal(run(20), 6765);
}

static LirOperand target_in_form(unsigned form, const void *address) {
  uint64_t *word = &shared->words[code_zone_contains(zone, address)];
  *word = (uintptr_t)address;
  if (form == 0) return lir_pointer(address);
  if (form == 1) return lir_absolute(word);
  lir_move(lir, LIR_R(7), form == 2 ? lir_pointer(address) : lir_pointer(word));
  return form == 2 ? lir_reg(LIR_R(7)) : lir_mem(LIR_R(7), 0);
}

TEST(calls_and_jumps_take_every_kind_of_target) {
  lir_reset(lir);
  lir_add(lir, LIR_R(0), LIR_R(0), lir_imm(1));
  lir_return(lir);
  const uint8_t *increment = install();
  for (unsigned form = 0; form < 4; form++) {
    begin_function();
    LirLabel tail = lir_new_label(lir);
    lir_call(lir, target_in_form(form, increment));
    lir_call_label(lir, tail);
    lir_call_c(lir, target_in_form(form, (void *)llabs));
    lir_leave_to_c(lir);
    lir_bind(lir, tail);
    lir_jump_to(lir, target_in_form(form, increment));
    assert_int_equal(run(-10), 8);
  }
}

TEST(the_link_is_the_address_after_the_call) {
  lir_reset(lir);
  answer(lir_imm(5));
  shared->words[1] = (uintptr_t)install();
  begin_function();
  LirLabel callee = lir_new_label(lir);
  lir_call_label(lir, callee);
  LirLabel after = lir_here(lir);
  lir_trap(lir);
  lir_align(lir, 32);
  lir_bind(lir, callee);
  lir_save_link(lir, lir_absolute(&shared->words[0]));
  lir_restore_link(lir, lir_absolute(&shared->words[1]));
  lir_return(lir);
  uint8_t *code = install();
  assert_int_equal(((int64_t(*)(void))code)(), 5);
  assert_int_equal(shared->words[0], code + lir_label_offset(lir, after));
  assert_int_equal(lir_label_offset(lir, callee) % 32, 0);
}

// The paddings put labels on both sides of each limit: 128 bytes, 4 KB, 32 KB and 1 MB.
TEST(branches_reach_any_distance) {
  static const unsigned paddings[] = {0,    100,  110,  120,  130,    1016,  1020,
                                      1024, 8184, 8188, 8192, 262136, 262146};
  for (size_t i = 0; i < sizeof paddings / sizeof *paddings; i++) {
    begin_function();
    LirLabel labels[6];
    for (unsigned k = 0; k < 6; k++) labels[k] = lir_new_label(lir);
    lir_fconstant(lir, LIR_F(0), 1.5);
    lir_branch(lir, LIR_TEST_NONZERO, LIR_R(0), lir_imm(4), labels[0]);
    lir_trap(lir);
    lir_bind(lir, labels[1]);
    lir_branch(lir, LIR_EQ, LIR_R(0), lir_imm(0), labels[5]);
    lir_branch(lir, LIR_GT, LIR_R(0), lir_imm(3), labels[2]);
    lir_trap(lir);
    lir_bind(lir, labels[3]);
    lir_jump(lir, labels[4]);
    for (unsigned k = 0; k < paddings[i]; k++) lir_trap(lir);
    lir_bind(lir, labels[0]);
    lir_branch(lir, LIR_NE, LIR_R(0), lir_imm(0), labels[1]);
    lir_bind(lir, labels[5]);
    lir_trap(lir);
    lir_bind(lir, labels[2]);
    lir_fbranch(lir, LIR_FEQ, LIR_F(0), LIR_F(0), labels[3]);
    lir_trap(lir);
    lir_bind(lir, labels[4]);
    answer(lir_imm(paddings[i]));
    assert_int_equal(run(4), paddings[i]);
  }
}

TEST(cold_paths_nest_and_follow_the_hot_code) {
  begin_function();
  LirLabel cold = lir_new_label(lir), colder = lir_new_label(lir), back = lir_new_label(lir);
  lir_jump(lir, cold);
  lir_begin_cold(lir);
  lir_bind(lir, cold);
  lir_jump(lir, colder);
  lir_begin_cold(lir);
  lir_bind(lir, colder);
  lir_mul(lir, LIR_R(0), LIR_R(0), lir_imm(7));
  lir_jump(lir, back);
  lir_end_cold(lir);
  lir_trap(lir);
  lir_end_cold(lir);
  lir_trap(lir);
  lir_bind(lir, back);
  answer(lir_reg(LIR_R(0)));
  assert_int_equal(run(6), 42);
  assert_true(lir_label_offset(lir, back) < lir_label_offset(lir, cold));
  assert_true(lir_label_offset(lir, cold) < lir_label_offset(lir, colder));
}

static sigjmp_buf trapped;

static void on_trap(int number) { siglongjmp(trapped, number); }

TEST(a_trap_raises_a_signal) {
  begin_function();
  lir_trap(lir);
  void (*previous)(int) = signal(SIGTRAP, on_trap);
  if (sigsetjmp(trapped, 1) == 0) {
    run(0);
    fail();
  }
  signal(SIGTRAP, previous);
}

// ---- C

static void assert_stack_is_aligned(void) {
  _Alignas(16) char probe[16];
  volatile uintptr_t address = (uintptr_t)probe;
  assert_int_equal(address % 16, 0);
  assert_int_equal((uintptr_t)__builtin_frame_address(0) % 16, 0);
}

static double weigh(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, double x,
                    double y) {
  assert_stack_is_aligned();
  return (double)(a + 10 * b + 100 * c + 1000 * d + 10000 * e + 100000 * f) + x / y;
}

TEST(c_receives_its_arguments_on_an_aligned_stack) {
  begin_function();
  for (unsigned i = 0; i < LIR_C_ARGUMENT_COUNT; i++)
    lir_move(lir, LIR_C_ARGUMENT(i), lir_imm(i + 1));
  lir_fconstant(lir, LIR_C_FLOAT_ARGUMENT(0), 1);
  lir_fconstant(lir, LIR_C_FLOAT_ARGUMENT(1), 4);
  lir_call_c(lir, lir_pointer(weigh));
  lir_leave_to_c(lir);
  assert_true(((double (*)(void))install())() == 654321.25);
}

static void (*scrambler)(void);

// Enters generated code again, which overwrites every register.
static void scramble(void) {
  assert_stack_is_aligned();
  scrambler();
  assert_stack_is_aligned();
}

static void check_stub(Model *model, LirSaveSet set, LirReg result) {
  ModelState before;
  model_generate(model, &before, LIR_NEG, 0);
  ModelState expected = before;
  lir_reset(lir);
  lir_save_volatile(lir, set);
  lir_call_c(lir, lir_pointer(scramble));
  if (result != LIR_NO_REG) {
    expected.registers[result] = shared->words[0] = 77;
    lir_load(lir, lir_is_float(result) ? LIR_F64 : LIR_I64, result, lir_absolute(shared->words));
  }
  lir_restore_volatile(lir, set, result);
  lir_return(lir);
  run_subject(model, &before);
  for (unsigned i = 0; set == LIR_SAVE_GENERALS && i < lir_machine.float_count; i++)
    expected.registers[LIR_F(i)] = shared->state.registers[LIR_F(i)];
  compare_states(&before, &expected, false);
}

TEST(a_stub_calls_c_and_changes_only_its_result) {
  begin_function();
  for (LirReg reg = 0; reg < LIR_R(lir_machine.general_count); reg++)
    lir_move(lir, reg, lir_imm(0xBAD));
  for (unsigned i = 0; i < lir_machine.float_count; i++) lir_fconstant(lir, LIR_F(i), 0xBAD);
  lir_leave_to_c(lir);
  scrambler = (void (*)(void))install();
  Model model = model_with_pool(4);
  check_stub(&model, LIR_SAVE_ALL, LIR_NO_REG);
  for (LirReg reg = 0; reg < LIR_R(lir_machine.general_count); reg++)
    check_stub(&model, reg % 2 != 0 ? LIR_SAVE_ALL : LIR_SAVE_GENERALS, reg);
  for (unsigned i = 0; i < lir_machine.float_count; i++) check_stub(&model, LIR_SAVE_ALL, LIR_F(i));
}

TEST(a_build_without_a_back_end_declines) {
  const char *refusal = NULL;
  assert_null(code_zone_create(1 << 20, 1 << 20, &refusal));
  assert_string_equal(refusal, "this build has only the interpreter");
}

int main(void) {
  const struct CMUnitTest declining[] = {cmocka_unit_test(a_build_without_a_back_end_declines)};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(instructions_agree_with_the_model),
      cmocka_unit_test(consecutive_accesses_keep_their_order),
      cmocka_unit_test(related_neighbours_keep_their_meaning),
      cmocka_unit_test(a_branch_sees_the_difference_before_it),
      cmocka_unit_test(a_float_is_turned_as_it_is_loaded),
      cmocka_unit_test(constants_outnumber_the_literals),
      cmocka_unit_test(calls_recurse_through_frames_in_memory),
      cmocka_unit_test(calls_and_jumps_take_every_kind_of_target),
      cmocka_unit_test(the_link_is_the_address_after_the_call),
      cmocka_unit_test(branches_reach_any_distance),
      cmocka_unit_test(cold_paths_nest_and_follow_the_hot_code),
      cmocka_unit_test(a_trap_raises_a_signal),
      cmocka_unit_test(c_receives_its_arguments_on_an_aligned_stack),
      cmocka_unit_test(a_stub_calls_c_and_changes_only_its_result),
  };
  if (lir_machine.general_count == 0) return cmocka_run_group_tests(declining, NULL, NULL);
  return cmocka_run_group_tests(tests, set_up, tear_down) ||
         (lir_machine_extensions() != 0 &&
          cmocka_run_group_tests(tests, set_up_with_extensions, tear_down));
}
