#include "tool/bench/cpu_name.h"

#include <stdio.h>
#include <sys/utsname.h>

void system_cpu_name(char *name, size_t capacity) {
    struct utsname system;
    const char *const machine = uname(&system) == 0 ? system.machine : "unknown";
    snprintf(name, capacity, "%s", machine);

    FILE *const info = fopen("/proc/cpuinfo", "r");
    if (!info) {
        return;
    }
    char line[256];
    char value[128];
    char implementer[128] = "unknown";
    while (fgets(line, sizeof line, info)) {
        if (sscanf(line, "model name : %127[^\n]", value) == 1) {
            snprintf(name, capacity, "%s", value);
            break;
        }
        /* Linux on ARM gives only the numbers of the designer and the core. */
        (void)sscanf(line, "CPU implementer : %127s", implementer);
        if (sscanf(line, "CPU part : %127s", value) == 1) {
            snprintf(name, capacity, "%s, implementer %s, part %s", machine, implementer, value);
            break;
        }
    }
    fclose(info);
}
