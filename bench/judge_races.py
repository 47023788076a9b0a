"""Races on `tetro worker`, used as a judge uses it, with one request at a time."""

from __future__ import annotations

import json
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness import Bench
from inputs import size_of, write_copies
from results import Figure
from timing import Runner, Timer, WrongAnswers, check_agreement


class Client:
    """Sends one request again and again. A reply is whole once it ends with `ending`."""

    def __init__(self, to_server: int, from_server: int, request: bytes, ending: bytes) -> None:
        self.to_server, self.from_server = to_server, from_server
        self.request, self.ending = request, ending
        self.seconds: list[float] = []

    def ask(self) -> bytes:
        unsent = memoryview(self.request)
        while unsent:
            unsent = unsent[os.write(self.to_server, unsent) :]
        reply = b""
        while not reply.endswith(self.ending):
            piece = os.read(self.from_server, 4096)
            if not piece:
                raise WrongAnswers("the worker ended before it replied")
            reply += piece
        return reply

    def timer(self, repeats: int) -> Timer:
        def ask_repeatedly() -> float:
            start = time.perf_counter()
            for _ in range(repeats):
                self.ask()
            self.seconds.append((time.perf_counter() - start) / repeats)
            return self.seconds[-1]

        return ask_repeatedly


@contextmanager
def client_of(command: Sequence[str | Path], request: bytes, ending: bytes) -> Iterator[Client]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        yield Client(server.stdin.fileno(), server.stdout.fileno(), request, ending)


def request_of(verb: bytes, *parts: bytes) -> bytes:
    return b" ".join([verb, *(b"%d" % len(part) for part in parts)]) + b"\n" + b"".join(parts)


def check_status(reply: bytes, expected: str) -> None:
    if json.loads(reply)["status"] != expected:
        raise WrongAnswers(f"the worker replied {reply!r}, where the status should be {expected}")


def worker_round_trip(bench: Bench) -> None:
    grid = bench.generated(4, 4, 1)
    request, work = request_of(b"solve", grid.read_bytes()), "a `worker` round trip for a 4×4 grid"
    cat = client_of(["cat"], request, request)
    with client_of([bench.tetro, "worker"], request, b"\n") as worker, cat as echo:
        sums = [record["sum"] for record in json.loads(worker.ask())["results"]]
        check_agreement(sums, bench.program(grid, "baseline"))
        ratios = bench.watch.timer_ratios(worker.timer(500), echo.timer(500), 2)
    bench.record(work, "time ÷ that with `cat` as an echo", ratios, "≤ 1.5")
    bench.figures.append(Figure("jobs", work, worker.seconds))


def worker_check(bench: Bench) -> None:
    test, output = bench.generated(500, 500, 1), bench.scratch / "output"
    output.write_bytes(b"%d\n" % bench.program(test, "baseline").answers()[0])
    # The right output also serves as the jury's answer.
    started = Runner(
        [bench.tetro, "check", "--protocol=testlib", test, output, output], size_of(test)
    )
    request = request_of(b"check", test.read_bytes(), output.read_bytes(), output.read_bytes())
    with client_of([bench.tetro, "worker"], request, b"\n") as worker:
        check_status(worker.ask(), "accepted")
        ratios = bench.watch.timer_ratios(worker.timer(1), lambda: bench.watch.run(started), 2)
    work = "`check` of a 500×500 test through `worker`"
    bench.record(work, "time ÷ that of starting `tetro check`", ratios, "≤ 0.7")
    bench.figures.append(Figure("jobs", work, worker.seconds))


def worker_compare(bench: Bench) -> None:
    test = bench.generated(500, 500, 1)
    answer = b"%d\n" % bench.program(test, "baseline").answers()[0]
    request = request_of(b"compare", answer, answer)
    command: list[str | Path] = [bench.tetro, "worker", "-j1"]
    comparing = client_of(command, request, b"\n")
    checking = client_of(command, request_of(b"check", test.read_bytes(), answer, answer), b"\n")
    with comparing as compare, checking as check, client_of(["cat"], request, request) as echo:
        check_status(compare.ask(), "accepted")
        check_status(check.ask(), "accepted")
        against_echo = bench.watch.timer_ratios(compare.timer(500), echo.timer(500), 2)
        against_check = bench.watch.timer_ratios(check.timer(20), compare.timer(500), 2)
    work = "`compare` through `worker`"
    bench.record(work, "time ÷ that with `cat` as an echo", against_echo, "≤ 1.5")
    bench.record(work, "requests a second ÷ `check`'s on a 500×500 test", against_check, "≥ 8")
    bench.figures.append(Figure("jobs", work, compare.seconds))


def worker_huge_output(bench: Bench) -> None:
    """The output is all blanks, so the checker reads as much of it as it ever does."""
    mebibytes, grid = 300, b"2 2\n1 2\n3 4\n"
    start = b"check %d %d\n%s" % (len(grid), mebibytes << 20, grid)
    request = write_copies(bench.scratch / "request", b" " * (1 << 20), mebibytes, start)
    runner = Runner([bench.tetro, "worker"], size_of(request), stdin=request)
    check_status(runner.launch([], subprocess.PIPE).stdout, "wrong_answer")
    bench.watch.run(runner)
    work = f"`worker` on an output of {mebibytes} MiB"
    bench.record(work, "peak resident MiB", [runner.peak_mib], "≤ 100")


RACES = (worker_round_trip, worker_check, worker_compare, worker_huge_output)
