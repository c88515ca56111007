"""The test that a sure answer must pass: the row says what the request says, and no more.

1. Every word of the request but filler is accounted for. The name or a folder has it whole, or it
   is true of the file, as a kind, a time or a size may be.
2. The name is made of those words, in their order. Beside them it may have only marks that every
   file may bear: a date, a version, the number of a copy.
3. Nothing around the name sets the file aside, as a folder 作废 or an extension .bak does.

The words with which a person made or sent the file may stand for its name, and take the same test.

What a name adds is not weighed word by word, since no list could hold all that makes it another
file: 副 before 主任, 未 before 盖章, 答案 after 试卷.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from ...support import paths
from ...support.file_types import COPY_NUMBER, FOLDER, kind_of
from ...support.language import hanzi, terms, versions
from ...support.language.mangled_names import readable
from ...support.records import Record
from ..step2_tokenise import EARLIER, FILLER, KIND, NEGATION, ORDER, Word, is_stage
from ..step3_parse import ParsedRequest
from ..step3_query_expansion import Span, between, span_of
from ..step7_coverage import has_other_date
from ..vocabulary import everyday_words, name_dates
from ..vocabulary.name_dates import NameDate
from ..vocabulary.word_keys import key_of
from .alignment import GLUE, SIGN, Aligner
from .said_as_name import Reading

_EXTENSION = r"(?:\.tar)?\.[a-z\d]{0,2}[a-z][a-z\d]*"
_WHOLE_NAME = r"\.[a-z]{2,4}$|^[A-Z][a-z]+file$"  # or Dockerfile
_VERSION = r"(?<![a-z])v\d+(?:\.\d+)*"
_SERIAL = r"(?<![\d.])(?:\d{4,}|0\d\d|\d+(?:\.\d+){2,})"
# The marks that a name may bear when such a version is asked for.
_STAGES = {"oldest": versions.EARLY_VERSION, "newest": versions.LATE_VERSION}
_LONGEST = 200  # characters of a request or a name; a longer one is never one file's name alone
_NEAREST_FOLDERS = 2
_LONGEST_MONTH = 32 * 86_400


def is_what_was_asked(
    request: ParsedRequest, record: Record, proven: Span, is_picked: bool, said: Iterable[Reading]
) -> bool:
    """``proven`` has the words that are true of the row. The asked order may have picked it."""
    if len(request.text) > _LONGEST or has_other_date(record, request):
        return False
    return _Test(request, record, proven, is_picked).is_passed(said)


class _Test:
    def __init__(self, request: ParsedRequest, record: Record, proven: Span, is_picked: bool):
        self._request, self._record, self._proven = request, record, proven
        self._text = _compared(request.text)
        self._formats = [w for w in request.words if self._key(w) in everyday_words.FORMATS]
        self._by_kind = span_of(filter(self._is_its_kind, request.words))
        if is_picked:  # but to be the first of several does not make a file the 定稿
            orders = (word for word in request.words if word.sort == ORDER)
            self._proven |= span_of(w for w in orders if not is_stage(self._text, w))
        self._meaningful = _meaningful(request, self._text)
        self._needed = self._meaningful & ~self._proven & ~self._by_kind
        self._aligner = Aligner(request, self._text, self._needed)

    def is_passed(self, said: Iterable[Reading]) -> bool:
        record = self._record
        *folders, name = map(_plain, paths.parts(record.path))
        if self._is_set_aside([*folders[-_NEAREST_FOLDERS:], name, _plain(record.note)]):
            return False
        if self._is_other_format():
            return False
        if self._text.lower() == _stem(name, record.is_dir).lower():
            return True
        if self._proven and not self._needed:
            return True  # 昨天画的图 describes a file of any name, but 图 does not
        if self._by_kind and self._needed and not self._needed & ~self._request.places:
            return self._has_every_word(0, folders)  # so does 建筑大赛那边的表格
        others = [record.sent_as, *map(paths.name, record.spellings)]
        readings = [self._read_name(it) for it in (name, *map(_plain, filter(None, others)))]
        readings += [self._read(_plain(record.note))] if record.note else []
        named = [span for span in readings if span and span & self._meaningful]
        spans = [*named, *self._with_words(named, said)]
        return any(self._has_every_word(span, folders) for span in spans)

    def _with_words(self, named: list[Span], said: Iterable[Reading]) -> Iterator[Span]:
        """What the words of its turn account for, beside its name or in place of it.

        A set has no order. So it gives one word beside a name, and alone a word with its modifier:
        with more, 北京飞上海的机票 could be 上海飞北京的机票.
        """

        def words(span: Span) -> int:
            needed = span & self._needed
            return sum(bool(between(w.start, w.end) & needed) for w in self._request.words)

        # A script or a setting is seldom what a turn was for, even if it made nothing else.
        may_be_meant = self._record.role == "misc" or self._by_kind
        for reading in said:
            yield from (span | reading.span for span in named if words(reading.span & ~span) <= 1)
            is_short = words(reading.span & ~self._request.when) in (1, 2)
            if reading.says_no_more and is_short and may_be_meant:
                yield reading.span

    def _has_every_word(self, in_name: Span, folders: list[str]) -> bool:
        """Whether each word is whole in the name, or else in a folder that says no more."""
        words = [between(word.start, word.end) for word in self._request.words]
        words.append(~sum(words))  # the signs between them
        missing = [word & self._needed for word in words if word & self._needed & ~in_name]
        for folder in reversed(folders):
            in_folder = self._read(folder) if missing else None
            missing = [word for word in missing if word & ~(in_folder or 0)]
        return not missing

    def _read_name(self, name: str) -> Span | None:
        """As ``_read``. The extension may go unsaid, but one that is typed must be the name's."""
        typed, has = (set(re.findall(_EXTENSION, text.lower())) for text in (self._text, name))
        if not typed <= has:
            return None
        spans = map(self._read, {name, _stem(name, self._record.is_dir)})
        return max(filter(None, spans), key=int.bit_count, default=None)

    def _read(self, stem: str) -> Span | None:
        """The part of the request that the text accounts for; None if it says more than that."""
        if len(stem) > _LONGEST:
            return None
        dates = list(name_dates.dates_in(stem.lower()))
        then = [(date.start, date.end) for date in dates if self._is_then(date)]
        skips = [*then, *self._marks(stem.lower(), dates)]
        if not re.search(COPY_NUMBER, self._text):  # the 2 of "part (2)" numbers no part
            stem = re.sub(COPY_NUMBER, lambda mark: " " * len(mark[0]), stem)
        span = self._aligner.read(stem, skips)
        if span is None:
            return None
        if re.search(versions.FINAL_VERSION, stem.lower()):  # 定稿 is 最终版, and the newest
            span |= self._request.span(ORDER, "newest")
        return span | (self._request.when if then else 0)

    def _marks(self, name: str, dates: list[NameDate]) -> Iterator[tuple[int, int]]:
        """The stretches of a name that do not make it another file than the one asked for."""
        request = self._request
        patterns = [_VERSION]
        # Beside a number or a time that was asked for, a long number may be another one.
        has_number = any(self._needed >> number.start & 1 for number in terms.numbers(self._text))
        if not has_number and (request.time is None or request.times_the_action):
            patterns.append(_SERIAL)
        patterns.append(_STAGES.get(request.order, versions.FINAL_VERSION))
        if self._proven & request.span(ORDER):
            patterns.append(versions.VERSION_NUMBER)
        if self._by_kind & ~span_of(self._formats):  # 利润表 may be profit_analysis.xlsx
            patterns.append(f"(?:{everyday_words.ANY_FILE})s?(?=\\.|$)")
        yield from (found.span() for it in patterns for found in re.finditer(it, name))
        if not any(name_dates.dates_in(self._text.lower())) or request.time:
            yield from ((date.start, date.end) for date in dates if self._is_around(date))

    def _is_then(self, date: NameDate) -> bool:
        """Whether the date is the time asked for. March is not its year, but a day is its month."""
        request = self._request
        if request.time is None:
            return False
        asked = request.time.exact
        takes_parts = request.time.is_range or (
            date.unit == "day" and asked.end - asked.start < _LONGEST_MONTH
        )
        meant = date.near(asked, request.now, request.zone)
        return any(it == asked or (takes_parts and asked.holds(it)) for it in meant)

    def _is_around(self, date: NameDate) -> bool:
        """Whether the date says nothing against the time asked for, if any is."""
        request = self._request
        if request.time is None or request.times_the_action or date.is_doubtful:
            return not date.is_doubtful
        meant = date.near(request.time.exact, request.now, request.zone)
        return any(it.holds(request.time.exact) for it in meant)

    def _is_its_kind(self, word: Word) -> bool:
        if word.sort != KIND or word.is_negated:
            return False
        record, kinds = self._record, self._request.kinds
        if word.meaning == FOLDER:  # or it tells where the file is: "the pdf in the otter folder"
            return record.is_dir or FOLDER not in kinds[0]
        names = (record.path, record.sent_as)
        has = {record.role, *map(kind_of, names), *(f".{paths.extension(it)}" for it in names)}
        meaning = everyday_words.FORMATS.get(self._key(word), word.meaning)
        return not record.is_dir and not has.isdisjoint(meaning.split())

    def _is_other_format(self) -> bool:
        """Whether the request ends in a format that the file is not: 会议录音.txt is no 录音."""
        if kind_of(self._record.path) == "subtitles" and not self._by_kind:
            return not self._aligner.has(paths.extension(self._record.path))
        last = (word for word in self._formats if not self._meaningful >> word.end)
        return any(word.sort == KIND and not self._is_its_kind(word) for word in last)

    def _is_set_aside(self, texts: list[str]) -> bool:
        found = (re.finditer(everyday_words.SET_ASIDE, text.lower()) for text in texts)
        statuses = (status[0] for of_text in found for status in of_text)
        if self._request.order == "oldest":
            statuses = (it for it in statuses if not re.match(versions.EARLY_VERSION, it))
        return not all(map(self._aligner.has, statuses))

    def _key(self, word: Word) -> str:
        return key_of(self._text[word.start : word.end].lower())


def _meaningful(request: ParsedRequest, text: str) -> Span:
    """The characters of a request that say something about the file."""
    lower = text.lower()
    span = span_of(w for w in request.words if w.sort not in (FILLER, EARLIER) or w.is_negated)
    # Filler that bears on the word beside it has not been understood: 装修之前, "last chapter".
    words = [w for w in request.words if not re.fullmatch(GLUE, lower[w.start : w.end])]
    for first, second in itertools.pairwise(words):
        is_bearing = lower[first.start : first.end] in everyday_words.BEARING.split()
        if first.meaning == NEGATION or (is_bearing and second.sort not in (FILLER, EARLIER)):
            span |= span_of([first])
        if first.is_telling and lower[second.start : second.end] in ("之前", "以前"):
            span |= span_of([second])
    span &= sum(1 << at for at, char in enumerate(text) if char.isalnum())
    for found in re.finditer(GLUE, lower):
        span &= ~between(*found.span())
    # Filler too may be a number or a letter: "part one", "plan a".
    for found in re.finditer(rf"{SIGN}|\?(?=[.\w?]*\.[a-z])|(?<= )[a-z]$", lower, re.ASCII):
        span |= between(*found.span())
    for number in terms.numbers(text):
        span |= between(number.start, number.end) if text[number.start].isascii() else 0
    return span


def _stem(name: str, is_dir: bool) -> str:
    """The name without its extension, unless that leaves another whole name, as of a.pdf.zip."""
    found = re.fullmatch(f"(.+?){_EXTENSION}", name, re.IGNORECASE)
    return name if is_dir or not found or re.search(_WHOLE_NAME, found[1]) else found[1]


def _plain(name: str) -> str:
    return _compared(terms.composed(readable(name)))


def _compared(text: str) -> str:
    """The text as words are compared, but with its capitals, which part the words of camelCase."""
    # İ is the one letter that grows in lower case, which would shift all positions after it.
    return hanzi.simplified(text).replace("İ", "I")
