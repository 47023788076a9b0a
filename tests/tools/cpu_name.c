/* Reads an AArch64 machine's /proc/cpuinfo from standard input, and prints the name that
 * `tetro bench` gives its CPU. */
#include "tool/bench/machine.h"

int main(void) {
    return puts(cpu_name_from_info(stdin, "aarch64").text) == EOF;
}
