/* Finds a container's CPU quota in Linux's control groups, of version 1 or 2. */
#include "lib/core/compiler.h"
#include "lib/core/platform.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 4096 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_BYTES];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_BYTES;
    return fits ? fopen(path, "re") : NULL;
}

/* Reads the one or two numbers that start the file. It stops at anything else, such as "max". */
static void read_numbers(const char *folder, const char *name, long long *first,
                         long long *second) {
    FILE *const file = open_in(folder, name);
    if (file) {
        (void)!fscanf(file, "%18lld %18lld", first, second);
        fclose(file);
    }
}

/* A group may use `quota` microseconds of CPU time in each `period`. Version 2 has both in one
 * file. */
static uint32_t quota_of_group(const char *folder, bool version1) {
    long long quota = 0;
    long long period = 0;
    read_numbers(folder, version1 ? "cpu.cfs_quota_us" : "cpu.max", &quota, &period);
    if (version1 && quota > 0) {
        read_numbers(folder, "cpu.cfs_period_us", &period, &(long long){0});
    }
    return quota > 0 && period > 0 ? (uint32_t)MIN((quota - 1) / period + 1, UINT32_MAX)
                                   : UINT32_MAX;
}

static bool is_folder(const char *path) {
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd >= 0 && close(fd) == 0;
}

/* The smallest quota of the group and its ancestors. In a container, `group` may be the path on the
 * host, while the mount shows only the container's own part of the tree. So leading folders are
 * dropped from the path until the rest exists in the mount. */
static uint32_t smallest_quota(const char *root, const char *mount, const char *group,
                               bool version1) {
    char folder[PATH_BYTES];
    const int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, mount);
    if (top >= PATH_BYTES) {
        return UINT32_MAX;
    }
    const bool outside_namespace = strstr(group, "/..");
    for (const char *rest = outside_namespace ? NULL : strchr(group, '/'); rest;
         rest = strchr(rest + 1, '/')) {
        snprintf(folder + top, sizeof folder - (size_t)top, "%s", rest);
        if (is_folder(folder)) {
            break;
        }
        folder[top] = '\0';
    }
    uint32_t least = UINT32_MAX;
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        const uint32_t quota = quota_of_group(folder, version1);
        least = MIN(least, quota);
    }
    return least;
}

static bool lists_cpu(const char *controllers) {
    char padded[256];
    snprintf(padded, sizeof padded, ",%s,", controllers);
    return strstr(padded, ",cpu,");
}

/* Each line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH. Version 2 names no controllers. */
uint32_t cpu_quota(const char *root) {
    FILE *const groups = open_in(root, "proc/self/cgroup");
    if (!groups) {
        return UINT32_MAX;
    }
    uint32_t least = UINT32_MAX;
    for (char line[PATH_BYTES]; fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        char *const controllers = strchr(line, ':');
        char *const group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!group) {
            continue;
        }
        *group = '\0';
        uint32_t quota = UINT32_MAX;
        if (controllers[1] == '\0') {
            quota = smallest_quota(root, "", group + 1, false);
        } else if (lists_cpu(controllers + 1)) {
            *controllers = '/'; /* the mount is named after the controllers, or else just "cpu" */
            quota = smallest_quota(root, controllers, group + 1, true);
            quota = quota < UINT32_MAX ? quota : smallest_quota(root, "/cpu", group + 1, true);
        }
        least = MIN(least, quota);
    }
    fclose(groups);
    return least;
}
