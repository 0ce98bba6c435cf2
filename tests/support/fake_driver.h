/* What the two halves of the fake driver share: fake_driver.c is its platform and devices, and fake_runtime.c
 * its contexts and all that lives in them. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdbool.h>

#define TEXT(text) answer(text, strlen(text) + 1, room, out, size_out)
#define VALUE(type, ...) answer(&(type){__VA_ARGS__}, sizeof(type), room, out, size_out)

enum { GROUP_SIZE_MAX = 256 };

/* Every object that a driver hands out starts with a pointer to this. */
extern cl_icd_dispatch dispatch;

cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);
unsigned card_of(cl_device_id device);
bool lacks(const char *feature);
void add_runtime_functions(void);
