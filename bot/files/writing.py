"""Writes files that only their owner may read."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

from bot.base.errors import InputError


def write_private(path: Path, text: str) -> None:
    """Whole or not at all. A new file is for its owner alone; an old one keeps its owner and permissions.

    A CSV gets the mark that tells Excel it is UTF-8.
    """
    content = text.encode("utf-8-sig" if path.suffix == ".csv" else "utf-8")
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
            path.write_bytes(content)
            return
        target = path.resolve()
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as cleanup:
            with NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.", delete=False) as draft:
                # A failure must not leave members' words, or a password, in a hidden file.
                cleanup.callback(Path(draft.name).unlink, missing_ok=True)
                draft.write(content)
                if target.exists():
                    old = target.stat()
                    os.fchown(draft.fileno(), old.st_uid, old.st_gid)
                    os.fchmod(draft.fileno(), old.st_mode)
            Path(draft.name).replace(target)
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", path) from None
