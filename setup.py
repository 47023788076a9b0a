"""Builds the extension tetro._core, with the whole library compiled into it.

The library's folders and flags come from src/lib/sources.mk, which the Makefile also reads.
"""

import os
import re
import subprocess
import sys
import sysconfig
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
(ISA_SOURCE,) = SETTINGS["ISA_SOURCE"]
(VERSION,) = re.findall(r'#define TETRO_VERSION "(.*)"', read("include/tetro.h"))

# A free-threaded Python has no stable ABI, so a wheel built for it works only on that version.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")


def plain_sources() -> list[str]:
    patterns = [
        f"src/lib/{folder}/{below}*.c"
        for folder in SETTINGS["LIBRARY_FOLDERS"]
        for below in ("", "*/")
    ]
    found = [path for pattern in [*patterns, "src/python/*.c"] for path in glob(pattern)]
    return sorted(path for path in found if path != ISA_SOURCE)


def simde_flags(compiler: list[str]) -> list[str]:
    """As in the Makefile: the copy in SIMDE_DIR, else an installed one, else a downloaded one."""
    if folder := os.environ.get("SIMDE_DIR"):
        if not Path(folder, "simde/simde-common.h").exists():
            sys.exit(f"SIMDE_DIR must be the full path of the folder that holds simde/: {folder}")
        return ["-isystem", folder]
    probe = [*compiler, "-E", "-include", "simde/hedley.h", "-x", "c", os.devnull]
    if subprocess.run(probe, capture_output=True, check=False).returncode == 0:
        return []
    for prefix in [*os.environ.get("HOMEBREW_PREFIX", "").split(), *SETTINGS["SIMDE_PREFIXES"]]:
        if Path(prefix, "include/simde/simde-common.h").exists():
            return ["-isystem", f"{prefix}/include"]
    folder = "build/simde"
    download = ["sh", "src/lib/simd/download-simde.sh", folder]
    if not Path(folder, "simde/simde-common.h").exists() and subprocess.call(download) != 0:
        sys.exit("For pip, set SIMDE_DIR in the environment to the full path of that folder.")
    return ["-isystem", folder]


def target_of(compiler: list[str]) -> str:
    return subprocess.check_output([*compiler, "-dumpmachine"], text=True)


def isa_flags(compiler: list[str], architecture: str) -> dict[str, list[str]]:
    """Maps each instruction set of the architecture to the flags that compile it."""
    (architecture,) = SETTINGS.get(f"ARCH_{architecture}", [architecture])
    common = simde_flags(compiler)
    if "-O2" in compiler:
        common += SETTINGS["ISA_OPTIMIZE"]
    if "clang" not in subprocess.check_output([*compiler, "--version"], text=True):
        common += SETTINGS["ISA_GCC_FLAGS"]
    return {
        isa: [*common, f"-DISA_{isa}", *SETTINGS.get(f"ISA_FLAGS_{isa}", [])]
        for isa in SETTINGS["ISAS_anywhere"] + SETTINGS.get(f"ISAS_{architecture}", [])
    }


def take_architectures(command: list[str]) -> list[str]:
    """Removes Apple's -arch flags from the command, and returns what they named, once each."""
    names = []
    while "-arch" in command:
        index = command.index("-arch")
        names.append(command[index + 1])
        del command[index : index + 2]
    return sorted(set(names))


class BuildWithIsas(build_ext):  # type: ignore[misc]
    """setuptools gives all sources the same flags, but each instruction set needs its own."""

    def build_extension(self, extension: Extension) -> None:
        compiler = self.compiler.compiler_so
        # In newer setuptools, CFLAGS replaces Python's own flags, which may leave no -O at all.
        if not any(flag.startswith("-O") for flag in compiler):
            compiler.append("-O2")
        # Python's own flags make signed overflow wrap, which slows the library's loops.
        compiler[:] = [flag for flag in compiler if flag not in ("-fwrapv", "-fno-strict-overflow")]

        module = self.get_ext_fullpath(extension.name)
        take_architectures(self.compiler.linker_so)
        if names := take_architectures(compiler):
            # A Python for macOS may ask for two architectures. Each must be built separately.
            parts = [os.path.join(self.build_temp, f"{name}.so") for name in names]
            for name, part in zip(names, parts, strict=True):
                self.build_for(name, ["-arch", name], extension.sources, part)
            os.makedirs(os.path.dirname(module), exist_ok=True)
            subprocess.check_call(["lipo", "-create", *parts, "-output", module])
        else:
            self.build_for(target_of(compiler).split("-")[0], [], extension.sources, module)

    def build_for(self, architecture: str, flags: list[str], sources: list[str], path: str) -> None:
        compiler = [*self.compiler.compiler_so, *flags]
        common = [*flags, *SETTINGS["LANGUAGE"], "-pthread", "-fvisibility=hidden"]

        def compile_one(source: str, folder: str, own_flags: list[str]) -> str:
            output = os.path.join(self.build_temp, architecture, folder)
            (made,) = self.compiler.compile([source], output, extra_postargs=common + own_flags)
            return str(made)

        jobs = [(ISA_SOURCE, *isa) for isa in isa_flags(compiler, architecture).items()]
        jobs += [(source, "plain", []) for source in sources]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda job: compile_one(*job), jobs))

        # The extension must call its own copy of the library, even if the process has loaded
        # another version of libtetro. That is the default with Apple's linker.
        own_symbols = [] if re.search("darwin|macos", target_of(compiler)) else ["-Wl,-Bsymbolic"]
        self.compiler.link_shared_object(
            objects, path, extra_postargs=[*flags, "-pthread", *own_symbols]
        )


setup(
    version=VERSION,
    ext_modules=[Extension("tetro._core", plain_sources(), py_limited_api=STABLE_ABI)],
    cmdclass={"build_ext": BuildWithIsas},
    options={
        "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
        "build": {"build_base": "build/wheel"},
    },
)
