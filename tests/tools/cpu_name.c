/* Prints the name that `tetro bench` gives the AArch64 machine whose /proc/cpuinfo is its input. */
#include "tool/bench/machine.h"

int main(void) {
    return puts(cpu_name_from_info(stdin, "aarch64").text) == EOF;
}
