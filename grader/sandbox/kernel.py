"""The system calls that Python does not wrap, or not in every build.

A Python that was built against old kernel headers, as conda-forge's is, has no pidfds or memfds.
"""

import ctypes
import errno
import os
import signal

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION = 0x20080522
PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434  # the same on x86-64 and arm64
MFD_CLOEXEC = 1

_libc = ctypes.CDLL(None, use_errno=True)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def call(name: str, *arguments: object) -> int:
    widened = [ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, name)(*widened)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
    return result


def pidfd_open(pid: int) -> int:
    return call("syscall", PIDFD_OPEN, pid, 0)


def pidfd_send_signal(pidfd: int, number: int) -> None:
    call("syscall", PIDFD_SEND_SIGNAL, pidfd, number, None, 0)


def memfd_create(name: bytes) -> int:
    return call("memfd_create", name, MFD_CLOEXEC)


def die_with_parent() -> None:
    """The kernel watches the thread that forked us, so only a main thread may do the forking."""
    call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def drop_privileges() -> None:
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())


def can_filter() -> bool:
    """A kernel that takes filters gets as far as objecting to this one's null address."""
    try:
        call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, 0, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT
    return False


def load_filter(instructions: bytes) -> None:
    program = _Program(len(instructions) // 8, instructions)
    call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0)
