"""Usage: cluster.py files|stack FOLDER

Runs a Dask recipe on a local scheduler with two Dask workers, and kills one of those during a task.
The scheduler and each worker are this same script, started with the argument "serve".
"""

import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
# Dask serves a few pages even with no dashboard, so those are bound to loopback too.
LOCAL = {"host": LOOPBACK, "port": 0, "dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}


def stay_on_loopback(event, arguments):
    """An audit hook that ends the process before it can use any address but loopback."""
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        address = arguments[1]
        if address[0] != LOOPBACK:
            print(f"refused {event} to {address}", file=sys.stderr, flush=True)
            os._exit(9)


async def serve(scheduler=None):
    from distributed import Scheduler, Worker

    node = Worker(scheduler, nthreads=1, **LOCAL) if scheduler else Scheduler(**LOCAL)
    async with node:
        print(node.address, flush=True)
        await node.finished()


def start(cleanup, *arguments):
    command = [sys.executable, __file__, "serve", *arguments]
    process = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    cleanup.callback(process.kill)
    return process


def holds(process, path):
    with suppress(FileNotFoundError):
        return any(link.readlink() == path for link in Path(f"/proc/{process.pid}/fd").iterdir())


def run_and_kill(job, path, workers):
    """Turns `path` into a FIFO, where one task gets stuck. Its worker is killed there."""
    kept = path.rename(path.with_suffix(".kept"))
    os.mkfifo(path)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(job)
        with path.open("wb"):
            while not (stuck := [worker for worker in workers if holds(worker, path)]):
                pass
            kept.replace(path)
            stuck[0].kill()
            stuck[0].wait()
        return result.result()


def main(recipe, folder):
    import dask
    import dask.array
    import numpy as np
    import on_dask
    from distributed import Client
    from support import as_text

    import tetro

    grids = np.random.default_rng(1).integers(1, 1000, (12, 50, 6, 8))
    paths = [Path(folder).resolve() / f"{number}.in" for number in range(len(grids))]
    for path, part in zip(paths, grids, strict=True):
        path.write_bytes(b"".join(map(as_text, part)) if recipe == "files" else part.tobytes())

    with ExitStack() as cleanup:
        scheduler = start(cleanup)
        address = scheduler.stdout.readline().strip()
        workers = [start(cleanup, address) for _ in range(2)]
        client = cleanup.enter_context(Client(address))
        client.wait_for_workers(2)
        if recipe == "files":
            serial = [list(tetro.solve_file(path)) for path in paths]
            ours = run_and_kill(lambda: on_dask.solve_files(client, paths), paths[7], workers)
            subprocess.run([sys.executable, __file__, "example", address, *paths[:2]], check=True)
        else:
            load = dask.delayed(lambda path: np.frombuffer(path.read_bytes(), grids.dtype))
            parts = [dask.array.from_delayed(load(path), (2400,), grids.dtype) for path in paths]
            stack = dask.array.concatenate([part.reshape(50, 6, 8) for part in parts])
            sums = on_dask.solve_chunks(stack.rechunk((70, 3, 5)))  # these cut through the grids
            serial = tetro.solve_stack(grids.reshape(-1, 6, 8)).tolist()
            ours = run_and_kill(sums.compute, paths[7], workers).tolist()
        assert ours == serial
        assert sorted(worker.poll() or 0 for worker in workers) == [-signal.SIGKILL, 0]


if __name__ == "__main__":
    signal.alarm(100)
    sys.addaudithook(stay_on_loopback)
    sys.path.append(str(Path(__file__).parents[2] / "docs/examples"))
    role = sys.argv.pop(1)
    if role == "serve":
        asyncio.run(serve(*sys.argv[1:]))
    elif role == "example":
        import runpy

        runpy.run_module("on_dask", run_name="__main__")
    else:
        main(role, sys.argv[1])
