"""Where each data set comes from, and where it is kept."""

import json
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Download:
    """One file, and the addresses that serve it."""

    file: str
    urls: list[str]
    hash: str
    bytes: int | None = None
    members: str | None = None  # for a zip archive, a pattern for the inner paths to keep
    member_count: int = 1

    def is_in(self, place: Path) -> bool:
        """Whether this folder holds the file or, for an archive, all its members."""
        found = sum(path.is_file() for path in place.glob(self.members or self.file))
        return found >= self.member_count


@dataclass(frozen=True, repr=False)
class Source:
    """A data set, corpus or table of vectors that can be downloaded."""

    name: str
    citation: str
    terms: str
    downloads: list[Download]
    advice: str = ""  # what else to try when the download fails
    archive: str = ""  # the address of a .tar.gz that holds all the files, to save requests

    @property
    def bytes(self) -> int | None:
        """The size of all its files, if known."""
        return sum(download.bytes or 0 for download in self.downloads) or None

    def __repr__(self) -> str:
        return f"Source({self.name!r}, citation={self.citation!r}, terms={self.terms!r})"


def _read_sources() -> dict[str, Source]:
    facts = json.loads(Path(__file__).with_name("sources.json").read_bytes())
    return {
        name: Source(name, **entry | {"downloads": [Download(**one) for one in entry["downloads"]]})
        for name, entry in facts.items()
    }


SOURCES = _read_sources()


def user_cache() -> Path:
    """This user's own cache folder, such as ~/.cache/sentlab."""
    import pooch

    return Path(pooch.os_cache("sentlab"))


def folder() -> Path:
    """The data folder: $SENTLAB_DATA if set, else the user's cache folder. It may not exist yet."""
    chosen = os.environ.get("SENTLAB_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_cache()
