"""The best tetromino placement in a grid: the largest sum of four covered cells.

>>> import tetro
>>> tetro.solve([[1, 2, 3, 4], [5, 9, 9, 1], [9, 9, 2, 1]])
36

Every call releases the GIL while it works, and may be made from several threads at once.
"""

from tetro import _core
from tetro._arrays import locate, solve, solve_stack
from tetro._batches import solve_file
from tetro._errors import DataError, DataNote, DataWarning
from tetro._judging import check, compare, validate
from tetro._results import Placement, Record, Verdict

__all__ = [
    "DataError",
    "DataNote",
    "DataWarning",
    "Placement",
    "Record",
    "Verdict",
    "check",
    "compare",
    "locate",
    "solve",
    "solve_file",
    "solve_stack",
    "validate",
]
__version__: str = _core.version()

# Pickles and tracebacks then name the package, and not a private module that may move.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
