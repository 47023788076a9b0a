#ifndef TOOL_BENCH_CPU_NAME_H
#define TOOL_BENCH_CPU_NAME_H

#include <stdio.h>

typedef struct {
    char text[256];
} CpuName;

/* The CPU's model, or `arch` if the system does not tell it. */
CpuName system_cpu_name(const char *arch);

/* The same, from text in the form of Linux's /proc/cpuinfo. */
CpuName cpu_name_from_info(FILE *info, const char *arch);

/* Releases up to 1.1.0 saved an ARM core's numbers, and this names the core if it can. Any other
 * name stays as it is. */
CpuName readable_cpu_name(const char *saved);

#endif
