"""What an indexing process does with a file. It stands alone so that the process imports little else."""

from ..core.source import Source
from ..index.record import Record
from ..syntax import extract


def parsed_record(source: Source) -> Record:
    return Record.of(extract.facts(source))
