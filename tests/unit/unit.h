// cmocka, with the headers that must come before it.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Defines a test that has no use for cmocka's state.
#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
