// Enough JSON for results files: a reader into a tree, and quoting.
#ifndef VM_CLI_BENCH_JSON_H
#define VM_CLI_BENCH_JSON_H

#include <stddef.h>
#include <stdio.h>

typedef enum JsonKind { JSON_LITERAL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
  JsonKind kind;
  double number;
  char *string;        // UTF-8
  char *key;           // of an object's member
  struct Json *first;  // of an array's elements or an object's members
  struct Json *next;
} Json;

// The text has a NUL at `length`. Answers NULL, and the line at fault, if it is not JSON.
Json *json_parse(const char *text, size_t length, int *error_line);
void json_free(Json *value);

// NULL unless `object` is one, and has such a member of that kind.
const Json *json_member(const Json *object, const char *key, JsonKind kind);

void json_write_string(FILE *out, const char *string);

#endif
