"""What is supported, and what the lock gives each system."""

from collections import Counter
from importlib import import_module

import pytest
from packaging.requirements import Requirement

NEEDED_EVERYWHERE = {"numba", "llvmlite", "numpy", "pyside6-essentials", "scikit-learn"}


@pytest.fixture
def systems():
    return import_module("systems")


def pins_for(system, machine, python):
    lines = import_module("launch").LOCK.read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    facts = {
        "sys_platform": system,
        "platform_machine": machine,
        "python_full_version": f"{python}.0",
    }
    return [pin for pin in pins if not pin.marker or pin.marker.evaluate(facts)]


def test_each_supported_system_gets_one_version_of_each_package(systems):
    for supported in systems.SUPPORTED:
        for python in supported.pythons():
            pins = pins_for(supported.system, supported.machine, systems.dotted(python))
            counts = Counter(pin.name for pin in pins)
            assert set(counts.values()) == {1}
            assert set(counts) >= NEEDED_EVERYWHERE
            computer = systems.Computer(
                supported.system, supported.machine, supported.oldest_release, python
            )
            assert systems.why_unsupported(computer) == ""


def test_macs_get_the_last_versions_with_wheels_for_them():
    pins = {
        pin.name: next(iter(pin.specifier)).version for pin in pins_for("darwin", "x86_64", "3.13")
    }
    assert pins["numba"].startswith("0.62.")
    assert pins["pyside6-essentials"].startswith("6.11.")


@pytest.mark.parametrize(
    ("computer", "way_out"),
    [
        (("win32", "arm64", (), (3, 13)), "64-bit"),
        (("win32", "win32", (), (3, 13)), "64-bit"),
        (("win32", "amd64", (), (3, 15)), "Install Python 3.14"),
        (("darwin", "x86_64", (14, 1), (3, 14)), "Install Python 3.13"),
        (("darwin", "arm64", (12, 7, 6), (3, 12)), "macOS 13.0"),
        (("linux", "x86_64", (2, 31), (3, 11)), "glibc 2.34"),
        (("linux", "x86_64", (), (3, 11)), "glibc 2.34"),
        (("linux", "riscv64", (2, 40), (3, 11)), "Linux x86-64"),
    ],
)
def test_an_unsupported_system_is_told_what_it_needs(computer, way_out, systems):
    assert way_out in systems.why_unsupported(systems.Computer(*computer))


def test_the_x64_python_on_an_arm_computer_is_supported(systems, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("platform.machine", lambda: "ARM64")
        patch.setattr("sysconfig.get_platform", lambda: "win-amd64")
        patch.setattr("sys.platform", "win32")
        computer = systems.this_computer()
    assert systems.why_unsupported(computer._replace(python=(3, 13))) == ""
