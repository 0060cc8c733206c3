// JSON is read and written by cJSON, which is loaded on first use.
#ifndef VM_JSON_JSON_H_
#define VM_JSON_JSON_H_

#include <cjson/cJSON.h>

#include "platform/optional_library.h"

// clang-format off
#define JSON_FUNCTIONS(F)                                                                         \
  F(cJSON_AddArrayToObject) F(cJSON_AddItemToArray) F(cJSON_AddItemToObject)                      \
  F(cJSON_AddStringToObject) F(cJSON_CreateDoubleArray) F(cJSON_CreateObject) F(cJSON_Delete)     \
  F(cJSON_GetObjectItemCaseSensitive) F(cJSON_ParseWithOpts) F(cJSON_Print)                       \
  F(cJSON_AddNumberToObject) F(cJSON_AddObjectToObject) F(cJSON_CreateNumber)                     \
  F(cJSON_CreateStringArray) F(cJSON_PrintUnformatted)
// clang-format on

typedef struct JsonFunctions {
  JSON_FUNCTIONS(OPTIONAL_FUNCTION)
} JsonFunctions;

extern JsonFunctions json;

// Fills `json`, or says why it cannot.
bool json_load(void);

#endif  // VM_JSON_JSON_H_
