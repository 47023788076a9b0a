# shellcheck shell=bash
# `tetro bench` fits its work to --seconds under an emulator, but never on a real CPU.

# The grids take about 170 MB in all, so peak memory shows how many were made, whatever the timing.
test_bench_makes_fewer_grids_only_for_an_emulator_that_is_short_of_time() {
    needs_plain_build
    [ "$(uname)" = Linux ] || skip "needs Linux, for qemu-user"
    needs_python_with subprocess
    needs "qemu-$(uname -m)"
    "${python:?}" - "$BUILT/tetro" "qemu-$(uname -m)" <<'END'
import re, subprocess, sys, time
tool, qemu = sys.argv[1:]

def passes_80_mb(emulator, seconds):
    command = [*emulator, tool, "bench", "-q", "-j1", "--isa=scalar", "--seconds", seconds]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = re.search(r"VmHWM:\s*(\d+)", open(f"/proc/{run.pid}/status").read())
            if peak and int(peak[1]) > 80_000:
                run.kill()
                return True
            time.sleep(0.01)
    assert run.returncode == 0
    return False

assert passes_80_mb([], "0.001"), "a real CPU gets all the grids"
assert not passes_80_mb([qemu], "0.001"), "an emulator with no time gets few"
assert passes_80_mb([qemu], "600"), "an emulator with time gets more"
END
}
