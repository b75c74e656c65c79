"""Who may use a file, by its mode and its access control list."""

import contextlib
import os
import pwd
import struct
from pathlib import Path
from typing import NamedTuple

READ, WRITE, SEARCH = 4, 2, 1
ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"

_ACL_HEADER, _ACL_ENTRY = 4, struct.Struct("<HHI")  # From linux/posix_acl_xattr.h.
_NAMED_USER, _OWNING_GROUP, _NAMED_GROUP = 0x02, 0x04, 0x08


class User(NamedTuple):
    id: int
    groups: frozenset[int]

    @classmethod
    def of(cls, uid: int) -> "User":
        try:
            account = pwd.getpwuid(uid)
        except KeyError:
            return cls(uid, frozenset())
        return cls(uid, frozenset(os.getgrouplist(account.pw_name, account.pw_gid)))


class Permissions(NamedTuple):
    """The rights that apply to each kind of user, as bits of READ, WRITE and SEARCH."""

    owner: int
    group: int
    users: dict[int, int]
    """By user id. The owner is among them."""
    groups: dict[int, int]
    others: int

    @classmethod
    def of(cls, path: Path | str) -> "Permissions":
        status = os.stat(path)
        mask = status.st_mode >> 3 & 7  # With an ACL, the group's bits limit each of its entries.
        users, groups = {}, {status.st_gid: mask}
        with contextlib.suppress(OSError):  # It has no ACL.
            for tag, rights, name in _ACL_ENTRY.iter_unpack(os.getxattr(path, ACL)[_ACL_HEADER:]):
                if tag == _NAMED_USER:
                    users[name] = rights & mask
                elif tag == _OWNING_GROUP:
                    groups[status.st_gid] = rights & mask
                elif tag == _NAMED_GROUP:
                    groups[name] = groups.get(name, 0) | rights & mask
        users[status.st_uid] = status.st_mode >> 6 & 7
        return cls(status.st_uid, status.st_gid, users, groups, status.st_mode & 7)

    def allow(self, user: User, wanted: int) -> bool:
        """As the kernel decides it for anyone but root."""
        if user.id in self.users:
            return has(self.users[user.id], wanted)
        by_group = [rights for group, rights in self.groups.items() if group in user.groups]
        return any(has(rights, wanted) for rights in by_group or [self.others])


def has(rights: int, wanted: int) -> bool:
    return rights & wanted == wanted
