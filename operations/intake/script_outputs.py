"""Where the scripts that a call runs are likely to write. No script is opened."""

from __future__ import annotations

import contextlib
import os
import re
from typing import NamedTuple

from ...capture import Reading
from ...readers import dispatch, free_text
from ...readers.file_effects import MAY_WRITE, READS, WRITES, Access
from ...readers.found_paths import ExhaustedError, Found
from ...support import limits, paths
from ...support.errors import StorageError
from ...support.file_types import role_of
from ..compass import Compass

_LANGUAGES = {
    **dict.fromkeys(("py", "pyw"), "python"),
    **dict.fromkeys(("sh", "bash", "zsh"), "shell"),
    **dict.fromkeys(("bat", "cmd"), "cmd"),
    "ps1": "powershell",
}
_SHEBANG = re.compile(r"#!.*?(python|sh\b|$)", re.MULTILINE)
# A folder beside the script stands for the one that it will be run in.
_LATER = "<cwd>"
_MOST_PATHS, _MOST_RUN = 200, 8


class ScriptLeads(NamedTuple):
    paths: dict[str, Access]
    globs: dict[str, Access]
    folders: list[str]  # the scripts' own, since many a script changes into that
    recalled: tuple[str, ...] = ()  # those of ``paths`` that are only known from earlier runs


class Scripts:
    """Remembers the paths in the scripts that the agent has written, and nothing of their text."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._known: dict[str, ScriptLeads] = {}

    def learn(self, reading: Reading) -> None:
        for path, text in reading.effects.bodies.items():
            if _is_code(path) or _SHEBANG.match(text):
                new = _read(paths.normalise(path), text[: limits.SCRIPT_CHARS])
                old = self._known.pop(_key(path), new)  # an edit brings only a part
                merged = _latest(old.paths | new.paths), _latest(old.globs | new.globs)
                self._known[_key(path)] = ScriptLeads(*merged, [])
            if len(self._known) > limits.SCRIPTS:
                del self._known[next(iter(self._known))]

    def leads(self, reading: Reading) -> ScriptLeads:
        """Ask before the call's hits are stored, which would hide when a script last ran."""
        leads = ScriptLeads({}, {}, [])
        cwds = [*reading.folders, *filter(None, [reading.cwd])]
        run = self._scripts_among(reading.effects.access)
        for script in run:  # grows while it is read: a script may run another
            folder = paths.parent(paths.normalise(script))
            leads.folders.append(folder)
            known = self._known.get(_key(script), ScriptLeads({}, {}, []))
            found = _placed(known.paths, paths.join(folder, _LATER), [*cwds, folder])
            leads.paths.update(found)
            leads.globs.update(_placed(known.globs, paths.join(folder, _LATER), [*cwds, folder]))
            inner = [path for path in self._scripts_among(found) if _key(path) in self._known]
            run += [path for path in inner if path not in run][: _MOST_RUN - len(run)]
        made_before = self._made_before(run, reading)
        leads = leads._replace(recalled=tuple(at for at in made_before if at not in leads.paths))
        for path in made_before:
            access = MAY_WRITE if role_of(path) == "log" else WRITES
            leads.paths[path] = max(access, leads.paths.get(path, access))
        return leads

    def _scripts_among(self, access: dict[str, Access]) -> list[str]:
        used = (path for path in access if access[path] is not READS)
        return [path for path in used if _is_code(path) or _key(path) in self._known][:_MOST_RUN]

    def _made_before(self, scripts: list[str], reading: Reading) -> list[str]:
        compass, call = self._compass, reading.call
        real = [look.path for look in compass.disk.look(scripts) if look.exists]
        if not real:
            return []
        try:
            return compass.store.written_with(real, call.owner, limits.OUTPUT_FILES)
        except StorageError as error:  # storing the call meets the same cause, and waits
            compass.log.warning(f"Path Compass could not look up a script's outputs: {error}")
            return []


def _read(script: str, text: str) -> ScriptLeads:
    cwd = paths.join(paths.parent(script), _LATER)
    found = Found(os.path.expanduser("~"), os.name == "nt", script)
    mentioned = free_text.mentioned(free_text.bounded(text), cwd, found)
    shebang = _SHEBANG.match(text)
    language = _LANGUAGES.get(paths.extension(script))
    if shebang and not language:
        language = {"python": "python", "sh": "shell"}.get(shebang[1])
    if language:
        with contextlib.suppress(ExhaustedError):  # what was found until then stands
            found.run(language, text, cwd)
            dispatch.read_waiting(found)
    access = dict.fromkeys(mentioned, MAY_WRITE) | found.effects.access
    written = sorted((path for path in access if access[path] is not READS), key=access.__getitem__)
    return ScriptLeads({path: access[path] for path in written}, found.effects.globs, [])


def _placed(leads: dict[str, Access], stand_in: str, cwds: list[str]) -> dict[str, Access]:
    """With each relative path under each of the folders that the script may run in."""
    return {
        paths.rebase(path, stand_in, cwd) if paths.is_under(path, stand_in) else path: access
        for path, access in leads.items()
        for cwd in cwds
    }


def _latest(leads: dict[str, Access]) -> dict[str, Access]:
    return dict(list(leads.items())[-_MOST_PATHS:])


def _is_code(path: str) -> bool:
    """By its name alone, since in a skill's folder every file has the skill's role."""
    return role_of(f"/{paths.name(path)}") == "code"


def _key(path: str) -> str:
    return paths.key(paths.normalise(path))
