"""What speaks for a file as the place of a report's fix."""

from typing import NamedTuple


class FileSignals(NamedTuple):
    text: float  # BM25 for the whole report, as a share of the best file's
    title: float  # the same for its title
    prose: float  # and for its sentences
    function: float  # the same for the file's best function
    function_name: float  # and for its best name
    names: float  # how much of the title the names of its definitions hold
    path: float  # how much of the report its path holds, as a share of the best
    frame: float  # 1 for a trace's deepest frame in the project, 1/2 for the next
    in_trace: float
    mentioned: float  # by its path or its module's name
    defines: float  # a rare name that the report writes as code
    base: float  # of a type that the report names
    message: float  # its strings have an error message or a quotation
    history: float  # commits with subjects like the report changed it
    imported: float = 0  # by the files that seem best on the signals above
    neighbours: float = 0  # in the same folder as those


# Fitted by tests/bench/report_quality.py --fit.
FILE_WEIGHTS = FileSignals(1.33, 0.68, 1.21, 3.07, 0.8, 0.02, 0.83, 0.82, 1.47, 0.92, 1.99, 1.22, 1.71, 1.32, 1.95, 1.0)
