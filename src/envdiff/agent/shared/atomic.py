"""Replacing a file whole or not at all."""

from __future__ import annotations

import contextlib
import errno
import os
import stat

_IRREPLACEABLE = (errno.EBUSY, errno.EACCES, errno.EROFS)


def _is_stream(path: str) -> bool:
    """A device or pipe is written to in place: renaming over /dev/null would destroy it."""
    if os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def check_writable(path: str) -> None:
    if _is_stream(path):
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if os.path.isdir(target) or path.endswith(os.sep):
        raise OSError(errno.EISDIR, "it is a folder")
    if not os.path.isdir(folder):
        raise OSError(errno.ENOENT, "its folder does not exist")
    if not os.access(target if os.path.exists(target) else folder, os.W_OK):
        raise OSError(errno.EACCES, "permission denied")


def write(path: str, content: str | bytes) -> None:
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    if _is_stream(path):
        with open(path, "ab") as stream:
            stream.write(data)
        return
    check_writable(path)
    target = os.path.realpath(path)
    try:
        _replace(target, data)
    except OSError as error:
        # A file that is mounted into a container can be written, but not replaced.
        if error.errno not in _IRREPLACEABLE or not os.path.isfile(target):
            raise
        with open(target, "r+b") as file:
            file.write(data)
            file.truncate()


def _replace(target: str, data: bytes) -> None:
    scratch = os.path.join(os.path.dirname(target), f".envdiff-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            if os.path.exists(target):
                os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, target)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(scratch)
        raise
