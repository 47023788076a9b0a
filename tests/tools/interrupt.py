"""Usage: interrupt.py CHECK [ARGUMENT...]

Runs the tool in ways that a shell cannot: with every signal at its default, with output on a small
socket, or with a non-blocking standard error. Each check is a function below.
"""

import fcntl
import os
import random
import resource
import select
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

ASKING_TO_END = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGALRM]
# The signals that cannot be caught, or that do not end the tool.
NOT_ENDING = "KILL STOP TSTP TTIN TTOU CONT CHLD URG WINCH PIPE XFSZ"
if sys.platform != "linux":
    NOT_ENDING += " IO INFO"
TIMEOUT = 60  # in seconds, and so long that only a hang reaches it


def channel(kind):
    """Returns a descriptor to read and one to write."""
    if kind == "pipe":
        reader, writer = os.pipe()
        if sys.platform == "linux":
            # A pipe has 16 pages, and where pages are large it could take a command's whole output.
            fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 64 << 10)
        return reader, writer
    near, far = socket.socketpair()
    far.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    return near.detach(), far.detach()


def whole_records(rounds, *command):
    """Signals the command part of the way through. Its output must be a prefix of the file
    "expected", and must end with the contents of the file "ending"."""
    expected = Path("expected").read_bytes()
    ending = Path("ending").read_bytes()
    for index in range(int(rounds)):
        kind = ["socket", "pipe"][index % 2]
        number = random.choice(ASKING_TO_END)
        reader, writer = channel(kind)
        with subprocess.Popen(command, stdout=writer, stderr=subprocess.DEVNULL) as tool:
            os.close(writer)
            output = bytearray(os.read(reader, 1))
            for _ in range(random.randrange(len(expected) - 200_000) // 1000):
                output += os.read(reader, 1000)
            tool.send_signal(number)
            if kind == "pipe" and sys.platform == "linux":
                tool.wait(TIMEOUT)  # On Linux it must exit even if the pipe is not read.
            with open(reader, "rb") as stream:
                output += stream.read()
        assert tool.returncode == -number, (tool.returncode, number)
        assert expected.startswith(output)
        assert output.endswith(ending), (kind, number, output[-200:])


def stalled_reader(*command):
    """A signal must end the command even if nothing reads its output."""
    reader, writer = channel("socket")
    with subprocess.Popen(command, stdout=writer) as tool:
        select.select([reader], [], [])
        tool.send_signal(signal.SIGINT)
        try:
            assert tool.wait(TIMEOUT) == -signal.SIGINT
        finally:
            tool.kill()


def temporaries():
    return [name for _, _, names in os.walk(".") for name in names if name.endswith(".tmp")]


def signal_once_writing(number, command, delay=0.0):
    """Signals the command once it has a temporary file, which it must then remove. Returns whether
    the signal came before the command had finished."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, stdin=subprocess.PIPE, **quiet) as tool:
        while not temporaries() and tool.poll() is None:
            pass
        time.sleep(delay)
        tool.send_signal(number)
        tool.wait(TIMEOUT)
        messages = tool.stderr.read()
    assert tool.returncode in (0, -number), (tool.returncode, number, messages)
    assert b"cannot" not in messages, messages
    assert not temporaries(), (number, temporaries())
    return tool.returncode != 0


def every_signal(*command):
    """Tries each signal that ends the tool. Give it a command that makes a temporary file and then
    waits for standard input."""
    spared = {getattr(signal, "SIG" + name) for name in NOT_ENDING.split()}
    if "musl" in os.environ["CC"]:
        spared.add(34)  # glibc's SIGRTMIN, which musl keeps for itself and lets no program catch
    for number in sorted(signal.valid_signals() - spared):
        assert signal_once_writing(number, command), number


def updates(rounds, *command):
    """Interrupts `verify --update`. Each answer file in "tests" must then be whole or absent."""
    interrupted = 0
    answers = [path.with_suffix(".ans") for path in Path("tests").glob("*.in")]
    for _ in range(int(rounds)):
        for path in answers:
            path.unlink(missing_ok=True)
        delay = random.choice([0, random.uniform(0, 0.02)])
        interrupted += signal_once_writing(random.choice(ASKING_TO_END), command, delay)
        assert {path.read_text() for path in answers if path.exists()} <= {"19\n"}
    assert interrupted > 0


def slow_messages(*command):
    """Prints what reaches a non-blocking standard error that is full when the command starts."""
    reader, writer = channel("pipe")
    fcntl.fcntl(writer, fcntl.F_SETFL, os.O_NONBLOCK)
    filling = os.write(writer, bytes(2 << 20))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=writer):
        os.close(writer)
        time.sleep(0.05)
        messages = b"".join(iter(lambda: os.read(reader, 100), b""))
    sys.stdout.buffer.write(messages[filling:])


if __name__ == "__main__":
    seed = int(os.environ.get("SEED", random.randrange(1 << 32)))
    print("SEED", seed, file=sys.stderr)
    random.seed(seed)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for inherited in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(inherited, signal.SIG_DFL)
    globals()[sys.argv[1]](*sys.argv[2:])
