"""The system calls that confined code may make. Any other fails with EPERM.

The list holds on its own wherever a wall is silent: Landlock does not govern a file's mode, times
or attributes, nor truncation before ABI 3, nor signals before ABI 6. libseccomp compiles it once in
the warm parent, around a stand-in pid that each fork replaces with its own.
"""

import errno
import fcntl
import mmap
import os
import signal
import struct
import termios
from collections.abc import Iterator

from grader.sandbox import kernel
from grader.sandbox.errors import Unavailable

ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek sendfile close dup dup2 dup3
    pipe pipe2 ftruncate stat lstat fstat newfstatat statx access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat
    brk munmap mremap mprotect msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield exit exit_group restart_syscall
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_getres gettimeofday time times getrusage getrlimit getrandom getcpu sysinfo uname
    getpid getppid gettid getuid geteuid getgid getegid getgroups wait4 waitid
"""
# Harmless to skip in a folder that one process owns and that is about to be thrown away, and
# needed by the likes of shutil.copy and sqlite3. Really made, they would reach shared files.
SKIPPED = "chmod fchmod fchmodat flock fsync fdatasync fadvise64"
# The answers that make a library take its older or plainer path.
MISSING = "clone3 openat2 renameat2 close_range copy_file_range"
UNSUPPORTED = "fallocate listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr"

THREAD = 0x10F00  # CLONE_THREAD, CLONE_SIGHAND, CLONE_FILES, CLONE_FS and CLONE_VM
NOT_THREAD = 0x7E02F080  # any new namespace, CLONE_PARENT, CLONE_VFORK, CLONE_PTRACE, CLONE_PIDFD
FCNTL = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_GETLK")
IOCTL = ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD")
ADVICE = (0, 1, 2, 3, 4, 8, 14)  # NORMAL, RANDOM, SEQUENTIAL, WILLNEED, DONTNEED, FREE, HUGEPAGE
OWN_CLOCKS = (*range(12), -6, -2)  # the host's, and this process's and thread's by the id 0
ALL_BITS = 2**32 - 1
STAND_IN = 0x5EC0_11D5  # above every real pid

Test = tuple[int, int, int]  # an argument's position, a mask, and the value under that mask


def _conditional() -> Iterator[tuple[str, list[Test]]]:
    yield "clone", [(0, THREAD | NOT_THREAD, THREAD)]
    for number in range(signal.SIGRTMIN):
        if number != signal.SIGCONT:  # or a run could undo the meter's pause
            yield "kill", [(0, ALL_BITS, STAND_IN), (1, ALL_BITS, number)]
            yield "tgkill", [(0, ALL_BITS, STAND_IN), (2, ALL_BITS, number)]
    yield from (("sched_getaffinity", [(0, ALL_BITS, pid)]) for pid in (0, STAND_IN))
    yield "prlimit64", [(0, ALL_BITS, 0), (2, 2**64 - 1, 0)]  # reading only
    for name, flags in (("open", 1), ("openat", 2)):
        yield name, [(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)]
        yield name, [(flags, os.O_ACCMODE, os.O_WRONLY)]
        yield name, [(flags, os.O_ACCMODE, os.O_RDWR)]
    # Shared anonymous memory outlives its mapping, where no meter sees it.
    yield "mmap", [(3, mmap.MAP_SHARED, 0)]
    yield "mmap", [(3, mmap.MAP_ANONYMOUS, 0)]
    yield from (("madvise", [(2, ALL_BITS, advice)]) for advice in ADVICE)
    yield from (("fcntl", [(1, ALL_BITS, getattr(fcntl, name))]) for name in FCNTL)
    yield from (("ioctl", [(1, ALL_BITS, getattr(termios, name))]) for name in IOCTL)
    yield from (("clock_gettime", [(0, ALL_BITS, clock & ALL_BITS)]) for clock in OWN_CLOCKS)


def compile_filter() -> bytes:
    try:
        import pyseccomp as lib
    except (ImportError, RuntimeError, OSError) as error:
        raise Unavailable(
            f"The sandbox needs libseccomp ({error}). Install it: `apt install libseccomp2` or "
            "`dnf install libseccomp`."
        ) from error

    rules = lib.SyscallFilter(lib.ERRNO(errno.EPERM))
    rules.set_attr(lib.Attr.ACT_BADARCH, lib.KILL_PROCESS)

    def add(action: int, name: str, *tests: object) -> None:
        if lib.resolve_syscall(lib.Arch.NATIVE, name) >= 0:  # arm64 lacks the older calls
            rules.add_rule(action, name, *tests)

    for action, names in (
        (lib.ALLOW, ALLOWED),
        (lib.ERRNO(0), SKIPPED),
        (lib.ERRNO(errno.ENOSYS), MISSING),
        (lib.ERRNO(errno.EOPNOTSUPP), UNSUPPORTED),
    ):
        for name in names.split():
            add(action, name)
    for name, tests in _conditional():
        add(lib.ALLOW, name, *(lib.Arg(at, lib.MASKED_EQ, mask, is_) for at, mask, is_ in tests))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        add(lib.ERRNO(0), "fcntl", lib.Arg(1, lib.MASKED_EQ, ALL_BITS, command))
    # Without times it must fail, because that is how Path.touch learns to create the file.
    add(lib.ERRNO(0), "utimensat", lib.Arg(2, lib.NE, 0))

    with os.fdopen(kernel.memfd_create(b"filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def enforce(compiled: bytes) -> None:
    kernel.load_filter(compiled.replace(struct.pack("I", STAND_IN), struct.pack("I", os.getpid())))
