"""What happens to one file on disk, and how it is taken back. Writing in place keeps modes, owners and links."""

import os
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize


class Changed(OSError):
    def __init__(self) -> None:
        super().__init__("something else changed it meanwhile")


class Step(NamedTuple):
    old_path: str | None  # None: it is created
    new_path: str | None  # None: it is deleted
    before: bytes = b""
    after: bytes = b""
    mode: int = 0  # for bringing back a deleted file

    @property
    def paths(self) -> list[str]:
        return [path for path in dict.fromkeys((self.old_path, self.new_path)) if path]

    def present(self) -> list[str]:
        """Those of its paths that exist. A disk that ignores case has a file under both, so its listing decides."""
        found = [path for path in self.paths if os.path.lexists(path)]
        if len(found) == 2 and found[0].casefold() == found[1].casefold():
            listed = {normalize("NFC", name) for name in os.listdir(os.path.dirname(found[0]))}
            return [path for path in found if normalize("NFC", os.path.basename(path)) in listed]
        return found

    def contents(self) -> dict[str, bytes]:
        present = self.present()
        if any(os.path.realpath(path) != path or not os.path.isfile(path) for path in present):
            raise Changed
        return {path: Path(path).read_bytes() for path in present}

    def finds(self, data: bytes) -> bool:
        """Whether the file is in its old place alone, with these bytes."""
        try:
            return self.contents() == ({self.old_path: data} if self.old_path else {})
        except OSError:
            return False

    def is_torn(self, data: bytes) -> bool:
        """Whether these bytes are what is left when writing the new ones stops short, or writing the old ones back."""
        from rapidfuzz.distance import Prefix  # needed only after a failure

        restored = Prefix.similarity(data, self.before)
        written = restored + Prefix.similarity(data[restored:], self.after[restored:])
        return data not in (self.before, self.after) and data[written:] == self.before[written:]

    def perform(self) -> None:
        _turn(self.old_path, self.new_path, None if self.old_path and self.before == self.after else self.after)
        if self.new_path and self.present() != [self.new_path]:
            raise OSError("the disk kept the old name")

    def revert(self) -> None:
        """From wherever `perform` or an earlier `revert` stopped."""
        path, data = next(iter(self.contents().items()), (None, None))
        _turn(path, self.old_path, None if data == self.before else self.before)
        if self.old_path and not path:
            os.chmod(self.old_path, self.mode)


def _turn(old: str | None, new: str | None, data: bytes | None) -> None:
    if old and not new:
        os.unlink(old)
    elif new:
        os.makedirs(os.path.dirname(new), exist_ok=True)
        if old and old != new:
            os.rename(old, new)
        if data is not None:
            _overwrite(new, data, create=not old)


def _overwrite(path: str, data: bytes, create: bool) -> None:
    # Not truncated first: on a full disk the old bytes must still have their room.
    with open(path, "xb" if create else "r+b") as file:
        file.write(data)
        file.truncate()
