"""The `gh-pages` branch of a remote. Commits are made of objects alone: no checkout, index or branch is touched."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from papernotes.common.problems import RefusalError

NAME = "gh-pages"
_REF = f"refs/heads/{NAME}"
_CREDENTIAL = re.compile(r"(?<=://)[^/\s@]*@")


class Branch:
    def __init__(self, repository: Path, remote: str, folder: str) -> None:
        """`folder` is the collection's. A site made from another folder is not ours to replace unasked."""
        self._repository, self._remote = repository, remote
        self._trailer = f"Deployed-by: notes, from <{quote(folder) or '.'}>"
        listed = self._git("ls-remote", "--", remote, _REF).splitlines()
        self.tip = next((line.split()[0] for line in listed if line.endswith(f"\t{_REF}")), "")
        if self.tip:
            options = ("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
            self._git("fetch", *options, "--", remote, _REF)

    def read(self, name: str) -> bytes | None:
        is_there = self.tip and self._git("ls-tree", self.tip, "--", name)
        return self._run("cat-file", "blob", f"{self.tip}:{name}") if is_there else None

    def is_ours(self) -> bool:
        """GitHub itself commits `CNAME` when a domain is set, and we keep that."""
        if not self.tip:
            return True
        ours = self._git("rev-list", "-1", "--first-parent", "--fixed-strings", f"--grep={self._trailer}", self.tip)
        return bool(ours) and set(self.changes(ours)) <= {"CNAME"}

    def changes(self, tree: str) -> dict[str, str]:
        """Each path that differs from the branch, with `A`, `M` or `D`."""
        base = self.tip or self._git("mktree")
        fields = self._git("diff-tree", "-r", "-z", "--no-renames", "--name-status", base, tree).split("\0")
        return dict(zip(fields[1::2], fields[::2], strict=False))

    def store(self, files: Mapping[str, Path], scratch_index: Path) -> str:
        """As a tree, byte for byte, whatever the repository says of line ends, filters or ignored files."""
        paths = b"".join(
            b'"' + re.sub(rb'["\\\n\r]', lambda byte: b"\\%03o" % byte[0][0], os.fsencode(file)) + b'"\n'
            for file in files.values()
        )
        blobs = self._git("hash-object", "-w", "--no-filters", "--stdin-paths", given=paths).split()
        listing = "".join(f"100644 {blob}\t{name}\0" for name, blob in zip(files, blobs, strict=True))
        options = ("--add", "--no-split-index", "-z", "--index-info")
        self._git("update-index", *options, given=listing.encode(), index=scratch_index)
        return self._git("write-tree", index=scratch_index)

    def push(self, tree: str, subject: str) -> None:
        """On top of the tip that we read, so git refuses it if anyone has pushed since."""
        parent = ["-p", self.tip] if self.tip else []
        commit = self._git("commit-tree", *parent, "-m", subject, "-m", self._trailer, tree)
        self._git("push", "--no-follow-tags", "--recurse-submodules=no", "--", self._remote, f"{commit}:{_REF}")

    def _git(self, *arguments: str, given: bytes = b"", index: Path | None = None) -> str:
        return os.fsdecode(self._run(*arguments, given=given, index=index)).rstrip("\n")

    def _run(self, *arguments: str, given: bytes = b"", index: Path | None = None) -> bytes:
        environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
        command = ["git", "-c", "core.fsmonitor=false", *arguments]
        result = subprocess.run(
            command, cwd=self._repository, env=environment, input=given, capture_output=True, check=False
        )
        if result.returncode:
            said = _CREDENTIAL.sub("", result.stderr.decode(errors="replace").strip())
            raise RefusalError(f"error: git {arguments[0]} failed, so nothing was deployed:\n{said}")
        return result.stdout
