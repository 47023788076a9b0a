/* Finds a container's CPU quota in Linux's control groups, of version 1 or 2. */
#include "lib/core/platform.h"
#include "lib/core/text.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 4096 };

/* Leaves `text` empty if the file cannot be read. */
static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
    char path[PATH_BYTES];
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_BYTES;
    const int fd = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    size_t size = 0;
    for (ssize_t got = 0; fd >= 0 && (got = read(fd, text + size, capacity - 1 - size)) > 0;) {
        size += (size_t)got;
    }
    text[size] = '\0';
    if (fd >= 0) {
        close(fd);
    }
}

/* Takes a number and the blank after it. Anything else, such as "max" or "-1", gives 0. */
static uint64_t take_number(const char **text) {
    uint64_t value = 0;
    for (; is_digit((uint8_t) * *text) && value < UINT64_MAX / 100; ++*text) {
        value = value * 10 + (uint64_t)(**text - '0');
    }
    const bool whole = **text == ' ' || **text == '\n' || **text == '\0';
    *text += **text == ' ';
    return whole ? value : 0;
}

static uint32_t quota_of_group(const char *folder, bool version1) {
    char text[64];
    const char *at = text;
    read_text(folder, version1 ? "cpu.cfs_quota_us" : "cpu.max", text, sizeof text);
    const uint64_t quota = take_number(&at);
    if (version1 && quota > 0) {
        read_text(folder, "cpu.cfs_period_us", text, sizeof text);
        at = text;
    }
    const uint64_t period = take_number(&at);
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
    char groups[8192];
    read_text(root, "proc/self/cgroup", groups, sizeof groups);
    uint32_t least = UINT32_MAX;
    char *rest = NULL;
    for (char *line = strtok_r(groups, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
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
    return least;
}
