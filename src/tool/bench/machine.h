/* What `tetro bench` can find out about the machine that it runs on. */
#ifndef TOOL_BENCH_MACHINE_H
#define TOOL_BENCH_MACHINE_H

#include "tool/io/words.h"

#include <stdbool.h>

/* The CPU's model, or `arch` if the system does not tell it. */
Words system_cpu_name(const char *arch);

/* The same, from text in the form of Linux's /proc/cpuinfo. */
Words cpu_name_from_info(FILE *info, const char *arch);

/* Turns text such as "aarch64, implementer 0x41, part 0xd0c" into that core's name, if it is known.
 * Other text stays as it is. Runs that were saved by early releases have such text. */
Words readable_cpu_name(const char *saved);

/* Whether this program runs under QEMU or Rosetta. Other emulators go unnoticed. */
bool is_emulated(void);

#endif
