"""The trained model: reads a message and says what it finds."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from bot.base.errors import InputError
from bot.language import preparation
from bot.language.context import ALONE, Context
from bot.language.examination import LABELS, REPLY_REACH, Examination
from bot.language.folders import (
    FILES,
    MEANING,
    MULTILINGUAL,
    SECOND_ENGLISH,
    SECOND_MULTILINGUAL,
    SHIPPED,
    fingerprint,
    locate,
)
from bot.language.labels import Sensitivity
from bot.language.languages import Languages, Mix
from bot.language.network import Floats, Network
from bot.language.outputs import OUTPUTS
from bot.language.pair import FirstReader, Pair
from bot.language.reading import Earlier, Glance, Reading
from bot.language.second import SecondReader
from bot.language.text import word_spans

Attributions = list[tuple[str, float]]


class Model:
    """A `Reader`. It keeps no state between messages, so threads can share one.

    A folder with only `FILES` is a clinic's. It reads every signal, and the shipped readers still watch for alarms:
    what the clinic taught can add a risk, and never silences one.
    """

    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise InputError(f"this is not a model folder: it lacks {', '.join(missing)}", folder)
        self.folder = folder
        self._by_itself = False
        self.first = FirstReader(folder)
        self._rest = folder if (folder / SECOND_ENGLISH).is_dir() else SHIPPED
        self.english = Pair(
            self.first if self._rest == folder else _first_reader(SHIPPED),
            SecondReader(self._rest / SECOND_ENGLISH, preparation.ENGLISH),
        )
        self._second_multilingual = SecondReader(self._rest / SECOND_MULTILINGUAL, preparation.MULTILINGUAL)
        self.languages = Languages(self._rest)
        self.version = fingerprint(folder)
        self.weak = frozenset(self.first.calibration.weak)

    @classmethod
    def load(cls, source: str | Path | None = None) -> Self:
        """`source` is a folder or a Hugging Face id. The default is the model in this package."""
        return cls(locate(source))

    @cached_property
    def multilingual(self) -> Pair:
        return Pair(_first_reader(self._rest / MULTILINGUAL), self._second_multilingual)

    def second_readers(self, languages: Iterable[str]) -> list[SecondReader]:
        """Those that a clinic with these languages needs."""
        return [self.english.second, *([self._second_multilingual] if set(languages) - {"en"} else [])]

    def warm_up(self, languages: Iterable[str]) -> None:
        """Loads the second readers now, so that the first risk does not wait for that."""
        for second in self.second_readers(languages):
            # One that is missing or damaged is reported when a message needs it, and must not stop the bot.
            with suppress(Exception):
                _ = second.network

    def read(self, text: str, sensitivity: Sensitivity = "standard") -> Reading:
        glance = self.glance(text, sensitivity)
        return glance.reading if self._by_itself else glance.finish()

    def by_itself(self) -> Self:
        """A copy whose `read` is this folder's own first reader alone, so that nothing covers for its faults."""
        alone = copy.copy(self)
        alone.english, alone._by_itself = Pair(self.first, self.english.second), True
        return alone

    def glance(
        self, text: str, sensitivity: Sensitivity = "standard", context: Context = ALONE, earlier: Earlier = tuple
    ) -> Glance:
        return self.examine(text, sensitivity, context).glance(context, earlier)

    def examine(self, text: str, sensitivity: Sensitivity, context: Context = ALONE) -> Examination:
        """The first readers' work. The context changes it only if it `follows_other_language`."""
        mix = self.languages.of(text)
        clinic = self.first if mix.main == "en" and self.first is not self.english.first else None
        return Examination(text, sensitivity, mix, self._pairs(mix, context), clinic, self.version)

    def _pairs(self, mix: Mix, context: Context) -> list[Pair]:
        """The main one first. "ok" can answer a worrying line in any language."""
        if mix.main != "en":
            return [self.multilingual, self.english] if mix.english else [self.multilingual]
        return [self.english, self.multilingual] if mix.other or follows_other_language(context) else [self.english]

    def embed(self, text: str) -> Floats:
        return _network(MEANING).meaning(text)

    def explain(self, text: str, label: str) -> Attributions:
        """Each word of the sentence that decided `label`, with the log odds that the sentence loses without it."""
        return self.explain_all(text, [label])[label]

    def explain_all(self, text: str, labels: Iterable[str]) -> dict[str, Attributions]:
        """As the first reader sees it: the second would take seconds for each word."""
        first = self.first if self.languages.of(text).main == "en" else self.multilingual.first
        logits = first.network.logits(text)
        read = cache(lambda sentence: first.network.logits(sentence.strip() or ".").message)
        found = {}
        for label in labels:
            if label not in LABELS:
                raise InputError(f"the model has no label called {label!r}")
            index = LABELS[label]
            sentence, slope = text[slice(*logits.span_of(index))], first.calibration.scales[OUTPUTS[index]].slope
            losses = {
                (start, end): read(sentence)[index] - read(sentence[:start] + sentence[end:].lstrip())[index]
                for start, end in word_spans(sentence)
            }
            found[label] = [(sentence[slice(*word)], round(float(loss) * slope, 2)) for word, loss in losses.items()]
        return found


def follows_other_language(context: Context) -> bool:
    return any((turn.worrying or turn.dark) and turn.language != "en" for turn in context.turns[-REPLY_REACH:])


_first_reader, _network = cache(FirstReader), cache(Network)
