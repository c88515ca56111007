"""Working out where the scripts that a call runs are likely to write, without opening any."""

import contextlib
import re
from dataclasses import replace

from ...capture import Reading
from ...readers import dispatch, free_text
from ...readers.file_effects import MAY_WRITE, READS, WRITES, Access, Effects
from ...readers.found_paths import ExhaustedError, Found
from ...support import limits, paths
from ...support.errors import StorageError
from ...support.file_types import role_of
from ..compass import Compass
from .written_file_scan import Leads

_LANGUAGES = {
    **dict.fromkeys(("py", "pyw"), "python"),
    **dict.fromkeys(("sh", "bash", "zsh"), "shell"),
    **dict.fromkeys(("bat", "cmd"), "cmd"),
    "ps1": "powershell",
}
_SHEBANG = re.compile(r"#!.*?(python|sh\b|$)", re.MULTILINE)
# A folder beside the script stands for the one that it will be run in.
_FUTURE_CWD = "<cwd>"
_MOST_PATHS, _MOST_RUN = 200, 8
Accesses = dict[str, Access]


class KnownScripts:
    """Remembers the paths in the scripts that the agent has written, and nothing of their text."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._known: dict[str, Effects] = {}

    def learn(self, reading: Reading) -> None:
        for path, text in reading.effects.bodies.items():
            if _is_code(path) or _SHEBANG.match(text):
                new = _read(paths.normalise(path), text[: limits.SCRIPT_CHARS])
                old = self._known.pop(_key(path), new)  # an edit brings only a part
                access, globs = _latest(old.access | new.access), _latest(old.globs | new.globs)
                self._known[_key(path)] = Effects(access, globs)
            if len(self._known) > limits.SCRIPTS:
                del self._known[next(iter(self._known))]

    def add_leads(self, leads: Leads, reading: Reading) -> Leads:
        """Add where a call's scripts write. Ask before its hits are stored over their last run."""
        effects = reading.effects
        access: Accesses = {}
        globs: Accesses = {}
        cwds = [*reading.folders, *filter(None, [reading.cwd])]
        run = self._scripts_among(effects.access)
        for script in run:  # grows while it is read: a script may run another
            known = self._known.get(_key(script), Effects())
            found = _placed(known.access, _folder(script), cwds)
            access |= found
            globs |= _placed(known.globs, _folder(script), cwds)
            inner = [path for path in self._scripts_among(found) if _key(path) in self._known]
            run += [path for path in inner if path not in run][: _MOST_RUN - len(run)]
        made_before = self._made_before(run, reading)
        recalled = set(made_before).difference(access, leads.named, reading.mentioned)
        for path in made_before:
            how = MAY_WRITE if role_of(path) == "log" else WRITES
            access[path] = max(how, access.get(path, READS))
        access = {path: max(how, effects.access.get(path, READS)) for path, how in access.items()}
        folders = [*reading.folders, *map(_folder, run[:1])]  # many a script changes into its own
        return leads._replace(
            effects=replace(effects, access=effects.access | access, globs=globs | effects.globs),
            hinted=[*access, *reading.mentioned],
            recalled=recalled,
            other_cwds=list(dict.fromkeys(folders)),
        )

    def _scripts_among(self, access: Accesses) -> list[str]:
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


def _read(script: str, text: str) -> Effects:
    cwd = paths.join(paths.parent(script), _FUTURE_CWD)
    found = Found.on_host(script)
    mentioned = free_text.mentioned(free_text.bounded(text), [cwd], found)
    shebang = _SHEBANG.match(text)
    language = _LANGUAGES.get(paths.extension(script))
    if shebang and not language:
        language = {"python": "python", "sh": "shell"}.get(shebang[1])
    if language:
        with contextlib.suppress(ExhaustedError):  # what was found until then stands
            found.queue(language, text, cwd)
            dispatch.read_waiting(found)
    access = dict.fromkeys(mentioned, MAY_WRITE) | found.effects.access
    written = sorted((path for path in access if access[path] is not READS), key=access.__getitem__)
    return Effects({path: access[path] for path in written}, found.effects.globs)


def _placed(leads: Accesses, folder: str, cwds: list[str]) -> Accesses:
    """Put each relative path of a script under every folder that the script may run in."""
    stand_in = paths.join(folder, _FUTURE_CWD)
    return {
        paths.rebase(path, stand_in, cwd) if paths.is_under(path, stand_in) else path: access
        for path, access in leads.items()
        for cwd in [*cwds, folder]
    }


def _latest(leads: Accesses) -> Accesses:
    return dict(list(leads.items())[-_MOST_PATHS:])


def _is_code(path: str) -> bool:
    """Whether a file's name is that of code. In a skill's folder its role would not tell."""
    return role_of(f"/{paths.name(path)}") == "code"


def _folder(script: str) -> str:
    return paths.parent(paths.normalise(script))


def _key(path: str) -> str:
    return paths.key(paths.normalise(path))
