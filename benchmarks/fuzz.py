"""Feeds the parsers of messages and files damaged and outsize input: python -m benchmarks.fuzz [ROUNDS [PARSER...]]

Each input has a cap on processor time, and the process one on memory. Anything but a result or an InputError fails.
"""

import logging
import random
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measures import megabytes
from bot.base.errors import InputError
from bot.domain.matching import Names
from bot.domain.quotations import RoomMemory
from bot.engine.loading import load_config
from bot.files.roster import read_roster
from bot.files.transcripts import read_transcripts
from bot.language.statements import statements
from bot.matrix.exports import read_export
from bot.testing import FACILITATOR, TestGroup, user
from tests.files.test_exports import ANDROID, ELEMENT, IPHONE, TEAMS, ZOOM_SAVED

ROOT = Path(__file__).parent.parent
CAP_SECONDS, CAP_BYTES = 5, 2**30
LONGEST_MESSAGE, LONGEST_FILE = 48_000, 900_000
PIECES = (
    *" \t\n\r,;:.?!\"'`([{}])<>@#&*|-_/\\=+%\0", "a", "1", "9" * 30, "é", "\u0301", "\ufdfa", "\u202e", "👍🏽",
    "٣", "²", "> ", "> <@", "- ", "? ", ": ", "&a ", "*a ", "a ", "1 ", "a\n",
    "1:", "1/", ", ", "and ", "thanks ", "for ",
)  # fmt: skip
WORDS = ("Ann", "Bob", "Tuesday", "all", "yes", "no", "1", "2", "10", "minutes", "breast cancer", "age")
SENTENCES = (
    "I'm 52 and my husband has lung cancer. ", "I had chemo for my ", "I live in ", "my ", "I was diagnosed with ",
    "thanks Mary K, ", "Ann ", "Dr. O'Neil-", "田中さん", "> I lie awake\n", "> … ", "please stop ", "je ne veux pas ",
)  # fmt: skip
ROSTER = "Name;Matrix ID;Language;Region;Phone\nAna Silva;@ana:example.org;French;Ontario;416 555 0100\nBen;;;;\n"
ELEMENT_JSON = """{"room_name": "Tuesday", "messages": [{"type": "m.room.message", "sender": "@ana:example.org",
"event_id": "$1", "origin_server_ts": 1802800000000, "content": {"msgtype": "m.text", "body": "Hello",
"format": "org.matrix.custom.html", "formatted_body": "<b>Hello</b>"}}]}"""
Case = tuple[str, Callable[[], object]]


class TooSlow(BaseException):
    """Not an Exception, which the engine would catch as a plugin's failure."""


def noise(chance: random.Random, longest: int) -> str:
    """A short pattern, repeated. That is what makes a regular expression or a recursive parser blow up."""
    pattern = "".join(chance.choices(PIECES, k=chance.choice((1, 1, 2, 3))))
    return pattern * chance.choice((1, 3, 300, longest // len(pattern.encode()))) + chance.choice(("", *PIECES))


def commands(chance: random.Random, _: Path) -> Iterator[Case]:
    first = {"name": "Tuesday", "room": "!room", "facilitators": [user(FACILITATOR)], "consent": "enrolment"}
    while True:
        groups = [first, first | {"name": "Friday", "room": "!other"}][: chance.choice((1, 2))]
        group = TestGroup("Ann", "Bob", clinic={"groups": groups})
        group.engine.dispatchers["Tuesday"].interpreter.prepare()  # Done once at a start, so it is no input's cost.
        group.command("start Tuesday" if groups[1:] else "start")
        group.say("Ann", "goodbye", "crisis")
        group.say("Bob", "I lie awake", distress="high", concerns=["sleep"])
        group.wait(chance.choice((31, 100)))
        names = [name for _, spec in group.group.commands for name in (spec.name, *spec.aliases)]
        for _ in range(100):
            parts = [chance.choice(names), *chance.sample(WORDS, chance.randrange(3))][chance.random() < 0.2 :]
            parts.insert(chance.randint(0, len(parts)), noise(chance, LONGEST_MESSAGE) * (chance.random() < 0.8))
            text, writer = " ".join(parts), chance.choice((FACILITATOR, FACILITATOR, "Ann", "Bob"))
            replying = chance.choice((None, chance.choice(group.received(writer) or [None])))
            say = partial(group.whisper, replying=replying) if chance.random() < 0.85 else group.say
            yield text, partial(say, writer, text)


def messages(reader: Callable[[], Callable[[str], object]], chance: random.Random, _: Path) -> Iterator[Case]:
    """Half are mostly noise, and half repeat words that these parsers look for."""
    read = reader()
    while True:
        words = "".join(chance.choices(SENTENCES, k=chance.choice((1, 2, 3))))
        rest = (
            noise(chance, LONGEST_MESSAGE)
            if chance.random() < 0.5
            else words * (LONGEST_MESSAGE // len(words.encode()))
        )
        yield words + rest, partial(read, words + rest)


def intents() -> Callable[[str], object]:
    interpreter = next(iter(TestGroup("Ann").engine.dispatchers.values())).interpreter
    interpreter.prepare()
    return lambda text: (interpreter.meaning(text, "staff"), interpreter.meaning(text, "member", ("yes", "no")))


def quotations() -> Callable[[str], object]:
    """The room remembers each input, so later ones are compared with a full memory."""
    memory, now, turns = RoomMemory(), datetime.now(UTC), cycle((("@a", True), ("@b", False), ("@c", True)))

    def read(text: str) -> None:
        sender, agreed = next(turns)
        memory.own_words(sender, now, f"> {text}", private=False)
        memory.add(sender, now, text, read=agreed)

    return read


def names() -> Callable[[str], object]:
    known = Names(
        {f"@{n}": [name] for n, name in enumerate(("Ann", "Mary Kim", "Mary Tan", "Pat O'Neil", "田中 花子"))}
    )
    return lambda text: (known.find(text, "take"), known.called(text), Names({"@new": [text[:256]]}).find(text))


def damaged(
    files: dict[str, str], read: Callable[[Path], object], chance: random.Random, folder: Path
) -> Iterator[Case]:
    for name, clean in cycle(files.items()):
        start = chance.randrange(min(len(clean), 2000))
        inserted = noise(chance, chance.choice((LONGEST_MESSAGE, LONGEST_FILE)))
        (folder / name).write_text(clean[:start] + inserted + clean[start + chance.choice((0, 5, 50)) :], "utf-8")
        yield clean[max(0, start - 20) : start] + inserted, partial(read, folder / name)


def without_comments(config: str) -> str:
    """Damage to a comment tests nothing."""
    return "\n".join(line.partition(" # ")[0] for line in config.splitlines() if not line.lstrip().startswith("#"))


def transcript(path: Path) -> object:
    return read_transcripts([path], formats=[read_export])


EXPORTS = {
    "android.txt": ANDROID,
    "iphone.txt": IPHONE,
    "zoom.txt": ZOOM_SAVED,
    "teams.vtt": TEAMS,
    "element.txt": ELEMENT,
    "element.json": ELEMENT_JSON,
}
CONFIG = without_comments((ROOT / "config.example.yaml").read_text("utf-8"))
PARSERS = {
    "commands": commands,
    "intents": partial(messages, intents),
    "statements": partial(messages, lambda: statements),
    "quotations": partial(messages, quotations),
    "names": partial(messages, names),
    "tables": partial(damaged, {"week.csv": (ROOT / "bot/demo/week1.csv").read_text("utf-8")}, transcript),
    "exports": partial(damaged, EXPORTS, transcript),
    "rosters": partial(damaged, {"roster.csv": ROSTER}, read_roster),
    "configs": partial(damaged, {"config.yaml": CONFIG}, load_config),
}


class Failures(logging.Handler):
    """The engine survives a plugin that raises, and logs it."""

    def emit(self, record: logging.LogRecord) -> None:
        raise SystemExit(record.getMessage())


def too_slow(*_: object) -> None:
    raise TooSlow


def main(rounds: int, wanted: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    signal.signal(signal.SIGPROF, too_slow)
    logging.getLogger("bot").addHandler(Failures(logging.ERROR))
    with TemporaryDirectory() as folder:
        for name in wanted or PARSERS:
            cases = PARSERS[name]
            number, slowest = rounds * (5 if name == "commands" else 1), (0.0, "")
            for _, (text, parse) in zip(range(number), cases(random.Random(0), Path(folder)), strict=False):
                began = time.process_time()
                signal.setitimer(signal.ITIMER_PROF, CAP_SECONDS)
                try:
                    with suppress(InputError):
                        parse()
                except BaseException:
                    print(f"Failed on {len(text):,} characters: {text[:60]!r} … {text[-30:]!r}", file=sys.stderr)
                    raise
                signal.setitimer(signal.ITIMER_PROF, 0)
                slowest = max(slowest, (time.process_time() - began, f"{len(text):,} characters of {text[:40]!r}"))
            print(f"{number:,} {name}: the slowest took {slowest[0]:.2f} s, on {slowest[1]}")
    print(f"Most memory: {megabytes('self', 'VmHWM'):.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300, sys.argv[2:])
