"""Builds tetro._core, with the library compiled in as src/lib/sources.mk describes it."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


def read(path: str) -> str:
    return Path(path).read_text(encoding="utf-8")


def read_settings() -> dict[str, list[str]]:
    text = read("src/lib/sources.mk").replace("\\\n", " ")
    return {name: words.split() for name, words in re.findall(r"(?m)^(\w+) *=(.*)$", text)}


SETTINGS = read_settings()
(TIER_SOURCE,) = SETTINGS["TIER_SOURCE"]
(VERSION,) = re.findall(r'#define TETRO_VERSION "(.*)"', read("include/tetro.h"))


def plain_sources() -> list[str]:
    patterns = [
        f"src/lib/{folder}/{below}*.c"
        for folder in SETTINGS["LIBRARY_FOLDERS"]
        for below in ("", "*/")
    ]
    found = [path for pattern in [*patterns, "src/python/*.c"] for path in glob(pattern)]
    return sorted(path for path in found if path != TIER_SOURCE)


def simde_flags(compiler: list[str]) -> list[str]:
    """As in the Makefile: the copy in SIMDE_DIR, else the system's, else one that is fetched."""
    if folder := os.environ.get("SIMDE_DIR"):
        if not Path(folder, "simde/simde-common.h").exists():
            sys.exit(f"SIMDE_DIR must be the full path of the folder that holds simde/: {folder}")
        return ["-isystem", folder]
    probe = [*compiler, "-E", "-include", "simde/hedley.h", "-x", "c", os.devnull]
    if subprocess.run(probe, capture_output=True, check=False).returncode == 0:
        return []
    folder = "build/simde"
    fetch = ["sh", "src/lib/simd/fetch-simde.sh", folder]
    if not Path(folder, "simde/simde-common.h").exists() and subprocess.call(fetch) != 0:
        sys.exit("For pip, set SIMDE_DIR in the environment to the full path of that folder.")
    return ["-isystem", folder]


def tier_flags(compiler: list[str]) -> dict[str, list[str]]:
    """For each tier of the compiler's target."""
    machine = subprocess.check_output([*compiler, "-dumpmachine"], text=True).split("-")[0]
    tiers = SETTINGS.get(f"TIERS_{machine.replace('arm64', 'aarch64')}", [])
    common = simde_flags(compiler)
    if "-O2" in compiler:
        common += SETTINGS["TIER_OPTIMIZE"]
    if "clang" not in subprocess.check_output([*compiler, "--version"], text=True):
        common += SETTINGS["TIER_GCC_FLAGS"]
    return {
        tier: [*common, f"-DTIER_{tier}", *SETTINGS.get(f"TIER_FLAGS_{tier}", [])]
        for tier in SETTINGS["TIERS_anywhere"] + tiers
    }


class BuildWithTiers(build_ext):  # type: ignore[misc]
    """setuptools gives all sources the same flags, but each tier needs its own."""

    def build_extension(self, extension: Extension) -> None:
        compiler = self.compiler.compiler_so
        # In newer setuptools, CFLAGS replaces Python's flags, its -O with them.
        if not any(flag.startswith("-O") for flag in compiler):
            compiler.append("-O2")
        # Python's own flags define signed overflow, which costs the library's loops their speed.
        compiler[:] = [flag for flag in compiler if flag not in ("-fwrapv", "-fno-strict-overflow")]
        common = [*SETTINGS["LANGUAGE"], "-pthread", "-fvisibility=hidden"]

        def compile_one(source: str, folder: str, flags: list[str]) -> str:
            output = os.path.join(self.build_temp, folder)
            (made,) = self.compiler.compile([source], output, extra_postargs=common + flags)
            return str(made)

        jobs = [(TIER_SOURCE, tier, flags) for tier, flags in tier_flags(compiler).items()]
        jobs += [(source, "plain", []) for source in extension.sources]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda job: compile_one(*job), jobs))

        # A libtetro of another version in the same process must not stand in for this one.
        own_symbols = [] if sys.platform == "darwin" else ["-Wl,-Bsymbolic"]
        self.compiler.link_shared_object(
            objects,
            self.get_ext_fullpath(extension.name),
            extra_postargs=["-pthread", *own_symbols],
        )


setup(
    version=VERSION,
    ext_modules=[Extension("tetro._core", plain_sources(), py_limited_api=True)],
    cmdclass={"build_ext": BuildWithTiers},
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build": {"build_base": "build/wheel"}},
)
