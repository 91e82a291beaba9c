"""Keeps the stored scores equal to what the stored messages give."""

from copy import copy
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from bot.api import (
    Correction,
    FollowUp,
    Interval,
    Message,
    Mistake,
    Plugin,
    Session,
    SessionEnd,
    SessionStart,
    Standing,
    Startup,
    Timer,
    on,
)
from plugins._shared.reviews import EVERY, reviews_so_far
from plugins.distress.scores import Scores, reviewed_from

BASELINE_SESSIONS = 4
WEEKLY_RISE = 0.12
FOLLOW_UP = "distress"


class Reviewed(NamedTuple):
    """The scores just after a review."""

    session: int
    time: datetime
    standings: list[Standing]
    intervals: list[Interval]


class ScoreKeeper(Plugin):
    _reviewed: Reviewed | None = None
    """Lets a change to a recent message be made without reading the whole session. Losing it only costs time."""

    @on(SessionStart)
    def begin(self, event: SessionStart) -> None:
        self.at(event.session.time + EVERY, self.review)

    @on(Startup)
    def take_over(self, _: Startup) -> None:
        """Format version 1 defined its scores differently. One session a step, so that no alert waits."""
        group, self._reviewed = self.group, None
        old = {standing.session for standing in group.history(Standing) if "strain" not in standing.model_fields_set}
        for wait, number in enumerate(sorted(old)):
            self.at(group.now + timedelta(seconds=wait), self.rescore_old, key=str(number), session=number)
        if group.session and not self.timer(self.review):
            passed = (group.now - group.session.time) // EVERY
            self.at(group.session.time + (passed + 1) * EVERY, self.review, background=True)

    def rescore_old(self, timer: Timer) -> None:
        for mistake in self.group.find(Mistake, session=timer.data["session"]):
            self.group.save(mistake)  # This marks its message.
        self.group.correct(timer.data["session"])

    def count(self, session: Session, message: Message) -> None:
        known, pending = self.group.get(Standing, message.member), self.timer(self.review)
        reviewed = pending and pending.due - EVERY > max(message.time, session.time)
        if reviewed or (known and known.last_wrote and message.time < known.last_wrote):
            self.group.correct(session.number, message.time)  # It arrived late.
            return
        scores = self._stored(session, message.member)
        scores.add(message)
        self._save(scores)

    def review(self, timer: Timer) -> None:
        group, session = self.group, self.group.session
        if not session:
            return
        self.at(timer.due + EVERY, self.review, background=True)
        scores = self._stored(session)
        for standing in scores.standings.values():
            member = group.member(standing.member)
            if member.unreadable or not (member.in_room and member.agreed("analysis")):
                standing.unheard = (*standing.unheard, timer.due)
                group.save(standing)
        scores.review(timer.due, group.recent(Message, reviewed_from(session, timer.due)))
        self._save(scores)
        standings, intervals = [*map(copy, group.find(Standing))], [*map(copy, group.find(Interval))]
        on_time = all(not standing.last_wrote or standing.last_wrote < timer.due for standing in standings)
        self._reviewed = Reviewed(session.number, timer.due, standings, intervals) if on_time else None

    @on(SessionEnd)
    def finish(self, event: SessionEnd) -> None:
        pending, session = self.timer(self.review), event.session
        self.cancel(self.review)
        self._reviewed = None
        if pending and session.ended and not pending.due - EVERY <= session.ended < pending.due:
            self.group.correct(session.number)  # It was ended as of a time that the reviews had passed, or not reached.
        for standing in self.group.find(Standing):
            self._compare_weeks(standing.member)

    @on(Correction)
    def rescore(self, correction: Correction) -> None:
        reviewed, pending, session = self._reviewed, self.timer(self.review), correction.session
        latest = pending and reviewed and (reviewed.session, reviewed.time) == (session.number, pending.due - EVERY)
        if reviewed and latest and correction.since and correction.since >= reviewed.time:
            self._rescore_since(reviewed, session)
        else:
            self._reviewed = None
            self._rescore_all(correction)

    def _rescore_since(self, reviewed: Reviewed, session: Session) -> None:
        standings, intervals = map(copy, reviewed.standings), map(copy, reviewed.intervals)
        scores = Scores(session, lambda member: self._begun(member, session.number), standings, intervals)
        for message in self.group.recent(Message, reviewed.time):
            if message.in_discussion:
                scores.add(message)
        self._replace(scores)

    def _rescore_all(self, correction: Correction) -> None:
        group, session = self.group, correction.session
        before = {standing.member: standing for standing in group.find(Standing, session=session.number)}
        scores = Scores(session, lambda member: self._begun(member, session.number, before.get(member)))
        talk = [message for message in correction.messages if message.in_discussion]
        reviews = list(reviews_so_far(session, self.timer(self.review)))
        for message in talk:
            while reviews and reviews[0] <= message.time:
                scores.review(reviews.pop(0), talk)
            scores.add(message)
        for time in reviews:
            scores.review(time, talk)
        self._replace(scores)
        for member in before.keys() | scores.standings.keys():
            self._carry_forward(member, session.number)

    def _replace(self, scores: Scores) -> None:
        self.group.replace(Standing, scores.session.number, scores.standings.values())
        self.group.replace(Interval, scores.session.number, scores.intervals.values())

    def _stored(self, session: Session, member: str | None = None) -> Scores:
        standings, intervals = self.group.find(Standing, member), self.group.find(Interval, member)
        return Scores(session, lambda user: self._begun(user, session.number), standings, intervals)

    def _save(self, scores: Scores) -> None:
        for record in scores.changed:
            self.group.save(record)

    def _begun(self, member: str, number: int, known: Standing | None = None) -> Standing:
        baseline = _baseline(self._weeks(member), number)
        return Standing(member=member, session=number, baseline=baseline, unheard=known.unheard if known else ())

    def _weeks(self, member: str) -> list[Standing]:
        return sorted(self.group.history(Standing, member), key=lambda standing: standing.session)

    def _carry_forward(self, member: str, number: int) -> None:
        weeks = self._weeks(member)
        for standing in weeks:
            baseline = _baseline(weeks, standing.session)
            if standing.session > number and standing.baseline != baseline:
                standing.baseline = baseline
                self.group.save(standing)
        self._compare_weeks(member)

    def _compare_weeks(self, member: str) -> None:
        group = self.group
        last = group.session_number - bool(group.session)
        weeks = [standing for standing in self._weeks(member) if standing.scored and standing.session <= last][-3:]
        means = [standing.mean for standing in weeks]
        rising = len(means) == 3 and all(a < b for a, b in pairwise(means)) and means[2] - means[0] >= WEEKLY_RISE
        ended, known = group.get(Session, key=str(last)), group.get(FollowUp, member, FOLLOW_UP)
        if rising and weeks[-1].session == last and ended and ended.ended:
            group.save(FollowUp(member=member, key=FOLLOW_UP, time=ended.ended, text=self.phrase("weeks")))
        elif known:
            group.delete(known)


def _baseline(weeks: list[Standing], number: int) -> float | None:
    earlier = [standing.mean for standing in weeks if standing.scored and standing.session < number]
    return fmean(earlier[-BASELINE_SESSIONS:]) if earlier else None
