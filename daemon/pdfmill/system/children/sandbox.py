"""What a child may reach, and how it shuts itself in. A hostile file may take a child over.

Landlock keeps it from files, signals and other processes' memory. seccomp keeps it from the rest.
"""

import contextlib
import functools
import importlib.util
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, AccessNet, Ruleset, Scope

from pdfmill.system.children import syscalls

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_WRITE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_MAKE_FILES = _WRITE | AccessFS.MAKE_REG
"""But no links or pipes, which the daemon would follow or wait on."""
_REMOVE = AccessFS.REMOVE_DIR | AccessFS.REMOVE_FILE | AccessFS.REFER
_OWN = _READ | _MAKE_FILES | _REMOVE | AccessFS.MAKE_DIR | AccessFS.MAKE_SYM
_FOR_FILES = _WRITE | AccessFS.EXECUTE | AccessFS.IOCTL_DEV
"""The rights that the kernel accepts for anything but a folder."""
_SCOPES_SINCE, _UNIX_SOCKETS_SINCE = 6, 9  # Versions of Landlock's ABI.

_PROGRAM_FOLDERS = ("bin", "lib", "lib64", "libexec", "sbin", "share", "ssl", "pyvenv.cfg")
_SYSTEM = """
    /dev/random /dev/urandom /dev/zero /nix/store /sys/devices/system /sys/fs/cgroup /sys/kernel/mm
    /proc/cpuinfo /proc/meminfo /proc/self /proc/stat /proc/sys/vm
    /etc/fonts /etc/group /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/nsswitch.conf
    /etc/os-release /etc/passwd /etc/ssl/openssl.cnf /var/cache/fontconfig
"""
_FOR_NETWORK = """
    /etc/gai.conf /etc/host.conf /etc/hosts /etc/resolv.conf /etc/services
    /etc/ca-certificates /etc/crypto-policies /etc/pki/ca-trust /etc/pki/tls/certs /etc/ssl/certs
"""
_NAMED_BY_VARIABLES = """
    LD_LIBRARY_PATH TESSDATA_PREFIX CURL_CA_BUNDLE REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE
"""
_FOR_GPUS = "/proc/driver/nvidia /proc/devices /proc/modules /sys/bus/pci /sys/devices /sys/module"
_GPUS = ("nvidia*", "dri", "kfd")


@dataclass(frozen=True, slots=True)
class Sandbox:
    """What a child gets besides the installed programs and libraries."""

    reads: tuple[Path, ...] = ()
    workspace: Path | None = None
    """A folder to read and make plain files in. Any path in a reply must lie in it."""
    owns: tuple[Path, ...] = ()
    """Folders to use freely, as for models. The daemon reads nothing from them."""
    modules: tuple[str, ...] = ()
    """Those that it must be able to import, wherever they are."""
    runs_models: bool = False
    """Whether it gets a temporary folder, shared memory, GPUs and the daemon's variables."""
    network: bool = False
    closed_ports: tuple[int, ...] = ()


@functools.cache
def missing_protections() -> list[str]:
    """Those that the kernel lacks, or that a container or a systemd unit withholds."""
    found = {"Landlock": _landlock_version(), "seccomp": syscalls.can_filter()}
    return [name for name, is_there in found.items() if not is_there]


def is_users_own(folder: str) -> bool:
    """Whether a folder on `sys.path` is there only since the user works in it.

    `python -m` and scripts put such a folder there, and it may well hold `.env` and the results.
    """
    path, script = Path(folder).resolve(), getattr(sys.modules["__main__"], "__file__", None)
    places = Path.cwd(), Path(os.path.expanduser("~")).resolve()
    return any(place.is_relative_to(path) for place in places) or bool(
        script and Path(script).resolve().parent == path
    )


def confine(sandbox: Sandbox, libraries: list[str], missing: list[str]) -> None:
    """For good. Call it while this is the only thread, since it binds no other that exists.

    Only protections that the daemon found `missing` are left out. If another fails, this raises.
    """
    version = _landlock_version()
    if "Landlock" not in missing:
        _restrict_files(sandbox, libraries)
    if "seccomp" not in missing:
        syscalls.restrict(
            network=sandbox.network,
            signals_are_scoped=version >= _SCOPES_SINCE,
            unix_sockets_are_scoped=version >= _UNIX_SOCKETS_SINCE,
        )


def _landlock_version() -> int:
    try:
        return landlockpy.abi_version()
    except OSError:
        return 0


def _restrict_files(sandbox: Sandbox, libraries: list[str]) -> None:
    ports = AccessNet.CONNECT_TCP if sandbox.closed_ports else AccessNet.NONE
    with Ruleset(handled_net=ports, scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path, access in _grants(sandbox, libraries):
            with contextlib.suppress(OSError):  # It is not there, or not for this user anyway.
                rules.allow_path(path, access if os.path.isdir(path) else access & _FOR_FILES)
        if ports:  # Landlock can only allow, so closing one port takes a rule for each other.
            for port in set(range(1, 2**16)).difference(sandbox.closed_ports):
                rules.allow_port(port, ports)
        rules.restrict()


def _grants(sandbox: Sandbox, libraries: list[str]) -> Iterator[tuple[str | Path, AccessFS]]:
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    readable: list[str | Path] = [
        *(Path(prefix, folder) for prefix in prefixes for folder in _PROGRAM_FOLDERS),
        *(path for name in _NAMED_BY_VARIABLES.split() for path in os.getenv(name, "").split(":")),
        *_SYSTEM.split(),
        *(_FOR_NETWORK.split() if sandbox.network else ()),
        *(_FOR_GPUS.split() if sandbox.runs_models else ()),
        *libraries,
        *sandbox.reads,
    ]
    yield from ((path, _READ) for path in readable)
    yield from ((path, _OWN) for path in sandbox.owns)
    yield "/dev/null", _WRITE
    for module in ("pdfmill", *sandbox.modules):
        yield from _source_of(module)
    if sandbox.workspace:
        yield sandbox.workspace, _MAKE_FILES
    if sandbox.runs_models:
        yield "/dev/shm", _OWN
        yield "/proc/self/task", _WRITE  # CUDA names its threads.
        for device in (path for pattern in _GPUS for path in Path("/dev").glob(pattern)):
            yield device, _WRITE | AccessFS.READ_DIR | AccessFS.IOCTL_DEV


def _source_of(module: str) -> Iterator[tuple[Path, AccessFS]]:
    """A module may lie outside the libraries: in an editable install, or where the user works."""
    spec = importlib.util.find_spec(module.partition(".")[0])
    if not spec or not spec.origin or not spec.has_location:
        return
    source = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
    yield source, _READ
    if is_users_own(str(source.parent)):
        yield source.parent, AccessFS.READ_DIR  # Python lists a folder to import from it.
        yield from ((sibling, _READ) for sibling in source.parent.glob("*.py"))
