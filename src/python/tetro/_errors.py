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
    keywords = ", ".join(map(_as_keyword, re.findall(_FLAG, cause)))
    text = f"{cause} (in Python: {keywords})" if keywords else cause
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
