"""The systems for which every locked package has a wheel. check_wheels.py proves the list."""

from __future__ import annotations

import platform
import sys
import sysconfig
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # an old Python imports this before the launcher can turn it away
    Version = tuple[int, ...]


class Computer(NamedTuple):
    system: str  # as sys.platform
    machine: str
    release: Version  # of macOS or glibc; empty elsewhere
    python: Version


class Supported(NamedTuple):
    name: str
    system: str
    machine: str
    oldest_release: Version
    newest_python: Version
    uv_platform: str

    def pythons(self) -> list[Version]:
        return [(3, minor) for minor in range(11, self.newest_python[1] + 1)]


SUPPORTED = (
    Supported("Windows x64", "win32", "amd64", (), (3, 14), "x86_64-pc-windows-msvc"),
    Supported(
        "macOS on Apple silicon", "darwin", "arm64", (13, 0), (3, 14), "aarch64-apple-darwin"
    ),
    Supported("macOS on Intel", "darwin", "x86_64", (13, 0), (3, 13), "x86_64-apple-darwin"),
    Supported("Linux x86-64", "linux", "x86_64", (2, 34), (3, 14), "x86_64-manylinux_2_34"),
    Supported("Linux on ARM", "linux", "aarch64", (2, 39), (3, 14), "aarch64-manylinux_2_39"),
)


def dotted(version: Version) -> str:
    return ".".join(str(part) for part in version)


def this_computer() -> Computer:
    machine = platform.machine()
    release = ""
    if sys.platform == "win32":
        # What Python was built for: the x64 one runs on an ARM computer too.
        machine = sysconfig.get_platform().rpartition("-")[2]
    elif sys.platform == "darwin":
        release = platform.mac_ver()[0]
    else:
        library, version = platform.libc_ver()
        release = version if library == "glibc" else ""
    numbers = tuple(int(part) for part in release.split(".") if part.isdigit())
    return Computer(
        system=sys.platform, machine=machine, release=numbers, python=sys.version_info[:2]
    )


def why_unsupported(computer: Computer) -> str:
    """The cause and the way out, or "" on a supported system."""
    for supported in SUPPORTED:
        if (supported.system, supported.machine) == (computer.system, computer.machine):
            return _why_outside(supported, computer)
    if computer.system == "win32":
        return (
            f"Some are not published for this kind of Python ({computer.machine}). "
            'Install Python 3.14 with the "Windows installer (64-bit)", which also runs on ARM, '
            "and start again with that."
        )
    names = ", ".join(supported.name for supported in SUPPORTED)
    return (
        f"Some are not published for {computer.system} on {computer.machine}. Use one of: {names}."
    )


def _why_outside(supported: Supported, computer: Computer) -> str:
    if computer.release < supported.oldest_release:
        part = "macOS" if computer.system == "darwin" else "glibc"
        return (
            f"Qt needs {part} {dotted(supported.oldest_release)} or newer, and this computer has "
            f"{dotted(computer.release) or 'none'}. Update the system, or use another computer."
        )
    if computer.python > supported.newest_python:
        return (
            f"Some are not published for Python {dotted(computer.python)} on {supported.name}. "
            f"Install Python {dotted(supported.newest_python)}, and start again with that."
        )
    return ""
