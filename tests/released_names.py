"""The public names of each release, with their parameters."""

import importlib
import inspect
import json
import sys
from pathlib import Path

_NAMES = {
    file.stem.removeprefix("names-"): json.loads(file.read_text("utf-8"))
    for file in sorted((Path(__file__).parent / "fixtures").glob("names-*.json"))
}
_HOST_FACING = {f"frontends.{name}" for name in ("bot", "console", "host", "received", "tool")}


def modules(host_facing):
    listed = ((release, module) for release in _NAMES for module in _NAMES[release])
    return [(release, m) for release, m in listed if (m in _HOST_FACING) == host_facing]


def assert_they_hold(release, module):
    old = importlib.import_module(f"astrpathcompass.{module}")
    assert old is sys.modules[old.__name__]
    for name, parameters in _NAMES[release][module].items():
        value = old
        for part in name.split("."):
            value = getattr(value, part)
        if parameters is not None:
            signature = inspect.signature(value)
            names = parameters.split()
            assert [name for name in signature.parameters if name in names] == names, name
            added = [p for p in signature.parameters.values() if p.name not in names]
            assert all(p.default is not p.empty for p in added), name
