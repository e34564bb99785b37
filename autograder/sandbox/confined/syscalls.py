"""The system calls that a student's code may make on Linux. Any other fails with EPERM.

Landlock guards the contents of files. This guards the rest: sockets of every kind, signals, new
processes, other processes' memory and limits, and the modes, owners and times of files.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios

_FILES = """read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close
close_range dup dup2 dup3 pipe pipe2 stat lstat fstat newfstatat statx statfs fstatfs access
faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir
unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync fadvise64 umask sendfile"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier"
_WAITING = """poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait futex
nanosleep clock_nanosleep pause sched_yield restart_syscall sendto recvfrom getsockname"""
_SELF = """exit exit_group rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend
sigaltstack alarm setitimer getitimer set_robust_list set_tid_address rseq getpid getppid gettid
getuid geteuid getgid getegid getgroups getrlimit getrusage times time gettimeofday clock_gettime
clock_getres getrandom getcpu sched_getaffinity sysinfo uname"""
# Copying a file ends with these, so they report success and do nothing.
_IGNORED = "chmod fchmod fchmodat utimensat listxattr llistxattr flistxattr flock"

_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


class Filter:
    """Compiled once in the template, because compiling takes longer than loading."""

    def __init__(self) -> None:
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

        def rule(action: int, name: str, *conditions: object) -> None:
            # Not every processor, or every libseccomp, has every call.
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

        def allow(name: str, argument: int, mask: int, value: int) -> None:
            rule(seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

        for name in f"{_FILES} {_MEMORY} {_WAITING} {_SELF}".split():
            rule(seccomp.ALLOW, name)
        for name in _IGNORED.split():
            rule(seccomp.ERRNO(0), name)
        # Before Linux 6.2, Landlock lets a file that may only be read be truncated as it is opened.
        for name, flags in (("open", 1), ("openat", 2)):
            allow(name, flags, os.O_TRUNC, 0)
            allow(name, flags, os.O_ACCMODE, os.O_WRONLY)
            allow(name, flags, os.O_ACCMODE, os.O_RDWR)
        # A filter cannot read clone3's flags. This answer makes the C library use clone.
        rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
        whole = 2**32 - 1
        allow("prlimit64", 0, whole, 0)
        # A stream pair, which asyncio needs, can reach nothing but its own other end.
        allow("socketpair", 1, 0xF, socket.SOCK_STREAM)
        for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
            allow("fcntl", 1, whole, getattr(fcntl, f"F_{command}"))
        for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
            allow("ioctl", 1, whole, request)

        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))

    def load(self, libc: ctypes.CDLL) -> None:
        if libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, self._program, 0, 0):
            raise OSError(ctypes.get_errno(), "The kernel refused a seccomp filter")
