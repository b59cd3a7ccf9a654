"""Tells PyInstaller about the modules that are imported by name."""

from PyInstaller.utils.hooks import collect_submodules

hiddenimports = [
    *collect_submodules("workbench", filter=lambda name: ".boosters." not in name),
    *collect_submodules("chardet"),
]
# Compiled, for a quick start, and as source too, since exports carry the runtime's text.
module_collection_mode = "pyz+py"
