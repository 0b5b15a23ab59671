"""Output files that appear whole or not at all."""

import bz2
import errno
import gzip
import io
import lzma
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO

from reductions.instances.errors import InputError

_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    # Without a name and a time in the header, the same text gives the same bytes.
    ".gz": lambda raw: gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}
_OPEN_DESCRIPTOR = re.compile(r"/dev/(stderr$|fd/)|/proc/\w+/fd/")


@contextmanager
def atomic_output(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 text stream whose content replaces the file only if the block ends normally.

    The suffixes .gz, .bz2 and .xz compress. Standard output ("-"), devices and pipes are written
    directly. `BrokenPipeError` is left as it is, so that a command can end quietly under ``head``.
    """
    to_stdout = str(path) in ("-", "/dev/stdout")
    try:
        if to_stdout:
            yield sys.stdout
            sys.stdout.flush()
            return
        target = Path(path)
        direct = _OPEN_DESCRIPTOR.match(str(path)) or (target.exists() and not target.is_file())
        with open(target, "ab") if direct else _replacing(Path(os.path.realpath(target))) as raw:
            compressor = _COMPRESSORS.get(target.suffix.lower(), nullcontext)
            with compressor(raw) as binary, io.TextIOWrapper(binary, "utf-8", newline="") as stream:
                yield stream
    except BrokenPipeError:
        raise
    except (OSError, UnicodeEncodeError) as error:
        cause = getattr(error, "strerror", None) or error
        name = "standard output" if to_stdout else path
        raise InputError(f"{name}: cannot write it: {cause}") from None


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb", buffering=0) as file:
            if target.exists():
                shutil.copymode(target, temporary)
            # The caller closes its stream; the descriptor must outlive that to be synced.
            with open(file.fileno(), "wb", closefd=False) as stream:
                yield stream
            os.fsync(file.fileno())
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
