"""Looking inside a project file, and making altered copies of it."""

import json
import zipfile


def contents_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("contents.json"))


def with_entries(source, target, replacements):
    """A copy with valid checksums, in which some entries have other bytes."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, replacements.get(name) or old.read(name))
    return target


def with_contents(source, target, contents):
    return with_entries(source, target, {"contents.json": json.dumps(contents)})


def mappings_in(value):
    """Every mapping within some JSON, the innermost first."""
    if isinstance(value, list):
        return [mapping for item in value for mapping in mappings_in(item)]
    if isinstance(value, dict):
        return [*mappings_in(list(value.values())), value]
    return []
