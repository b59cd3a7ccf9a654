"""Takes the place of PyInstaller's own hook, which adds every library and header of Arrow.

The libraries that these modules link to are found without it.
"""

from PyInstaller.utils.hooks import collect_delvewheel_libs_directory, collect_submodules

# A library such as libarrow_python.so only looks like a module.
hiddenimports = collect_submodules(
    "pyarrow", filter=lambda name: "test" not in name and "libarrow" not in name
)
datas, binaries = collect_delvewheel_libs_directory("pyarrow")  # empty except on Windows
