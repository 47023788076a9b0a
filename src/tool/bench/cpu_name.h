#ifndef TOOL_BENCH_CPU_NAME_H
#define TOOL_BENCH_CPU_NAME_H

#include <stddef.h>

/* The CPU's model, or its architecture if that is all the system tells. */
void system_cpu_name(char *name, size_t capacity);

#endif
