import pytest

from support.files import commit_all, write_files


@pytest.fixture
def committed(bridge, project):
    """As `bridge`, with the files in a first commit."""

    def open_one(files, **options):
        write_files(project, files)
        commit_all(project)
        return bridge(**options)

    return open_one
