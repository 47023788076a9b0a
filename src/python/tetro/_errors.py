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
    """A result may not be what was meant, as for a .npy array whose last side is 1."""


class DataNote(UserWarning):
    """A title, headings or labels were dropped. Nothing is wrong."""


_FLAG = re.compile(r"--(layout [a-z]+|skip-(?:lines|cols)(?: \d+)?|all-cells|crlf)( (?=--))?")


def _as_keyword(flag: re.Match[str]) -> str:
    name, _, value = flag[1].replace("-", "_").partition(" ")
    if name == "layout":
        value = f'"{value}"'
    elif not name.startswith("skip_"):
        value = "True"
    keyword = f"{name}={value}" if value else name
    return f"{keyword}, " if flag[2] else keyword


def spell_keywords(message: str) -> str:
    """Spells the tool's flags as keywords, each in its place in the sentence.

    A message may quote the user's input, which must not change. Flags come only after any quote.
    """
    kept, quote, advice = message.rpartition('"')
    return kept + quote + _FLAG.sub(_as_keyword, advice)


def describe(
    cause: str, grid: int | None, line: int | None, column: int | None, file: str = "-"
) -> str:
    """Puts the place before a message from the library."""
    numbers = {"line": line, "column": column, "grid": grid}
    place = [] if file == "-" else [file]
    place += [f"{name} {number}" for name, number in numbers.items() if number]
    text = spell_keywords(cause)
    return f"{', '.join(place)}: {text}" if place else text


def data_error(
    cause: str,
    grid: int | None,
    line: int | None = None,
    column: int | None = None,
    file: str = "-",
) -> DataError:
    """The DataError for a message from the library. bridge.c calls this by name."""
    return DataError(describe(cause, grid, line, column, file), grid, line, column)
