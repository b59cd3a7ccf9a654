"""Tells PyInstaller about the modules that are imported by name."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = [
    *collect_submodules("workbench", filter=lambda name: ".boosters." not in name),
    *collect_submodules("chardet"),
]
# As source files: numba keys its cache on them, and exports carry the runtime's text.
module_collection_mode = "py"
