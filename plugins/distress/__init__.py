"""Follows each member's distress and engagement, and notes distress that is high or rising."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from statistics import fmean

from bot.api import Edit, Message, Note, Standing, on
from plugins._shared.measures import distress_of, is_upset
from plugins.distress import panels
from plugins.distress.score_keeper import ScoreKeeper
from plugins.distress.scores import faded

KIND = "distress"
WINDOW = timedelta(minutes=20)
LATELY = timedelta(minutes=10)
QUARREL = timedelta(minutes=8)
SUFFERING = ("fear", "sadness", "hopelessness", "loneliness")
RISE = 0.6
USUAL = 0.25
"""The baseline of someone of whom too little is known."""
ABOVE_BASELINE = 0.3
RAISED = 0.55


class Distress(ScoreKeeper):
    order = 30
    essential = True
    panels = (panels.attention, panels.row, panels.profile, panels.checkins)
    wording = {
        "high": "high distress",
        "climbing": "distress has been climbing, and is now high",
        "rising": "distress is rising",
        "above_usual": "distress is rising, well above their usual",
        "weeks": "distress has risen in each of the last three sessions",
    }

    @on(Message)
    def follow(self, message: Message) -> None:
        if message.in_discussion and self.group.session:
            self.count(self.group.session, message)
        self._consider(message)

    @on(Edit)
    def edited(self, edit: Edit) -> None:
        if not self.revise_notes(edit.message, KIND, holds=is_upset(edit.message), label="distress"):
            self._consider(edit.message)

    def _consider(self, message: Message) -> None:
        if message.staff or message.reading.crisis or not is_upset(message) or self._is_quarrel(message):
            return
        recent = self.group.newest_messages(message.time - WINDOW, message.member)
        upset = list(islice(filter(is_upset, recent), 3))
        if message.reading.distress == "high":
            climbing = len(upset) >= 3 or sum(said.reading.distress == "high" for said in upset) >= 2
            text = self.phrase("climbing" if climbing else "high")
            self.note(message, KIND, text, importance=3 if climbing else 2, label="distress")
            return
        standing = self.group.get(Standing, message.member) if message.in_discussion else None
        if standing and len(upset) >= 3 and self._keeps_rising(standing, message):
            text = self.phrase("rising" if standing.baseline is None else "above_usual")
            self.note(message, KIND, text, label="distress")

    def _is_quarrel(self, message: Message) -> bool:
        """Anger alone, in a quarrel that the facilitators have been told of, needs no second note."""
        if not message.has("aggression", "covert_aggression") or message.has(*SUFFERING):
            return False
        told = (note for note in self.group.find(Note) if note.kind == "conflict" and note.state != "waiting")
        return any(message.time - note.time < QUARREL for note in told)

    def _keeps_rising(self, standing: Standing, message: Message) -> bool:
        """Whether a run of their messages, and not just the last, stands well above their usual."""
        lately = list(self.group.newest_messages(self.group.now - LATELY, message.member))[::-1]
        if _level(_scored(lately), start=1) < RAISED:  # Then nothing earlier can matter, and need not be fetched.
            return False
        scored = _scored(self.group.find(Message, message.member))
        earlier = [score for said, score in scored if said.time < message.time - WINDOW]
        usual = fmean(earlier) if len(earlier) >= 3 else USUAL
        usual = usual if standing.baseline is None else standing.baseline
        return _level(scored, start=0) >= max(RAISED, usual + ABOVE_BASELINE)


def _scored(messages: Iterable[Message]) -> list[tuple[Message, float]]:
    scores = ((message, distress_of(message)) for message in messages if message.in_discussion)
    return [(message, score) for message, score in scores if score is not None]


def _level(scored: Iterable[tuple[Message, float]], start: float) -> float:
    level = start
    for message, score in scored:
        level = level + (score - level) * RISE if score > level else faded(level, score, message)
    return level
