"""The conversation before a message, as the second reader is shown it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tokenizers import Tokenizer

from bot.language.labels import Language
from bot.language.text import spell

Role = Literal["own", "member", "facilitator"]

TURNS, EARLIER = 7, 3
"""The last turns that are shown, and the writer's worrying lines from before them."""
NEAREST_TURNS = 2
CONTEXT_TOKENS = 110
TURN_TOKENS = 44
_TAGS: dict[Role, str] = {"own": " (me)", "member": "", "facilitator": " (host)"}
_NAME_LENGTH = 20


class Turn(NamedTuple):
    speaker: str
    text: str
    role: Role = "member"
    """`own` is the writer of the message that is being read."""
    worrying: bool = False
    """It might be a risk, or asks about one. Such a turn is the last to be dropped for room."""
    language: Language = "en"
    dark: bool = False


class Context(NamedTuple):
    writer: str = ""
    turns: Sequence[Turn] = ()
    """Oldest first."""


ALONE = Context()


def encode(tokenizer: Tokenizer, text: str) -> list[int]:
    ids: list[int] = tokenizer.encode(spell(" ".join(text.split())), add_special_tokens=False).ids
    return ids


def context_ids(tokenizer: Tokenizer, context: Context, separator: int) -> list[int]:
    """The tokens that go before the message's own."""
    if not context.turns:
        return []
    lines = [[*_line(tokenizer, turn), separator] for turn in context.turns]
    last = len(lines) - 1
    # The turn just before is what a reply most often answers.
    by_claim = sorted(range(len(lines)), key=lambda at: (at != last, not context.turns[at].worrying, -at))
    kept, room = [], CONTEXT_TOKENS
    for at in by_claim:
        if len(lines[at]) <= room:
            kept.append(at)
            room -= len(lines[at])
    return [token for at in sorted(kept) for token in lines[at]] + _label(tokenizer, context.writer, "own")


def _line(tokenizer: Tokenizer, turn: Turn) -> list[int]:
    words = encode(tokenizer, turn.text)
    if len(words) > TURN_TOKENS:
        words = words[: TURN_TOKENS // 3] + words[-TURN_TOKENS * 2 // 3 :]
    return _label(tokenizer, turn.speaker, turn.role) + words


def _label(tokenizer: Tokenizer, speaker: str, role: Role) -> list[int]:
    return encode(tokenizer, f"{speaker[:_NAME_LENGTH]}{_TAGS[role]}:")
