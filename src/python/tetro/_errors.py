"""The exception and the warnings, and their wording."""

import re


class DataError(ValueError):
    """The data is malformed, cut short or past a limit.

    `grid`, `line` and `column` (in bytes) count from 1, and are None where they do not apply.
    """

    def __init__(
        self,
        message: str,
        grid: int | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.grid = grid
        self.line = line
        self.column = column


class DataWarning(UserWarning):
    """A result may not be what was meant: what looks like labels was summed, for example."""


class DataNote(UserWarning):
    """A title, headings or labels were dropped. Nothing is wrong."""


_FLAG = r"--(layout [a-z]+|skip-lines \d+|skip-cols \d+|crlf)"

# The library's advice on these is for the tool's users.
_ADVICE = {
    r"this is a zip archive": "for an .npz file, pass an array from numpy.load to solve_stack",
    r"this is (gzip|zstd|xz|bzip2) data;": (
        "solve_file decompresses a path that ends in .gz, .xz or .bz2, and from Python 3.14 .zst"
    ),
}


def _as_keyword(flag: str) -> str:
    name, _, value = flag.replace("-", "_").partition(" ")
    return f'{name}="{value}"' if name == "layout" else f"{name}={value or True}"


def describe(
    cause: str, grid: int | None, line: int | None, column: int | None, file: str = "-"
) -> str:
    """Puts the place before a message, and spells the tool's flags in it as keywords too."""
    numbers = {"line": line, "column": column, "grid": grid}
    place = [] if file == "-" else [file]
    place += [f"{name} {number}" for name, number in numbers.items() if number]
    advice = [words for start, words in _ADVICE.items() if re.match(start, cause)]
    in_python = ", ".join(advice or map(_as_keyword, re.findall(_FLAG, cause)))
    text = f"{cause} (in Python: {in_python})" if in_python else cause
    return f"{', '.join(place)}: {text}" if place else text


def data_error(
    cause: str,
    grid: int | None,
    line: int | None = None,
    column: int | None = None,
    file: str = "-",
) -> DataError:
    """bridge.c calls this too."""
    return DataError(describe(cause, grid, line, column, file), grid, line, column)
