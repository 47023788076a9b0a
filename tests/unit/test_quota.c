/* CPU quotas, from trees of files like those that containers have. */
#include "support.h"

#include "lib/core/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 4 };

typedef struct {
    const char *name;
    uint32_t cpus;
    const char *groups;
    const char *files[MOST_FILES][2]; /* a path below the mount, and its text */
} Container;

static void write_file(const char *root, const char *folder, const char *name, const char *text) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *const file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Also removes the folders that this leaves empty. */
static void remove_file(const char *root, const char *folder, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    while (strlen(path) >= strlen(root) && remove(path) == 0) {
        *strrchr(path, '/') = '\0';
    }
}

#define NONE UINT32_MAX
#define V1_QUOTA "/cpu.cfs_quota_us"
#define V1_PERIOD "/cpu.cfs_period_us", "100000\n"

TEST(quota_is_the_smallest_that_can_be_read) {
    static const Container containers[] = {
        {"v2", 2, "0::/\n", {{"cpu.max", "200000 100000\n"}}},
        {"v2, a fraction", 2, "0::/\n", {{"cpu.max", "150000 100000\n"}}},
        {"v2, under one", 1, "0::/\n", {{"cpu.max", "1000 100000\n"}}},
        {"v2, max", NONE, "0::/\n", {{"cpu.max", "max 100000\n"}}},
        {"v2, a tighter parent",
         3,
         "0::/a/b/c\n",
         {{"a/cpu.max", "30 10\n"}, {"a/b/cpu.max", "max 10\n"}, {"a/b/c/cpu.max", "80 10\n"}}},
        {"v2, a tighter child",
         1,
         "0::/a/b\n",
         {{"a/cpu.max", "30 10\n"}, {"a/b/cpu.max", "10 10"}}},
        {"v2, another group", NONE, "0::/a\n", {{"b/cpu.max", "10 10\n"}}},
        {"v2, outside the namespace", 5, "0::/../a\n", {{"cpu.max", "50 10\n"}}},
        {"v1",
         4,
         "5:cpuset:/x\n4:cpu,cpuacct:/a\n0::/\n",
         {{"cpu,cpuacct/a" V1_QUOTA, "400000\n"}, {"cpu,cpuacct/a" V1_PERIOD}}},
        {"v1, the host's path",
         2,
         "4:cpuacct,cpu:/docker/1f\n",
         {{"cpu" V1_QUOTA, "200000\n"}, {"cpu" V1_PERIOD}}},
        {"v1, a subgroup in a container",
         1,
         "4:cpu:/docker/1f/jobs\n",
         {{"cpu" V1_QUOTA, "400000\n"},
          {"cpu" V1_PERIOD},
          {"cpu/jobs" V1_QUOTA, "100000\n"},
          {"cpu/jobs" V1_PERIOD}}},
        {"v1, a subgroup in a tighter container",
         2,
         "4:cpu:/docker/1f/jobs\n",
         {{"cpu" V1_QUOTA, "200000\n"},
          {"cpu" V1_PERIOD},
          {"cpu/jobs" V1_QUOTA, "300000\n"},
          {"cpu/jobs" V1_PERIOD}}},
        {"v1, a container in a container",
         3,
         "4:cpu:/docker/1f/docker/2e\n",
         {{"cpu/docker/2e" V1_QUOTA, "300000\n"},
          {"cpu/docker/2e" V1_PERIOD},
          {"cpu/2e" V1_QUOTA, "100000\n"},
          {"cpu/2e" V1_PERIOD}}},
        {"v1, another subgroup in the container",
         NONE,
         "4:cpu:/docker/1f\n",
         {{"cpu/docker" V1_QUOTA, "100000\n"}, {"cpu/docker" V1_PERIOD}}},
        {"v2, a subgroup in a container",
         2,
         "0::/docker/1f/a/b\n",
         {{"a/cpu.max", "20 10\n"}, {"a/b/cpu.max", "max 10\n"}}},
        {"v1, unlimited", NONE, "4:cpu:/\n", {{"cpu" V1_QUOTA, "-1\n"}, {"cpu" V1_PERIOD}}},
        {"v1, no period", NONE, "4:cpu:/\n", {{"cpu" V1_QUOTA, "200000\n"}}},
        {"v1, only cpuset", NONE, "4:cpuset:/\n", {{"cpu" V1_QUOTA, "1\n"}, {"cpu" V1_PERIOD}}},
        {"absent", NONE, "0::/a\n", {{0}}},
        {"garbled groups", NONE, "rubbish\n:\n", {{"cpu.max", "10 10\n"}}},
        {"garbled quota", NONE, "0::/\n", {{"cpu.max", "2x 1\n"}}},
        {"a period of zero", NONE, "0::/\n", {{"cpu.max", "10 0\n"}}},
        {"a huge quota", NONE, "0::/\n", {{"cpu.max", "99999999999999999999999 1\n"}}},
    };
    for (const Container *c = containers; c < containers + COUNT_OF(containers); c++) {
        char root[] = "/tmp/tetro-quota-XXXXXX";
        CHECK(mkdtemp(root) && cpu_quota(root) == NONE);
        write_file(root, "proc/self", "cgroup", c->groups);
        for (size_t i = 0; i < MOST_FILES && c->files[i][0]; i++) {
            write_file(root, "sys/fs/cgroup", c->files[i][0], c->files[i][1]);
        }
        const uint32_t cpus = cpu_quota(root);
        for (size_t i = 0; i < MOST_FILES && c->files[i][0]; i++) {
            remove_file(root, "sys/fs/cgroup", c->files[i][0]);
        }
        remove_file(root, "proc/self", "cgroup");
        CHECK_THAT(cpus == c->cpus, "%s: %u CPUs", c->name, cpus);
    }
}
