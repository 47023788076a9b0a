/* What `tetro bench` can find out about the machine that it runs on. */
#ifndef TOOL_BENCH_MACHINE_H
#define TOOL_BENCH_MACHINE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char text[256];
} CpuName;

/* The CPU's model, or `arch` if the system does not tell it. */
CpuName system_cpu_name(const char *arch);

/* The same, from text in the form of Linux's /proc/cpuinfo. */
CpuName cpu_name_from_info(FILE *info, const char *arch);

/* Releases up to 1.1.0 saved an ARM core's numbers in place of its name. This turns them into the
 * name if it is known, and leaves any other text as it is. */
CpuName readable_cpu_name(const char *saved);

/* Whether this program runs under QEMU or Rosetta. Other emulators go unnoticed. */
bool is_emulated(void);

#endif
