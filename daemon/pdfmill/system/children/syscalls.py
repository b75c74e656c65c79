"""The system calls that a child may make. Any other answers that the kernel has no such call."""

import contextlib
import errno
import os
import socket

import seccompy
from seccompy import Action, ArgCmp, CmpOp, Filter

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice
    copy_file_range open openat creat close close_range dup dup2 dup3 fcntl flock ioctl pipe pipe2
    fsync fdatasync ftruncate fallocate fadvise64 readahead memfd_create
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat

    brk mmap munmap mremap mprotect madvise msync mincore mlock mlock2 munlock membarrier
    mbind get_mempolicy set_mempolicy

    fork vfork execve exit exit_group wait4 waitid arch_prctl prctl rseq set_tid_address
    set_robust_list futex futex_waitv restart_syscall sched_yield sched_getaffinity
    sched_setaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min getcpu getpriority getpid getppid gettid getpgrp getpgid getsid
    getuid geteuid getresuid getgid getegid getresgid getgroups getrlimit setrlimit getrusage
    uname sysinfo getrandom

    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times timerfd_create timerfd_settime timerfd_gettime
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd eventfd2

    recvfrom recvmsg recvmmsg getsockname getpeername getsockopt setsockopt shutdown bind
"""
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat
    setxattr fsetxattr lsetxattr listxattr flistxattr llistxattr
"""
"""Landlock does not guard metadata. These succeed and do nothing, so that copying a file works."""
_SIGNALLING = ("kill", "tgkill")
_FLAGS_ARGUMENT = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
_CLONE_NEWUSER = 0x10000000
_SOCKET_TYPE = 0xF  # The other bits of the argument are flags.


def can_filter() -> bool:
    try:
        return bool(seccompy.arch()) and seccompy.supported()
    except OSError:
        return False


def restrict(*, network: bool, signals_are_scoped: bool, unix_sockets_are_scoped: bool) -> None:
    """What Landlock has scoped already need not be refused here."""
    rules = Filter(default=Action.ERRNO | errno.ENOSYS)
    for name in _ALLOWED.split():
        with contextlib.suppress(ValueError):  # Newer architectures lack the oldest calls.
            rules.allow(name)
    for name in _IGNORED.split():
        with contextlib.suppress(ValueError):
            rules.errno(name, 0)
    # clone3 hides its flags from a filter. It is not allowed, so the C library falls back on clone.
    rules.allow("clone", args=[_lacks(0, _CLONE_NEWUSER)])
    rules.allow("prlimit64", args={0: 0})
    for name in _SIGNALLING:
        rules.allow(name, args=None if signals_are_scoped else {0: os.getpid()})
        rules.errno(name, errno.EPERM)
    _limit_sockets(rules, network=network, unix=unix_sockets_are_scoped or not network)
    rules.load()


def _limit_sockets(rules: Filter, *, network: bool, unix: bool) -> None:
    """A filter cannot see an address, so `unix` must be false if the child could connect to any.

    CUDA needs to open a Unix socket, though not to connect it.
    """
    # Not datagrams, which can be sent to a path with no connection.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        is_unix = [ArgCmp(0, CmpOp.EQ, socket.AF_UNIX), _is_of_type(kind)]
        rules.allow("socketpair", args=is_unix)
        if unix:
            rules.allow("socket", args=is_unix)
    if network:
        rules.allow("connect")
        for family in (socket.AF_INET, socket.AF_INET6):
            for kind, own in (
                (socket.SOCK_STREAM, socket.IPPROTO_TCP),
                (socket.SOCK_DGRAM, socket.IPPROTO_UDP),
            ):
                for protocol in (0, own):
                    wanted = ArgCmp(0, CmpOp.EQ, family), ArgCmp(2, CmpOp.EQ, protocol)
                    rules.allow("socket", args=[*wanted, _is_of_type(kind)])
    for name, flags in _FLAGS_ARGUMENT.items():  # TCP Fast Open would connect to a closed port.
        rules.allow(name, args=[_lacks(flags, socket.MSG_FASTOPEN)])
    for name in ("socket", "socketpair", "connect"):
        rules.errno(name, errno.EACCES)


def _lacks(argument: int, flag: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, 0, mask=int(flag))


def _is_of_type(kind: int) -> ArgCmp:
    return ArgCmp(1, CmpOp.MASKED_EQ, kind, mask=_SOCKET_TYPE)
