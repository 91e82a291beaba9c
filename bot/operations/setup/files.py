"""Checks a config before setup writes it."""

from pathlib import Path
from tempfile import NamedTemporaryFile

from bot.base.errors import InputError
from bot.domain.config import Config
from bot.engine.loading import load_config


def checked(path: Path, text: str) -> Config:
    """The config that this text would be, if it were saved at `path`."""
    try:
        with NamedTemporaryFile(dir=path.resolve().parent, prefix=f".{path.name}.") as draft:
            draft.write(text.encode())
            draft.flush()
            return load_config(Path(draft.name))
    except InputError as error:
        raise InputError(str(error).replace(draft.name, f"{path} as setup would write it")) from None
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", path.parent) from None
