"""One message on its way through the readers: who reads it, whether it gets a second look, and what is found."""

from collections.abc import Sequence

import numpy as np

from bot.base.text import word_count
from bot.language.context import NEAREST_TURNS, Context
from bot.language.cues import names_harm
from bot.language.labels import CONCERNS, DISTRESS, EMOTIONS, SIGNALS, Sensitivity
from bot.language.languages import Mix
from bot.language.outputs import ALARMS, CONCERN_OUTPUTS, INDEX, LEVELS, OUTPUTS, REREAD, STRENGTHS, URGENT
from bot.language.pair import FirstReader, Look, Pair
from bot.language.reading import Earlier, Glance, Reading, SecondLook

SHORT_REPLY = 16
"""Words. Just after a worrying or dark line, a message this short gets a second look whatever it says."""
REPLY_REACH = 4
"""Turns."""
FRAGMENT, FRAGMENTS = 60, 3
"""Up to so many messages of so many characters may be the start of a thought."""
WORRYING_SCORE = 0.15
DARK = -1.0
"""The first reader's worry, in log odds."""

_CRISIS = INDEX["crisis"]
_SIGNALS = {signal: INDEX.get(signal, _CRISIS) for signal in SIGNALS}
_CONCERNS = {concern: INDEX[output] for concern, output in zip(CONCERNS, CONCERN_OUTPUTS, strict=True)}
_LEVELS = [INDEX[level] for level in LEVELS]
_STRENGTHS = [INDEX[name] for name in STRENGTHS]
_ALARMS = [INDEX[name] for name in ALARMS]
_REREAD = [INDEX[name] for name in REREAD]
_WORRIES = [INDEX[name] for name in (*URGENT, "suicide_question")]
LABELS = {**_CONCERNS, **_SIGNALS, **INDEX, "distress": INDEX["distress_moderate"]}
"""The output behind each name in a reading."""


class Examination:
    """The first of `pairs` reads every signal, and the others only watch for alarms."""

    def __init__(
        self,
        text: str,
        sensitivity: Sensitivity,
        mix: Mix,
        pairs: Sequence[Pair],
        clinic: FirstReader | None,
        version: str,
    ) -> None:
        self.text, self.sensitivity, self.mix, self.version = text, sensitivity, mix, version
        self.main = pairs[0]
        self.names_harm = names_harm(text)
        self.looks = {pair: pair.first.look(text, sensitivity) for pair in pairs}
        self.clinic = [_taught(clinic.look(text, sensitivity), self.looks[self.main])] if clinic else []

    def glance(self, context: Context, earlier: Earlier) -> Glance:
        if self.looks[self.main].sure(self.main.gate):
            return Glance(self._reading(list(self.looks.values()), "unneeded"))
        if any(look.worry >= pair.gate.after_worry for pair, look in self.looks.items()):
            context = context._replace(turns=(*earlier(), *context.turns))
        wanted = [pair for pair in self.looks if self._needs_second_look(pair, context)]
        by_itself = list(self.looks.values())
        if thought := self._thought(context):
            if thought.worry >= self.main.gate.alone and self.main not in wanted:
                wanted.append(self.main)
            by_itself.append(thought)
        reading = self._reading(by_itself, "missing" if self.main in wanted else "unneeded")
        ready = [pair for pair in wanted if pair.second.prepared]
        if word_count(self.text) > SHORT_REPLY and not any(turn.worrying or turn.dark for turn in context.turns):
            # A longer message after calm talk speaks for itself, and each turn adds to the wait.
            context = context._replace(turns=context.turns[-NEAREST_TURNS:])

        def look_again() -> Reading:
            again = {pair: pair.look_again(self.text, self.looks[pair], context, self.sensitivity) for pair in ready}
            return self._together(again, context, reading.second_look)

        return Glance(reading, look_again if ready else None)

    def _needs_second_look(self, pair: Pair, context: Context) -> bool:
        look = self.looks[pair]
        english = self.mix.main == "en" and all(turn.language == "en" for turn in context.turns)
        if pair is not self.main and english and self.mix.foreign_words < 2:
            # One odd word is most often a typo, and should not cost an English clinic 400 MB for another reader.
            return look.alarmed or look.worry >= DARK
        if look.worry >= pair.gate.alone or look.alarmed or self.names_harm:
            return True
        just_before = any(turn.worrying or turn.dark for turn in context.turns[-REPLY_REACH:])
        if look.worry >= pair.gate.after_worry:
            return just_before or any(turn.worrying for turn in context.turns)
        return just_before and word_count(self.text) <= SHORT_REPLY

    def _thought(self, context: Context) -> Look | None:
        """The first reader's look at the message joined to the writer's unfinished ones just before it."""
        pieces = [self.text]
        for turn in reversed(context.turns[-REPLY_REACH:]):
            if turn.role == "own":
                if turn.worrying or len(turn.text) > FRAGMENT or turn.text.endswith(tuple(".!?。")):
                    break
                pieces.insert(0, turn.text)
        if len(pieces) == 1 or len(self.text) > FRAGMENT:
            return None
        joined = self.main.first.look(" ".join(pieces[-FRAGMENTS - 1 :]), self.sensitivity)
        return Look(self.looks[self.main].logits, joined.verdict, joined.worry)

    def _together(self, again: dict[Pair, Look], context: Context, otherwise: SecondLook) -> Reading:
        looks = list((self.looks | again).values())
        return self._reading(looks, "done" if self.main in again else otherwise, in_context=bool(context.turns))

    def _reading(self, looks: Sequence[Look], second_look: SecondLook, *, in_context: bool = True) -> Reading:
        looks = [*self.clinic, *looks]
        verdict = looks[0].verdict
        scores, found = verdict.scores.round(4).tolist(), verdict.found.tolist()
        deciders = [looks[0]] * len(OUTPUTS)
        for look in looks[1:]:
            for index in _REREAD:
                rival = bool(look.verdict.found[index]), round(float(look.verdict.scores[index]), 4)
                if rival > (found[index], scores[index]):
                    (found[index], scores[index]), deciders[index] = rival, look
        signals = {signal: index for signal, index in _SIGNALS.items() if found[index]}
        concerns = {name: index for name, index in _CONCERNS.items() if found[index]}
        concerns = dict(sorted(concerns.items(), key=lambda concern: -scores[concern[1]]))
        crisis, level = found[_CRISIS], int(verdict.level)
        overall = {name: LABELS[name] for name, holds in (("crisis", crisis), ("distress", level)) if holds}
        deciding = concerns | signals | overall
        strength = (1 + sum(scores[index] for index in _STRENGTHS)) / (1 + len(_STRENGTHS))
        alarmed = any(found[index] for index in _ALARMS)
        doubtful = not crisis and any(look.verdict.near for look in looks)
        at_first = any(look.alarmed for look in (*self.clinic, *self.looks.values()))
        return Reading(
            crisis=crisis,
            imminent=crisis and found[INDEX["imminent"]],
            doubtful=doubtful,
            distress=DISTRESS[level],
            distress_score=round(sum(scores[index] for index in _LEVELS) / len(_LEVELS), 4),
            signals=tuple(signals),
            concerns={name: scores[index] for name, index in concerns.items()},
            scores={"crisis": scores[_CRISIS]} | {signal: scores[index] for signal, index in _SIGNALS.items()},
            intensity={emotion: round(scores[INDEX[emotion]] * strength, 4) for emotion in EMOTIONS},
            evidence={name: deciders[index].logits.span_of(index) for name, index in deciding.items()},
            unread=self.mix.unread,
            language=self.mix.main,
            second_look=second_look,
            in_context=in_context and alarmed and not at_first,
            dark=self.names_harm or any(look.worry >= DARK for look in self.looks.values()),
            worrying=alarmed or doubtful or max(scores[index] for index in _WORRIES) >= WORRYING_SCORE,
            version=self.version,
        )


def _taught(clinics: Look, shipped: Look) -> Look:
    """A clinic's look, with only the alarms that the shipped first reader lacks. The pair judges the rest."""
    found, scores = clinics.verdict.found.copy(), clinics.verdict.scores.copy()
    found[_REREAD] &= ~shipped.verdict.found[_REREAD]
    scores[_REREAD] *= found[_REREAD]
    return clinics._replace(verdict=clinics.verdict._replace(found=found, scores=scores, near=np.False_))
