"""A folder that appears whole or not at all, and never in place of other files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from reductions.instances.errors import InputError


def require_room(directory: str | PathLike[str]) -> Path:
    """Call this before long work, so that a folder that cannot be used is refused at once."""
    target = Path(os.path.realpath(directory))
    if target == Path.cwd() or (target.exists() and (target.is_file() or any(target.iterdir()))):
        raise InputError(f"{directory}: it is in use; a bundle needs a new or empty folder")
    above = next(folder for folder in target.parents if folder.exists())
    if not above.is_dir() or not os.access(above, os.W_OK):
        raise InputError(f"{directory}: cannot make a folder in {above}")
    return target


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A hidden folder, which takes the target's name only if the block ends normally."""
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        draft.mkdir(parents=True)
        yield draft
        # This fails if something has been put in the target meanwhile.
        draft.rename(target)
    except OSError as error:
        raise InputError(f"{target}: cannot write it: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
