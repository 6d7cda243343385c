"""Where this copy of the book is published. repository.json is the one place that says."""

import json
import re
import subprocess
from dataclasses import asdict, dataclass

from tools.files import ROOT, write_text

FILE = ROOT / "repository.json"
# Colab opens notebooks from GitHub alone. The forms are the Code button's and the address bar's.
GITHUB = re.compile(
    r"""(?: (?:https://)?(?:www\.)?github\.com/ | git@github\.com: | ssh://git@github\.com/ )
    (?P<owner>[A-Z\d][\w-]*) / (?P<name>\.?[\w-][\w.-]*?) (?:\.git)?
    (?: /tree/(?P<branch>[\w.-]+) )?  # with more slashes, a branch can't be told from a folder
    /? (?:[?\#][\w=&\#-]*)?""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
BRANCH = re.compile(r"\w[\w-]*([./][\w-]+)*", re.ASCII)


@dataclass(frozen=True)
class Repository:
    url: str
    branch: str

    @classmethod
    def parse(cls, url, branch=None):
        """Both parts go into code that readers run, so nothing unusual is let through."""
        if not (found := GITHUB.fullmatch(url.strip())):
            raise ValueError("the address must have the form https://github.com/OWNER/NAME")
        if (found["owner"], found["name"]) == ("OWNER", "NAME"):
            raise ValueError("put your repository's own owner and name in place of OWNER/NAME")
        if branch is None:
            branch = found["branch"] or "main"
        if found["branch"] not in (None, branch):
            raise ValueError(f"the address names the branch {found['branch']!r}, not {branch!r}")
        if not BRANCH.fullmatch(branch):
            raise ValueError(f"{branch!r} is not a plain name of a branch or tag, such as 'main'")
        return cls(f"https://github.com/{found['owner']}/{found['name']}", branch)

    def on_github(self, path):
        return f"{self.url}/blob/{self.branch}/{path}"

    def on_colab(self, path):
        name = self.url.removeprefix("https://github.com/")
        return f"https://colab.research.google.com/github/{name}/blob/{self.branch}/{path}"


def read():
    """The repository, or None while its address is not set."""
    stored = json.loads(FILE.read_bytes())
    return Repository.parse(stored["url"], stored["branch"]) if stored["url"] else None


def checkout(folder=ROOT):
    """A local checkout at its last commit, for pip to install from."""
    command = ["git", "-C", folder, "rev-parse", "--is-shallow-repository", "HEAD"]
    shallow, commit = subprocess.check_output(command, text=True).split()
    if shallow == "true":  # pip's partial clone of one can start processes until memory runs out
        raise ValueError("pip cannot install from a shallow clone; run `git fetch --unshallow`")
    return Repository(folder.as_uri(), commit)


def write(repository):
    stored = asdict(repository) if repository else {"url": None, "branch": "main"}
    write_text(FILE, json.dumps({"version": 1, **stored}, indent=2) + "\n")
