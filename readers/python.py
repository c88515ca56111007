"""Finding the paths in Python code by working out what its strings add up to."""

import ast
import itertools
import re
import warnings
from collections.abc import Callable, Iterable
from posixpath import splitext

from ..support import limits, paths
from . import program_paths
from .file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access
from .found_paths import MOST_VALUES, UNKNOWN, Found, Values

_SOURCE_NAME = "<pathcompass>"
# The parser would otherwise print its opinion of the agent's escapes into the bot's log.
warnings.filterwarnings("ignore", module=_SOURCE_NAME)


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_JOINS = _names("Path PurePath PosixPath WindowsPath PurePosixPath PureWindowsPath joinpath")
_KEEP_PATH = _names(
    "str fspath expanduser abspath realpath normpath resolve absolute as_posix list"
)
_MOVES = _names("os.rename os.renames os.replace shutil.move")
_COMMANDS = _names("os.system os.popen run call check_call check_output Popen getoutput")
# Even a bare word is a path as the first argument of these, or as the object of these methods.
_OPENERS = _names(
    "open listdir scandir walk mkdir makedirs rmdir rmtree unlink exists isfile isdir"
)
_PATH_METHODS = _names(
    "open read_text read_bytes write_text write_bytes iterdir mkdir rmdir unlink touch stat exists"
    " is_file is_dir"
)
# Their arguments are text, even where they look like paths.
_TEXT_CALLS = _names(
    "print pprint repr len write writelines write_text write_bytes format replace split rsplit"
    " strip lstrip rstrip startswith endswith find index count join sub subn match fullmatch search"
    " findall finditer compile glob iglob rglob fnmatch debug info warning warn error exception"
    " execute dumps loads basename splitext get post put patch delete route getenv setdefault exit"
    " import_module"
)
_READING = re.compile(
    r"read_\w+|load\w*|imread|exists|is_?file|is_?dir|stat|getsize|getmtime|listdir|scandir|walk"
)
_WRITING = re.compile(r"write_(text|bytes)|to_\w+|save\w*|imwrite")
_SEARCH_PATHS = ("sys.path", "os.environ")
_FILE_LIKE = re.compile(r"[/\\]|\.[A-Za-z]\w*$")
_STRING = re.compile(r"""#.*|([rR]?)(?:"([^"\n]*)"|'([^'\n]*)')""")
_TEXT_LINE = re.compile(r"\s*(print|raise|assert)\b|.*\b(sys\.path|re\.\w+|\.write)\b")
_MAGIC = re.compile(r"^([ \t]*)[!%](.*)$", re.MULTILINE)


def read(code: str, cwd: str | None, found: Found) -> None:
    tree = _parse(code)
    if tree is None and (magics := _MAGIC.findall(code)):  # IPython's !command and %cd
        found.queue("shell", "\n".join(command for _, command in magics), cwd)
        code = _MAGIC.sub(r"\1pass", code)
        tree = _parse(code)
    if tree is None:
        _scan(code, cwd, found)
    else:
        try:
            _Reader(cwd, found).read(tree)
        except RecursionError:
            _scan(code, cwd, found)
    found.effects.open_end()


def _parse(code: str) -> ast.Module | None:
    if len(code) > limits.PYTHON_CHARS:
        return None
    try:
        return ast.parse(code, _SOURCE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError):
        return None


def _scan(code: str, cwd: str | None, found: Found) -> None:
    """Add the quoted strings that look like files, for code that cannot be parsed."""
    cwd = None if "chdir" in code else cwd
    for line in code.splitlines():
        if len(line) > 2 * limits.PATH_CHARS or _TEXT_LINE.match(line):
            continue
        for raw, double, single in _STRING.findall(line):
            text = double or single
            if _FILE_LIKE.search(text):
                text = text if raw else text.replace("\\\\", "\\")
                found.add(found.expand_home(text), cwd, doubtful="{" in text)


class _Reader:
    def __init__(self, cwd: str | None, found: Found) -> None:
        self._cwd, self._found = cwd, found
        self._names: dict[str, Values] = {"__file__": [found.file]} if found.file else {}
        # How a name is used decides whether it is a path. Those never used are judged at the end.
        self._unused: dict[str, str | None] = {}
        # For each function that changes folder: where it was defined, and where that led.
        self._chdirs: dict[str, tuple[str | None, str | None]] = {}

    def read(self, tree: ast.Module) -> None:
        self._children(tree)
        for name, cwd in self._unused.items():
            self._cwd = cwd
            self._add(self._names[name])

    def _add(self, values: Values, opened: bool = False, access: Access = MAY_WRITE) -> None:
        for value in values:
            if opened or _FILE_LIKE.search(value):
                self._found.add(self._found.expand_home(value), self._cwd, access=access)

    def _children(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            self._add(self._value(child))

    def _value(self, node: ast.AST | None) -> Values:
        """Visit a node and return the strings that it may stand for, for the caller to use."""
        match node:
            case None | ast.Expr(ast.Constant()):
                pass
            case ast.Constant(str(text)):
                return [text]
            case ast.Name(name, ast.Load()):
                self._unused.pop(name, None)
                return self._names.get(name, [])
            case ast.Name() | ast.arg():
                self._bind(node, [])
            case ast.Assign(
                [ast.Tuple(names) | ast.List(names)], ast.Tuple(items) | ast.List(items)
            ) if len(names) == len(items):
                for one, values in zip(names, [*map(self._value, items)], strict=True):
                    self._bind(one, values)
            case ast.If(test, body, otherwise) if not _is_main_guard(test):
                self._value(test)
                ends = {self._visit_branch(ast.Module(arm, [])) for arm in (body, otherwise)}
                self._cwd = ends.pop() if len(ends) == 1 else None
            case ast.ExceptHandler() | ast.match_case() | ast.While() | ast.IfExp():
                self._cwd = self._cwd if self._visit_branch(node) == self._cwd else None
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                if (end := self._visit_branch(node)) != self._cwd:
                    self._chdirs[name] = (self._cwd, end)
            case ast.Lambda():
                self._visit_branch(node)
            case ast.Assign(targets, value):
                values = self._value(value)
                for target in targets:
                    self._bind(target, values)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                self._bind(target, self._value(value))
            case ast.For(target, listed, body, otherwise):
                self._bind(target, self._value(listed))
                self._children(ast.Module([*body, *otherwise], []))
            case (
                ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops)
            ):
                for loop in loops:
                    self._bind(loop.target, self._value(loop.iter))
                return self._value(item)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [value for item in items for value in self._value(item)]
            case ast.JoinedStr(pieces):
                return self._combine(map(self._value, pieces), "".join)
            case ast.FormattedValue(value):
                return self._value(value)
            case ast.BinOp(left, operator, right):
                sides = [self._value(left), self._value(right)]
                if isinstance(operator, ast.Add | ast.Div):
                    return self._combine(sides, _join if isinstance(operator, ast.Div) else "".join)
            case ast.Attribute(owner, attribute):
                values = self._value(owner)
                return [paths.parent(value) for value in values] if attribute == "parent" else []
            case ast.Subscript(owner, ast.Constant("HOME")) if _dotted(owner) == "os.environ":
                return [self._found.home or UNKNOWN]
            case ast.Compare() | ast.Subscript() | ast.Raise() | ast.Assert() | ast.AugAssign():
                for child in ast.iter_child_nodes(node):
                    self._value(child)
            case ast.Call():
                return self._call(node)
            case _:
                self._children(node)
        return []

    def _visit_branch(self, node: ast.AST) -> str | None:
        """Visit code that may never run, and return the folder that it would end in."""
        start = self._cwd
        self._children(node)
        end, self._cwd = self._cwd, start
        return end

    def _bind(self, target: ast.AST, values: Values) -> None:
        if isinstance(target, ast.Name | ast.arg):
            name = target.id if isinstance(target, ast.Name) else target.arg
            self._names[name], self._unused[name] = values[: limits.CALL_PATHS], self._cwd
            return
        if not _dotted(target).startswith(_SEARCH_PATHS):
            self._add(values)
        self._value(target)

    def _call(self, call: ast.Call) -> Values:
        dotted = _dotted(call.func)
        name = dotted.rpartition(".")[2]
        owner = self._value(call.func.value) if isinstance(call.func, ast.Attribute) else []
        args = [self._value(arg) for arg in call.args]
        keywords = {keyword.arg: self._value(keyword.value) for keyword in call.keywords}
        first = args[0] if args else []
        if name in _JOINS or dotted.endswith("path.join") or dotted == "join":
            return self._combine([owner, *args] if name == "joinpath" else args, _join)
        if name == "with_name":
            return self._combine([[*map(paths.parent, owner)], first], _join)
        if name == "with_suffix":
            return self._combine([[splitext(value)[0] for value in owner], first], "".join)
        if name in _KEEP_PATH:
            return owner or first
        if name in ("home", "cwd", "getcwd"):
            return [(self._found.home if name == "home" else self._cwd) or UNKNOWN]
        if name == "dirname":
            return [paths.parent(value) for value in first]
        if name == "chdir":
            self._cwd = self._folder(first)
        elif dotted in _MOVES and len(args) == 2:
            self._move(first, args[1])
        elif name in ("rename", "replace") and owner and len(args) == 1:
            self._move(owner, first)
        elif (dotted in _COMMANDS or dotted.removeprefix("subprocess.") in _COMMANDS) and first:
            cwd = self._folder(keywords["cwd"]) if "cwd" in keywords else self._cwd
            self._command(call.args[0], first, cwd)
            self._found.effects.is_detached |= name == "Popen"
        else:
            access = _access(call, name, is_method=bool(owner))
            self._add(owner if name in _PATH_METHODS else [], True, access)
            if name not in _TEXT_CALLS and not dotted.startswith(_SEARCH_PATHS):
                opened = name in _OPENERS and not owner
                # open()'s later arguments are a mode and an encoding.
                for n, values in enumerate([*args, *keywords.values()]):
                    self._add(values, opened and n == 0, access)
        if name in self._chdirs:
            start, end = self._chdirs[name]
            self._cwd = end if self._cwd == start else None
        return []

    def _command(self, node: ast.expr, words: Values, cwd: str | None) -> None:
        """Read the command that the code runs, given as a list of words or as a shell line."""
        if isinstance(node, ast.List | ast.Tuple):
            if _dotted(node.elts[0]) == "sys.executable":  # it has no value, but holds a position
                words = ["python", *words]
        elif len(words) == 1:
            self._found.queue("shell", words[0], cwd)
            self._found.effects.open_end()
            return
        program_paths.read(words, cwd, self._found)

    def _folder(self, values: Values) -> str | None:
        if len(values) != 1:
            return None
        return self._found.folder(self._found.expand_home(values[0]), self._cwd)

    def _move(self, sources: Values, dests: Values) -> None:
        if len(dests) == 1:
            *known, dest = map(self._found.expand_home, (*sources, *dests))
            self._found.move(known or [UNKNOWN], dest, self._cwd)
        else:
            self._add(sources + dests, opened=True)

    def _combine(self, pieces: Iterable[Values], how: Callable[[Values], str]) -> Values:
        known = list(pieces)
        if not any(known):
            return []
        choices = itertools.product(*(piece or [UNKNOWN] for piece in known))
        results = []
        for choice in itertools.islice(choices, MOST_VALUES):
            self._found.spend(sum(map(len, choice)) + len(choice))
            results.append(how(list(choice)))
        return results


def _access(call: ast.Call, name: str, is_method: bool) -> Access:
    """What a call does with the paths that it is given."""
    modes = [keyword.value for keyword in call.keywords if keyword.arg == "mode"]
    if name != "open":
        if _READING.fullmatch(name):
            return READS
        if not _WRITING.fullmatch(name):
            return MAY_WRITE
        return WRITES if modes else REPLACES
    match modes + call.args[0 if is_method else 1 :]:
        case []:
            return READS
        case [ast.Constant(str(mode)), *_]:
            if re.match("[^:]*[wx]", mode):  # tarfile's "r:xz" only reads
                return REPLACES
            return WRITES if re.match("[^:]*[a+]", mode) else READS
    return MAY_WRITE


def _is_main_guard(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _join(pieces: Values) -> str:
    return paths.join(*pieces)


def _dotted(node: ast.AST) -> str:
    """Spell an attribute as in os.path.join, with a leading dot unless it starts at a name."""
    names: list[str] = []
    while isinstance(node, ast.Attribute | ast.Subscript) and len(names) < 4:
        names.append(node.attr if isinstance(node, ast.Attribute) else "")
        node = node.value
    return ".".join([node.id if isinstance(node, ast.Name) else "", *reversed(names)])
