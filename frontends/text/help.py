"""The layout of ``--help``. What it says of each command is in that command's entry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..arguments import Syntax
from .voice import Voice


def render(
    helps: Mapping[str, Sequence[str]], called: str, syntax: Syntax, voice: Voice
) -> list[str]:
    """Chat and script share the examples, and each shows those that it has the options for."""
    summary, *examples = helps[voice.language]

    def can_run(example: str) -> bool:
        options = (word[2:] for word in example.split() if word.startswith("--"))
        return all(syntax.takes_value(option) is not None for option in options)

    return [
        summary,
        voice.say("help_usage", usage=f"{called} {syntax.usage}".strip()),
        voice.say("help_examples"),
        *(voice.literal(f"{called} {example}".strip()) for example in filter(can_run, examples)),
    ]
