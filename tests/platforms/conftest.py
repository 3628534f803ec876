import zipfile

import pytest


@pytest.fixture
def wheels(tmp_path):
    """`wheels(tag, ...)` gives a new folder with a wheel of `sample==1.0` for each tag."""

    def make(*tags):
        folder = tmp_path / f"wheels-{len(list(tmp_path.glob('wheels-*')))}"
        folder.mkdir()
        for tag in tags:
            with zipfile.ZipFile(folder / f"sample-1.0-{tag}.whl", "w") as wheel:
                wheel.writestr("sample.py", "")
                wheel.writestr("sample-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n")
                wheel.writestr("sample-1.0.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
                wheel.writestr("sample-1.0.dist-info/RECORD", "")
        return folder

    return make


@pytest.fixture
def requirements(tmp_path):
    path = tmp_path / "requirements.txt"
    path.write_text("sample==1.0\n")
    return path
