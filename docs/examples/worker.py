"""A judge's client of `tetro worker`: a pool with one worker for each CPU, which replaces any
worker that dies or is slow."""

from __future__ import annotations

import json
import os
import queue
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any


class Worker:
    """One process. Use it in a `with` block, from one thread at a time."""

    def __init__(self, *options: str, time_limit: float = 10) -> None:
        self.command = ["tetro", "worker", "-j1", *options]
        self.time_limit = time_limit
        self.process = self._start()

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _exchange(self, request: list[bytes]) -> bytes:
        """The reply. It has no line end if the worker died, or was killed for being slow."""
        assert self.process.stdin and self.process.stdout
        timer = threading.Timer(self.time_limit, self.process.kill)
        timer.start()
        try:
            self.process.stdin.writelines(request)
            self.process.stdin.flush()
            return self.process.stdout.readline()
        except BrokenPipeError:
            return b""
        finally:
            timer.cancel()

    def ask(self, verb: str, *parts: bytes) -> Any:
        """The reply. Bad data is a reply like any other, and the worker goes on."""
        line = " ".join([verb, *(str(len(part)) for part in parts)]) + "\n"
        # A worker keeps nothing between requests, so a new one can take the same request.
        for _ in range(2):
            reply = self._exchange([line.encode(), *parts])
            if reply.endswith(b"\n"):
                return json.loads(reply)
            self.close()
            self.process = self._start()
        raise RuntimeError("tetro worker failed twice on one request")

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


class Pool:
    """One worker for each CPU. Use it in a `with` block, from any number of threads."""

    def __init__(self, *options: str, time_limit: float = 10) -> None:
        self.workers = [Worker(*options, time_limit=time_limit) for _ in range(os.cpu_count() or 1)]
        self.idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self.workers:
            self.idle.put(worker)

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self.workers:
            worker.close()

    def ask(self, verb: str, *parts: bytes) -> Any:
        worker = self.idle.get()
        try:
            return worker.ask(verb, *parts)
        finally:
            self.idle.put(worker)


def main() -> None:
    test, answer = b"2 2\n1 2\n3 4\n", b"10\n"
    outputs = [b"10\n", b"9\n", "€\n".encode()]
    with Pool("--sides", "2..500") as pool, ThreadPoolExecutor() as threads:
        # Once, when the test is uploaded. The jury's answer stands in for an output.
        for reply in pool.ask("validate", test), pool.ask("check", test, answer, answer):
            if reply["status"] not in ("ok", "accepted"):
                raise SystemExit(f"the test is bad: {reply}")

        # For each submission. The contestant may see the message, but not the detail.
        for job in [threads.submit(pool.ask, "compare", output, answer) for output in outputs]:
            reply = job.result()
            print(f"{reply['status']}: {reply['message']}")


if __name__ == "__main__":
    main()
