/* Asks the system for the name of its CPU, and whether that CPU is emulated. */
#include "tool/bench/machine.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#if defined(__APPLE__) || defined(__FreeBSD__)
#include <sys/types.h>

#include <sys/sysctl.h>
#endif

enum { ARM = 0x41, CAVIUM = 0x43, FUJITSU = 0x46, HISILICON = 0x48, NVIDIA = 0x4e };
enum { APPLE = 0x61, MICROSOFT = 0x6d, AMPERE = 0xc0 };

/* Linux on ARM gives only two numbers from a core's MIDR register: its designer's, and its own. */
static const struct {
    unsigned implementer;
    unsigned part;
    const char *name;
} arm_cores[] = {
    {ARM, 0xd0c, "Neoverse N1"},        {ARM, 0xd49, "Neoverse N2"},
    {ARM, 0xd8e, "Neoverse N3"},        {ARM, 0xd40, "Neoverse V1"},
    {ARM, 0xd4f, "Neoverse V2"},        {ARM, 0xd84, "Neoverse V3"},
    {ARM, 0xd83, "Neoverse V3AE"},      {ARM, 0xd03, "Cortex-A53"},
    {ARM, 0xd05, "Cortex-A55"},         {ARM, 0xd07, "Cortex-A57"},
    {ARM, 0xd08, "Cortex-A72"},         {ARM, 0xd09, "Cortex-A73"},
    {ARM, 0xd0a, "Cortex-A75"},         {ARM, 0xd0b, "Cortex-A76"},
    {ARM, 0xd0d, "Cortex-A77"},         {ARM, 0xd41, "Cortex-A78"},
    {ARM, 0xd42, "Cortex-A78AE"},       {ARM, 0xd46, "Cortex-A510"},
    {ARM, 0xd80, "Cortex-A520"},        {ARM, 0xd47, "Cortex-A710"},
    {ARM, 0xd4d, "Cortex-A715"},        {ARM, 0xd81, "Cortex-A720"},
    {ARM, 0xd87, "Cortex-A725"},        {ARM, 0xd44, "Cortex-X1"},
    {ARM, 0xd48, "Cortex-X2"},          {ARM, 0xd4e, "Cortex-X3"},
    {ARM, 0xd82, "Cortex-X4"},          {ARM, 0xd85, "Cortex-X925"},
    {AMPERE, 0xac3, "AmpereOne"},       {AMPERE, 0xac4, "AmpereOne A"},
    {APPLE, 0x022, "Apple M1"},         {APPLE, 0x023, "Apple M1"},
    {APPLE, 0x024, "Apple M1 Pro"},     {APPLE, 0x025, "Apple M1 Pro"},
    {APPLE, 0x028, "Apple M1 Max"},     {APPLE, 0x029, "Apple M1 Max"},
    {APPLE, 0x032, "Apple M2"},         {APPLE, 0x033, "Apple M2"},
    {APPLE, 0x034, "Apple M2 Pro"},     {APPLE, 0x035, "Apple M2 Pro"},
    {APPLE, 0x038, "Apple M2 Max"},     {APPLE, 0x039, "Apple M2 Max"},
    {CAVIUM, 0x0af, "ThunderX2"},       {FUJITSU, 0x001, "A64FX"},
    {HISILICON, 0xd01, "TaiShan v110"}, {MICROSOFT, 0xd49, "Azure Cobalt 100"},
    {NVIDIA, 0x004, "Carmel"},
};

static Words core_numbers(const char *arch, unsigned long implementer, unsigned long part) {
    return words_of("%s, implementer 0x%02lx, part 0x%03lx", arch, implementer, part);
}

Words readable_cpu_name(const char *saved) {
    const char *const numbers = saved + strcspn(saved, ",");
    for (size_t i = 0; i < COUNT_OF(arm_cores); i++) {
        const Words known = core_numbers("", arm_cores[i].implementer, arm_cores[i].part);
        if (strcmp(numbers, known.text) == 0) {
            return words_of("%s", arm_cores[i].name);
        }
    }
    return words_of("%s", saved);
}

/* A chip may have several kinds of core, and each is listed once. The separator is part of the
 * search, so that Cortex-A78 is not found in Cortex-A78AE. */
static void add_core(Words *cores, const char *name) {
    if (!strstr(words_of("%s + ", cores->text).text, words_of("%s + ", name).text)) {
        add_to_list(cores, " + ", name);
    }
}

/* On ARM the model is only "ARMv8 Processor", so the names of the cores are preferred to it. */
Words cpu_name_from_info(FILE *info, const char *arch) {
    Words model = words_of("%s", arch);
    Words cores = {""};
    unsigned long implementer = 0;
    char line[512];
    char value[128];
    while (fgets(line, sizeof line, info)) {
        if (sscanf(line, "model name : %127[^\n]", value) == 1) {
            model = words_of("%s", value);
        } else if (sscanf(line, "CPU implementer : %127s", value) == 1) {
            implementer = strtoul(value, NULL, 16);
        } else if (sscanf(line, "CPU part : %127s", value) == 1) {
            const Words numbers = core_numbers(arch, implementer, strtoul(value, NULL, 16));
            add_core(&cores, readable_cpu_name(numbers.text).text);
        }
    }
    return cores.text[0] ? cores : model;
}

Words system_cpu_name(const char *arch) {
#if defined(__APPLE__) || defined(__FreeBSD__)
#ifdef __APPLE__
    const char *const key = "machdep.cpu.brand_string";
#else
    const char *const key = "hw.model";
#endif
    Words name = {""};
    size_t size = sizeof name.text - 1;
    return sysctlbyname(key, name.text, &size, NULL, 0) == 0 ? name : words_of("%s", arch);
#else
    FILE *const info = fopen("/proc/cpuinfo", "r");
    if (!info) {
        return words_of("%s", arch);
    }
    const Words name = cpu_name_from_info(info, arch);
    fclose(info);
    return name;
#endif
}

bool is_emulated(void) {
#ifdef __x86_64__
    /* QEMU gives its name as a hypervisor's, also where it emulates a whole machine. */
    uint32_t registers[4] = {0};
    __cpuid(0x40000000, registers[0], registers[1], registers[2], registers[3]);
    if (memcmp(registers + 1, "TCGTCGTCGTCG", 12) == 0) {
        return true;
    }
#endif
#ifdef __APPLE__
    int translated = 0;
    size_t size = sizeof translated;
    return sysctlbyname("sysctl.proc_translated", &translated, &size, NULL, 0) == 0 && translated;
#else
    /* Where QEMU runs one program, it makes the first link name that program. The second link
     * still names what the kernel is running, which is QEMU. */
    char claimed[1024] = "";
    char running[1024] = "";
    return readlink("/proc/self/exe", claimed, sizeof claimed - 1) > 0 &&
           readlink("/proc/thread-self/exe", running, sizeof running - 1) > 0 &&
           strcmp(claimed, running) != 0 && strstr(running, "qemu");
#endif
}
