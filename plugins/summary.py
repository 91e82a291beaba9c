"""The closing sweep ten minutes before the end, and the summary afterwards."""

from datetime import timedelta

from bot.api import (
    DISTORTIONS,
    Climate,
    FollowUp,
    Gap,
    Member,
    Message,
    Note,
    SessionEnd,
    SessionStart,
    Standing,
    Summing,
    Text,
    Timer,
    Unread,
    clock,
    joined,
    lines,
    named,
    on,
)
from plugins._shared import overview
from plugins._shared.measures import cohesion_by_thirds

SWEEP_BEFORE_END = timedelta(minutes=10)
HIGHLIGHTS = 6
TELLING_PEAK = 0.5
THEMES = {
    "life_event": ("life_event",),
    "substance_use": ("substance_use",),
    "occupation_problem": ("occupation_problem",),
    "distortion": DISTORTIONS,
}


class Summary(overview.Overview):
    order = 90
    essential = True
    moved = overview.Overview.moved | {"sweep_clear": ""}
    wording = overview.WITH_CLOSED_RISKS | {
        "sweep": "**Ten minutes left.** Who may still need a word:",
        "needs_word": "🟡 **{name}**: {what}",
        "noted": "{text} ({time})",
        "not_written": "Not written this session: {names}",
        "title": "**Summary of {group}, {time}** (members who wrote: {members}, messages: {messages})",
        "no_risks": "No open risks.",
        "no_risks_read": "No open risks in what I could read.",
        "gap": "⚠️ I missed part of this session. What follows may leave out anyone's words.",
        "partly_read": "⚠️ messages not read: {count}",
        "peak": "{distress} at its peak",
        "cohesion": "Cohesion out of 10, through the session: {scores}",
        "unread": "⚠️ Not all messages were read from: {names}",
        "highlight": "{name}, {theme} {quote}",
        "life_event": "life event",
        "substance_use": "alcohol or drugs",
        "occupation_problem": "daily activities",
        "distortion": "thinking pattern ({which})",
    }

    @on(SessionStart)
    def plan(self, event: SessionStart) -> None:
        if event.session.planned_end - SWEEP_BEFORE_END > event.session.time:
            self.at(event.session.planned_end - SWEEP_BEFORE_END, self.sweep)

    def sweep(self, _: Timer) -> None:
        group = self.group
        if not group.session or group.now >= group.session.planned_end:
            return
        silent = (
            member.member
            for member in group.members
            if member.agreed("analysis")
            and not (group.get(Standing, member.member) or group.get(Unread, member.member))
        )
        deaf = self.outage_lines() or group.get(Gap)
        needs = [*self.risk_lines(), *self._needs_word(), *self._unread_lines()]
        needs += [] if deaf else self.listing("not_written", silent)
        if needs:
            text = lines(self.phrase("sweep"), *needs, *self.coverage_lines())
            group.tell_facilitators("sweep", text, expires=group.session.planned_end)

    def _needs_word(self) -> list[Text]:
        """Members with a note that was held back, or whom no facilitator has addressed since; the gravest first."""
        group = self.group
        spoken_to = {
            user: message.time for message in group.find(Message) if message.staff for user in message.addressed
        }
        open_notes: dict[str, dict[str, Text]] = {}
        for note in sorted(group.find(Note), key=lambda note: (-note.importance, -note.time.timestamp())):
            attended = note.member in spoken_to and spoken_to[note.member] > note.time
            if (note.state == "waiting" or (note.state == "sent" and not attended)) and not group.member(
                note.member
            ).stopped:
                noted = self.phrase("noted", text=note.text, time=clock(note.time))
                open_notes.setdefault(note.member, {}).setdefault(note.kind, noted)
        return [
            self.phrase("needs_word", name=group.name_of(member), what=joined(notes.values(), "; "))
            for member, notes in open_notes.items()
        ]

    @on(SessionEnd)
    def summarise(self, event: SessionEnd) -> None:
        group, session = self.group, event.session
        self.cancel(self.sweep)
        for follow_up in group.find(FollowUp):
            if not follow_up.stays and follow_up.time < session.time:
                group.delete(follow_up)
        standings = sorted(group.find(Standing), key=lambda standing: -standing.peak)
        messages = sum(standing.messages for standing in standings)
        added = Summing([])
        group.emit(added)
        text = lines(
            self.phrase("title", group=group.name, time=clock(session.time), members=len(standings), messages=messages),
            *(self.risk_lines() or self._no_risks()),
            *self._unread_lines(),
            *self.closed_risk_lines(session.number - 1),
            *self._needs_word(),
            *self.follow_up_lines(),
            *map(self._member_summary, standings),
            *added.lines,
            *self._highlights(),
            *self._cohesion(),
            *self.coverage_lines(),
        )
        group.tell_facilitators("summary", text)

    def _unread_lines(self) -> list[Text]:
        gap: list[Text] = [self.phrase("gap")] if self.group.get(Gap) else []
        unread = self.listing("unread", (record.member for record in self.group.find(Unread)))
        return [*(self.outage_lines() or gap), *unread]

    def _no_risks(self) -> list[Text]:
        """A plain "no open risks" is said only if the whole session was read."""
        group = self.group
        if self.outage_lines():
            return []
        start = group.latest_session.time if group.latest_session else group.now
        skipped = any(member.unread_at and member.unread_at >= start for member in group.find(Member))
        return [self.phrase("no_risks_read" if skipped or self._unread_lines() else "no_risks")]

    def _member_summary(self, standing: Standing) -> Text:
        """A low score says nothing of someone whose messages were not all read, so it is left out."""
        unread = self.group.get(Unread, standing.member)
        peak = self.phrase("peak", distress=self.distress_words(standing.peak))
        if not unread:
            return self.member_line(standing, peak)
        telling = peak if standing.peak >= TELLING_PEAK else ""
        return self.member_line(standing, self.phrase("partly_read", count=unread.count), telling)

    def _highlights(self) -> list[Text]:
        """The clearest example of each theme, then the next clearest, to fill one screen and no more."""
        group = self.group
        talk = [message for message in group.find(Message) if message.in_discussion and not message.reading.crisis]
        ranked = []
        for theme, signals in THEMES.items():
            found = [
                (message.reading.scores[signal], signal, message)
                for message in talk
                for signal in group.trusted(*signals)
                if message.has(signal)
            ]
            best = {message.member: (signal, message) for _, signal, message in sorted(found, key=lambda hit: hit[0])}
            order = sorted(best.values(), key=lambda hit: -hit[1].reading.scores[hit[0]])
            ranked += [(rank, theme, signal, message) for rank, (signal, message) in enumerate(order)]
        shown: dict[str, Text] = {}
        for _, theme, signal, message in sorted(ranked, key=lambda hit: hit[0]):
            quote = group.quote(message.reading.words(message.text, signal), 110, source=message.key)
            title = self.phrase(theme, which=named(signal))
            shown.setdefault(
                message.key, self.phrase("highlight", name=group.name_of(message.member), theme=title, quote=quote)
            )
        return list(shown.values())[:HIGHLIGHTS]

    def _cohesion(self) -> list[Text]:
        means = cohesion_by_thirds(self.group.find(Climate))
        return [self.phrase("cohesion", scores=" → ".join(means))] if means else []
