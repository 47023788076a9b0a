"""Holds one `tetro worker` open, and exchanges request for reply over its pipes."""

from __future__ import annotations

import json
import subprocess
from typing import Any


class Worker:
    """Use it in a `with` block, from one thread at a time."""

    def __init__(self, *options: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(["tetro", "worker", *options], stdin=pipe, stdout=pipe)

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.communicate()

    def ask(self, verb: str, *parts: bytes) -> Any:
        """The reply. Bad data is a reply like any other, and the worker goes on."""
        assert self.process.stdin and self.process.stdout
        line = " ".join([verb, *(str(len(part)) for part in parts)]) + "\n"
        self.process.stdin.writelines([line.encode(), *parts])
        self.process.stdin.flush()
        reply = self.process.stdout.readline()
        if not reply.endswith(b"\n"):
            raise RuntimeError(f"tetro worker ended with code {self.process.wait()}")
        return json.loads(reply)


if __name__ == "__main__":
    test = b"2 2\n1 2\n3 4\n"
    with Worker("--sides", "2..500") as worker:
        print(worker.ask("solve", test)["results"][0]["sum"])
        print(worker.ask("solve", b"2 2\n1 2\n")["status"])
        print(worker.ask("validate", test)["status"])
        print(worker.ask("check", test, b"9\n")["status"])
