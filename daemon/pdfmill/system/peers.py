"""Which user is at the other end of a TCP connection within this machine. See sock_diag(7)."""

import ipaddress
import socket
import struct

Address = tuple[str, int]

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST = 4, 20, 1
_ANY_STATE = _ANY_COOKIE = 0xFFFFFFFF
_LISTENING = 10
_HEADER = struct.Struct("=IHHII")
_QUESTION = struct.Struct("=BBxxI2s2s16s16sIII")
_ANSWER = struct.Struct("=xB62xII")
"""Of `inet_diag_msg`: the state, the user and the inode."""


def user_of(client: Address, server: Address) -> int | None:
    """The owner of the client's socket. None if it has been closed, or the kernel will not say."""
    hosts = [ipaddress.ip_address(host) for host, _ in (client, server)]
    family = socket.AF_INET if hosts[0].version == 4 else socket.AF_INET6
    question = _QUESTION.pack(
        *(family, socket.IPPROTO_TCP, _ANY_STATE),
        *(port.to_bytes(2) for _, port in (client, server)),
        *(host.packed for host in hosts),
        *(0, _ANY_COOKIE, _ANY_COOKIE),
    )
    header = _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST, 0, 0)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.connect((0, 0))
            kernel.send(header + question)
            answer = kernel.recv(4096, socket.MSG_DONTWAIT)
    except OSError:
        return None
    if _HEADER.unpack_from(answer)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    state, user, inode = _ANSWER.unpack_from(answer, _HEADER.size)
    # A socket that lingers after its close has no inode, and may be reported as root's. Where no
    # connection matches, the kernel answers with whatever listens on the client's port.
    return user if inode and state != _LISTENING else None
