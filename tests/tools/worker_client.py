"""A client of `tetro worker`, for the tests that a shell cannot do.

Usage: worker_client.py mixed SEED REQUESTS KINDS [OPTION...]
       worker_client.py transports | huge_outputs | huge_reply | gives_back | short_of_memory
"""

import json
import os
import random
import re
import resource
import socket
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

LIMIT = 256 << 20
GRID = b"2 2\n1 2\n3 4\n"
MEASURES_MEMORY = sys.platform == "linux" and not (os.getenv("RUNNER") or os.getenv("SANITIZED"))


def request(verb, *parts, end="\n"):
    return (" ".join([verb, *(str(len(part)) for part in parts)]) + end).encode() + b"".join(parts)


@contextmanager
def worker(*options, **files):
    files = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **files}
    process = subprocess.Popen(["tetro", "worker", *options], stderr=subprocess.PIPE, **files)
    try:
        yield process
        assert (*process.communicate(), process.returncode) in [(b"", b"", 0), (None, b"", 0)]
    finally:
        process.kill()


def ask(process, *pieces):
    process.stdin.writelines(pieces)
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def mebibytes(process, key):
    """Returns the process's resident memory for the key VmRSS, or its peak for VmHWM."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{key}:\s*(\d+)", status)[1]) / 1024


# ---- What the one-shot commands say ----


def one_shot(command, options, accepted, *paths):
    """Runs the command, passing on each option that starts with a prefix in `accepted`."""
    taken = [option for option in options if option.startswith(accepted)]
    done = subprocess.run(["tetro", *command, *taken, *paths], capture_output=True)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    for record in records:
        del record["file"]
    return done.returncode, records, done.stderr.decode().split("\n")[:-1]


def solved(options, batch):
    Path("input").write_bytes(batch)
    command = ["solve", "-q", "--format=jsonl"]
    code, records, messages = one_shot(command, options, ("-k", "--layout", "--skip"), "input")
    reply = {"status": ["ok", "error"][code], "results": records}
    for message in messages:
        if warning := re.fullmatch(r"tetro: input: warning: (.*)", message):
            reply.setdefault("warnings", []).append(warning[1])
        elif "error" not in reply:
            error = re.fullmatch(r"tetro: input(?::(\d+):(\d+))?: (?:grid (\d+): )?(.*)", message)
            numbers = zip(["line", "column", "grid"], error.groups())
            reply |= {key: int(number) for key, number in numbers if int(number or 0)}
            reply["error"] = error[4]
    return reply


def validated(options, test):
    Path("input").write_bytes(test)
    command = ["validate", "--format=jsonl"]
    _, [reply], _ = one_shot(command, options, ("--sides", "--cells", "--crlf"), "input")
    reply.pop("grid", None)
    if reply["status"] == "ok":
        reply["rows"], reply["cols"] = map(int, test.split()[:2])
    return reply


def checked(options, test, output, answer):
    for name, part in ("input", test), ("output", output), ("answer", answer):
        Path(name).write_bytes(part)
    if "--protocol=kattis" in options:
        command = ["sh", "-c", 'tetro check --protocol kattis "$@" input answer . <output', "sh"]
        statuses, report = {42: "accepted", 43: "wrong_answer"}, "judgemessage.txt"
    else:
        command = ["sh", "-c", 'tetro check --protocol testlib "$@" input output answer told', "sh"]
        statuses, report = {0: "accepted", 1: "wrong_answer", 2: "wrong_format"}, "told"
    taken = [option for option in options if option.startswith(("--layout", "--skip"))]
    code = subprocess.run([*command, *taken], capture_output=True).returncode
    status = "jury_fault" if code == 3 else statuses[code]
    return {"status": status, "detail": Path(report).read_text("utf-8").removesuffix("\n")}


# ---- Requests of every kind ----


def random_batch(draw, options):
    def grid():
        rows, cols = draw.randint(3, 7), draw.randint(4, 7)
        cells = [[draw.randint(1, 1000) for _ in range(cols)] for _ in range(rows)]
        if "--layout=bare" in options:  # a first column of 0, 1, 2... is refused
            counts = draw.random() < 0.4
            return [[at, *row] if counts else row for at, row in enumerate(cells)]
        return [*cells, []] if "--layout=blocks" in options else [[rows, cols], *cells]

    if draw.random() < 0.1:
        header = b"{'descr': '<i2', 'fortran_order': False, 'shape': (2, 4, 4), }\n"
        if draw.random() < 0.5:  # a last side of 1 draws a warning
            header = header.replace(b"4, 4", b"16, 1")
        return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + draw.randbytes(64)
    end = "\r\n" if "--crlf" in options else "\n"
    lines = [line for _ in range(draw.choice([1, 1, 1, 3])) for line in grid()]
    return "".join(" ".join(map(str, line)) + end for line in lines).encode()


def perhaps_damaged(draw, data):
    at = draw.randint(0, len(data))
    junk = draw.choice([b"x", b"\0", b'"\\', b"\xff", b"\n", b"\nsolve 3\n", "\u2028".encode()])
    damaged = [
        b"",
        data[:at],
        data[:at] + junk + data[at:],
        data[:at] + data[at + 9 :],
        data[: data.rfind(b"\n", 0, -1) + 1],
        b"#" + draw.randbytes(40),
    ]
    return draw.choice(damaged) if draw.random() < 0.4 else data


def random_case(draw, options):
    """Returns a request and the reply to expect. For a request that must be refused, the second
    item is a phrase that the error must contain."""
    end = draw.choice(["\n", "\n", "\r\n"])
    batch = perhaps_damaged(draw, random_batch(draw, options))
    kind = draw.choice(["solve"] * 4 + ["check"] * 4 + ["validate"] * 2 + ["refused"])
    if kind == "refused":
        verb, count, word = draw.choice(
            [("solver", 1, "not a verb"), ("quit", 0, "not a verb"), ("solve", 0, "0 parts")]
            + [("validate", 2, "2 parts"), ("check", 1, "1 part"), ("check", 9, "9 parts")]
            + [("compare", 1, "1 part"), ("compare", 3, "3 parts")]
        )
        return request(verb, *[batch] * count, end=end), word
    if kind != "check":
        reply = solved(options, batch) if kind == "solve" else validated(options, batch)
        return request(kind, batch, end=end), reply
    sums = [record.get("sum", 0) for record in solved(options, batch)["results"]]
    right = "".join(f"{total}\n" for total in sums).encode()
    parts = [batch, draw.choice([right, b"7\n", b"seven\n", perhaps_damaged(draw, right)])]
    if draw.random() < 0.3 and (reply := checked(options, *parts, right))["status"] != "jury_fault":
        reply["detail"] = re.sub(": piece .*", "", reply["detail"])
        return request("compare", parts[1], right, end=end), reply
    if draw.random() < 0.5:
        # The command needs a jury's answer, and a right one changes no verdict.
        return request(kind, *parts, end=end), checked(options, *parts, right)
    parts.append(perhaps_damaged(draw, right))
    return request(kind, *parts, end=end), checked(options, *parts)


def assert_reply(line, sent, expected):
    reply = json.loads(line)
    if isinstance(expected, str):
        assert reply.keys() == {"status", "error"}, (sent, reply)
        assert reply["status"] == "refused" and expected in reply["error"], (sent, reply)
    else:
        # The commands print only the detail. Other tests look at what the message says.
        assert bool(reply.pop("message", None)) == ("detail" in expected), (sent, reply)
        assert reply == expected, (sent, reply, expected)


OVERSIZED = f"check {LIMIT} 0 1\n".encode(), "the limit is 256 MiB"


def send_in_random_writes(draw, pipe, cases):
    def send(data):
        view = memoryview(data)
        while view:
            view = view[os.write(pipe, view[: int(2 ** draw.uniform(0, 14))]) :]

    waiting = []
    for case in cases:
        waiting += [draw.choice([b"", b"", b"", b"\n", b"\r\n\n"]), case[0]]
        if case is OVERSIZED or len(waiting) > 1000:
            send(b"".join(waiting))
            waiting = []
        if case is OVERSIZED:
            with open(pipe, "wb", closefd=False) as file:
                file.writelines([b"solve 0\n" * (1 << 17)] * (LIMIT >> 20) + [b"x"])
    send(b"".join(waiting))


def mixed(seed, count, kinds, *options):
    """Sends `count` requests, drawn from `kinds` different ones, and checks every reply. The
    worker's memory must not grow meanwhile."""
    print("seed", seed)
    draw = random.Random(int(seed))
    pool = [random_case(draw, options) for _ in range(int(kinds))]
    cases = draw.choices(pool, k=int(count))
    cases[draw.randrange(len(cases) // 2, len(cases))] = OVERSIZED
    with worker(*options) as process:
        arguments = draw, process.stdin.fileno(), cases
        sender = threading.Thread(target=send_in_random_writes, args=arguments, daemon=True)
        sender.start()
        known, sizes = {}, []
        for number, (sent, expected) in enumerate(cases):
            line = process.stdout.readline()
            if known.get(sent) != line:
                assert_reply(line, sent, expected)
                known[sent] = line
            if MEASURES_MEMORY and number in (len(cases) // 10, len(cases) - 1):
                sizes.append(mebibytes(process, "VmHWM"))
        sender.join()
    assert not sizes or sizes[1] - sizes[0] < 2, sizes
    print(*sorted({json.loads(line)["status"] for line in known.values()}))


# ---- Pipes and sockets ----


def transports():
    """Sends each request in packets, and waits for its reply before sending the next."""
    batch = GRID * 9000
    ways = [(os.pipe(), 4096)]
    if sys.platform == "linux":
        pair = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        ways += [(os.pipe2(os.O_DIRECT), 4096), ([end.detach() for end in pair], 100_000)]
    for (their_input, requests), packet in ways:
        replies, their_output = os.pipe()
        os.set_blocking(their_input, False)
        os.set_blocking(their_output, False)
        with worker(stdin=their_input, stdout=their_output), open(replies, "rb") as file:
            os.close(their_input)
            os.close(their_output)
            for count in [1, 9000, 2] + [9000] * 11:  # after 1 MiB the worker enlarges its pipe
                data = request("solve", batch[: count * len(GRID)])
                for at in range(0, len(data), packet):
                    os.write(requests, data[at : at + packet])
                time.sleep(0.005)  # so that a long reply finds its pipe full
                line = file.readline()
                assert line.count(b'"sum":10,') == count and b'"status":"ok"' in line
            os.close(requests)


# ---- Memory ----


def huge_outputs():
    """Judges outputs near the size limits. Each is `start`, then blanks, and then `ending`, and is
    `size` bytes long. The parts `before` and `after` surround it in the request."""
    spare, blanks = 64 << 20, b" " * (1 << 20)
    # Each grid of this array takes 4 bytes, and lets the checker read 12 more of the output.
    header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (1000, 2, 2), }\n"
    tiny = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + b"\1" * 4000
    cases = {
        "the longest allowed": ("compare", [], b"10", spare + 3, b"", [b"10\n"], "accepted"),
        "a byte longer": ("compare", [], b"10", spare + 4, b"", [b"10\n"], "wrong_answer"),
        "past the limit": ("compare", [], b"x", LIMIT + 1, b"", [b"10"], "wrong_format"),
        "the answer is read": ("check", [GRID], b"10", LIMIT + 1, b"", [b"11"], "jury_fault"),
        "the output is last": ("check", [GRID], b"9", spare + 99, b"", [], "wrong_answer"),
        "an unseen end": ("check", [tiny], b"4\n" * 1000, spare + 9000, b"4", [], "wrong_answer"),
    }
    with worker() as process:
        for name, (verb, before, start, size, ending, after, status) in cases.items():
            sizes = [*map(len, before), size, *map(len, after)]
            line = " ".join([verb, *map(str, sizes)]).encode() + b"\n"
            whole, rest = divmod(size - len(start + ending), len(blanks))
            output = [start, *[blanks] * whole, blanks[:rest], ending]
            reply = ask(process, line, *before, *output, *after)
            assert reply["status"] == status, (name, reply)
            assert ask(process, request("compare", b"7", b"7"))["status"] == "accepted", name
        assert not MEASURES_MEMORY or mebibytes(process, "VmHWM") < 100


def huge_reply():
    """The reply is many times larger than the request, and must not be held in memory whole."""
    count = 400_000
    with worker("-k", "-j1") as process:
        process.stdin.write(request("solve", b"1 4\n1 1 1 1\n1 4\n1 x 1 1\n" * (count // 2)))
        process.stdin.flush()
        line = process.stdout.readline()
        assert line.count(b'"sum":4,') == line.count(b'"error":') - 1 == count // 2
        assert f'{{"grid":{count},'.encode() in line[-400:]
        assert mebibytes(process, "VmHWM") < 16 < len(line) / 2**20 / 1.5


def gives_back():
    """The worker must free its memory after each large request. One is exactly at the limit."""
    row = b"1000 " * 999_999 + b"1000\n"
    with worker() as process:
        assert ask(process, request("solve", GRID))["status"] == "ok"
        usual = mebibytes(process, "VmRSS")
        for pieces in [
            [b"solve %d\n" % LIMIT, GRID, b"#" + b"." * ((1 << 20) - len(GRID) - 2) + b"\n"]
            + [b"#" + b"." * ((1 << 20) - 2) + b"\n"] * 255,
            [request("solve", b"5 1000000\n" + row * 5)],
            [request("check", b"4 1000000\n" + row * 4, b"4000")],
            [request("solve", b"2 1000000\n" + row * 2)],
        ]:
            assert ask(process, *pieces)["status"] in ("ok", "accepted")
            assert ask(process, request("solve", GRID))["status"] == "ok"
            assert mebibytes(process, "VmRSS") < usual + 4


def short_of_memory():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (48 << 20, 48 << 20))

    with worker(preexec_fn=limit) as process:
        # The first request does not fit in memory. The second fits, but its parsed cells do not.
        for batch in GRID * 5_000_000, b"1 4\n" + b"1 " * 16_000_000:
            assert_reply(json.dumps(ask(process, request("solve", batch))), "", "out of memory")
            assert ask(process, request("solve", GRID))["results"][0]["sum"] == 10


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
