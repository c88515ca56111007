"""A seeded tree of real, empty files that looks like a busy machine's, and queries against it."""

from __future__ import annotations

import itertools
import os
import random
import re
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from astrpathcompass.support.language import hanzi
from project import ROOT

_FOLDERS = "src lib tests docs utils core api models data config scripts static logs build".split()
_NAMES = "__init__.py index.js README.md main.py utils.py config.yaml models.py setup.py".split()
_EXTENSIONS = ["py"] * 8 + "js ts md json yaml txt html c h png csv log db".split()
_CHINESE = (
    "报告 计划 会议 记录 财务 预算 合同 用户 身份 项目 设计 文档 总结 需求 测试 数据 照片 备份"
    " 发票 名单 课程 笔记 简历 方案 周报 产品 市场 客户 订单 库存 工资 审批 通知 手册 草稿 翻译"
    " 论文 实验 旅行 账单"
).split()
_QUERIES_OF_A_KIND = 200
# Model-written ways to ask, with blanks for words of a file's path.
_SENTENCES = {
    "zh": "上次那个{}{}发我|昨天改的{}文档在哪|帮我找一下{}的{}表格"
    "|上周你写的那份{}|{}相关的{}还在吗",
    "en": "where is the {} {} file|the {} config we changed yesterday"
    "|that {} script in the {} folder|can you find my notes about {} and {} from last week"
    "|show me the {} log",
}
# Chinese for words that the corpus has in English, from its commonest to rare ones.
_TRANSLATED = (
    "测试 数据 项目 客户 文档 工具 模型 类型 名称 错误 消息 请求 服务器 缓存 密钥 时间 编码 模块"
    " 命令 地址 线程 格式 索引 参数"
).split()
# And to have a file made, with blanks for a word that is asked for and for any other.
_MESSAGES = (
    "帮我做一份{}的{}，要有{}和{}，下午给{}看|这是{}发来的{}，看看{}和{}对不对，记到{}里"
    "|把这几份{}{}合成一个，{}放前面，{}和{}不用改"
    "|please update the {} {} so that the {} handles {} before the {}"
).split("|")
_DEAD_SHARE = 10  # one file in so many is in a folder that has been deleted
_GONE = "mothballed"


class Corpus:
    def __init__(self, root: Path) -> None:
        self.paths: list[str] = []
        self.projects: list[str] = []
        self._random = random.Random(1)
        # Programmers' words at their natural frequencies, from the standard library's source.
        sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        text = "".join(source.read_text("utf-8", "replace") for source in sources)
        counts = Counter(re.findall(r"[a-z]{3,12}", " ".join(re.findall(r"\w+_\w+", text))))
        self._words = list(counts)
        self._weights = list(itertools.accumulate(count**0.8 for count in counts.values()))
        self._files = self._generate(str(root / "home" / "bot"))

    def grow(self, size: int) -> list[str]:
        """Create files until there are ``size``, and return the new ones."""
        new = list(itertools.islice(self._files, size - len(self.paths)))
        for n, path in enumerate(new):
            if n % _DEAD_SHARE:
                os.close(os.open(path, os.O_CREAT))
            else:
                new[n] = path.replace("/home/bot/", f"/home/bot/{_GONE}/")
        self.paths += new
        return new

    def messages(self) -> Iterator[str]:
        """What was said of each file in turn. No two are alike, so no two rows share a set."""
        pick = random.Random(4)
        glossary = (ROOT / "search/vocabulary/glossary.txt").read_text("utf-8")
        chinese = re.findall(r"(?<!\S)[^\x00-\x7f]{2,4}(?!\S)", glossary)
        while True:
            if (message := pick.choice(_MESSAGES)).isascii():
                words = pick.choices(self._words, cum_weights=self._weights, k=5)
            else:
                words = [pick.choice([*_CHINESE, *_TRANSLATED]), *pick.sample(chinese, 4)]
            yield message.format(*words)

    def queries(self) -> dict[str, list[tuple[str, ...]]]:
        pick = random.Random(2)

        def stem() -> str:
            while len(name := Path(pick.choice(self.paths)).stem) < 6 or not name.isascii():
                pass
            return name

        def fragment() -> tuple[str, ...]:
            at = pick.randrange(len(name := stem()) - 4)
            return (name[at : at + 5],)

        def two_words() -> tuple[str, ...]:
            path = Path(pick.choice(self.paths))
            return path.parent.name, path.stem.split("_")[0]

        def typo() -> tuple[str, ...]:
            at = pick.randrange(1, len(name := stem()) - 2)
            return (name[:at] + name[at + 1] + name[at] + name[at + 2 :],)

        def sentence(language: str) -> tuple[str, ...]:
            words = (
                pick.sample(_CHINESE, 2) if language == "zh" else pick.choices(path_words(), k=2)
            )
            return tuple(pick.choice(_SENTENCES[language].split("|")).format(*words).split())

        def translated() -> tuple[str, ...]:
            return (pick.choice(_SENTENCES["zh"].split("|")).format(*pick.sample(_TRANSLATED, 2)),)

        def path_words() -> list[str]:
            below_home = pick.choice(self.paths).partition("/home/bot/")[2]
            return re.findall("[A-Za-z]{3,}", below_home)

        def pinyin() -> tuple[str, ...]:
            syllables = [hanzi.readings(char)[0] for char in "".join(pick.sample(_CHINESE, 2))]
            return (pick.choice(["".join(syllables[:2]), "".join(s[0] for s in syllables)]),)

        def glob() -> tuple[str, ...]:
            extension = pick.choice(_EXTENSIONS)
            return (pick.choice([f"*.{extension}", f"{stem()[:5]}*.{extension}"]),)

        kinds: dict[str, Callable[[], tuple[str, ...]]] = {
            "whole name": lambda: (Path(pick.choice(self.paths)).name,),
            "fragment": fragment,
            "two words": two_words,
            "common word": lambda: (pick.choice([*_FOLDERS, "py", "home", "test", "init"]),),
            "2 Chinese characters": lambda: (pick.choice(_CHINESE),),
            "typo": typo,
            "rare 1-2 letters": lambda: (pick.choice("qzxj@") + pick.choice(["", *"qzxjvk"]),),
            "Chinese sentence": lambda: sentence("zh"),
            "English sentence": lambda: sentence("en"),
            "pinyin": pinyin,
            "glob": glob,
            "16 words": lambda: tuple(pick.choice(path_words()) for _ in range(16)),
            "all matches dead": lambda: (_GONE,),
            "Chinese sentence for an English name": translated,
        }
        return {kind: [make() for _ in range(_QUERIES_OF_A_KIND)] for kind, make in kinds.items()}

    def _generate(self, home: str) -> Iterator[str]:
        pick = self._random
        for number in itertools.count():
            area = pick.choice(["projects", "AstrBot/data/plugins", "work/clients", "Documents"])
            self.projects.append(f"{home}/{area}/{self._phrase()}{number}")
            folders = [self.projects[-1]]
            for _ in range(pick.randrange(5, 150)):
                name = pick.choice(_FOLDERS) if pick.random() < 0.4 else self._phrase()
                folders.append(f"{pick.choice(folders)}/{name}")
            for folder in dict.fromkeys(folders):
                os.makedirs(folder, exist_ok=True)
                names = {self._name(): None for _ in range(1 + int(pick.expovariate(1 / 8)))}
                yield from (f"{folder}/{name}" for name in names)

    def _name(self) -> str:
        pick = self._random
        kind = pick.random()
        if kind < 0.05:
            return "".join(pick.sample(_CHINESE, pick.randint(1, 3))) + pick.choice(
                [".docx", ".md"]
            )
        if kind < 0.2:
            return pick.choice(_NAMES)
        return f"{'test_' * (kind < 0.35)}{self._phrase()}.{pick.choice(_EXTENSIONS)}"

    def _phrase(self) -> str:
        count = self._random.choice([1, 1, 2, 2, 3])
        return "_".join(self._random.choices(self._words, cum_weights=self._weights, k=count))
