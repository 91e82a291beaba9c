"""After a session, proposes resources for each member's own concerns, and sends those that the facilitator allows."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from bot.api import (
    Choice,
    ConfigPath,
    FollowUp,
    InputError,
    Member,
    Minutes,
    Risk,
    SessionEnd,
    Settings,
    Several,
    Suggestion,
    Timer,
    inline,
    on,
)
from plugins.resources.catalogue import SHIPPED, Concern, Resource, by_id, load_catalogue
from plugins.resources.feedback import Feedback
from plugins.resources.listing import proposal_list
from plugins.resources.matching import Pick
from plugins.resources.panels import PANELS
from plugins.resources.proposals import WAITING, Case, CaseBuilder, Proposal, list_ref, person_of, waiting
from plugins.resources.quiet import QuietHours
from plugins.resources.wording import MOVED, WORDING

# Members are still awake this long after a session, whatever the clock says.
LINGERING = timedelta(minutes=45)
CATCHING_UP = timedelta(minutes=5)
RISK_REMEMBERED = timedelta(days=1)


class ResourceSettings(Settings):
    catalogue: ConfigPath = SHIPPED
    delay: Minutes = 30
    most: Annotated[int, Field(ge=1, le=2)] = 2
    needs_approval: Annotated[Several[Concern], Field(min_length=1)] = ("end_of_life", "sexual_health", "fertility")
    automatic: bool = True
    quiet_hours: QuietHours = QuietHours()

    @field_validator("catalogue")
    @classmethod
    def _readable(cls, path: Path, info: ValidationInfo) -> Path:
        if info.context:  # The config's file is being checked. A running bot reports a broken catalogue in chat.
            try:
                load_catalogue(path)
            except InputError as error:
                raise ValueError(f"cannot be used: {error}") from None
        return path


def _wants_resources(member: Member) -> bool:
    return member.agreed("resources") and member.agreed("analysis") and member.in_room and not member.paused


class Sending(Feedback):
    panels = PANELS
    Settings = ResourceSettings
    settings: ResourceSettings
    wording = WORDING
    moved = MOVED
    choices = (Choice("resources", kinds=("resources",), at_enrolment=True, needs="analysis", position=3),)
    order = 95  # Proposals follow the summary.

    @on(SessionEnd)
    def propose(self, event: SessionEnd) -> None:
        for proposal in self.group.find(Proposal):
            # What was never approved lapses, and may be proposed again if it still fits.
            for suggestion in waiting(self.group, proposal.member).values():
                self.group.delete(suggestion)
            self.group.delete(proposal)
            self._brief(proposal.member)
        members = [member.member for member in self.group.members if _wants_resources(member)]
        if not members or not (cases := self._cases()):
            return
        news = (case for case in map(cases.case, members) if case.has_news)
        chosen = [(case, case.matcher.choose(case.needs, self.settings.most)) for case in news]
        # What waits for approval comes last in the list, and so takes the last numbers.
        chosen.sort(key=lambda pair: self._share_held(*pair))
        picks: list[Pick] = []
        for case, own in chosen:
            if own:
                first = len(picks) + 1
                self._offer(case, Proposal(member=case.member, resources=[], first=first), dict(enumerate(own, first)))
                picks += own
        if picks:
            text, parts = proposal_list(self, self._due, not all(pick.resource.reviewed for pick in picks))
            ref = list_ref(event.session.number)
            self.group.tell_facilitators("resources_proposed", text, ref=ref, details={"each_member": parts})

    def _catalogue(self) -> tuple[Resource, ...]:
        try:
            return load_catalogue(self.settings.catalogue)
        except InputError as error:
            self.group.tell_facilitators("catalogue", self.phrase("broken", cause=inline(str(error))), level="note")
            return ()

    def _cases(self) -> CaseBuilder | None:
        catalogue = self._catalogue()
        return CaseBuilder(self.group, catalogue, self.settings.needs_approval) if catalogue else None

    def _offer(self, case: Case, proposal: Proposal, picks: dict[int, Pick]) -> None:
        """Puts picks into the proposal under these numbers."""
        group, member = self.group, case.member
        keys = dict(enumerate(proposal.resources, proposal.first))
        proposal.resources = list((keys | {number: pick.resource.id for number, pick in picks.items()}).values())
        holds = {pick.resource.id: self._hold(case, pick) for pick in picks.values()}
        proposal.holds |= {key: hold for key, hold in holds.items() if hold}
        group.save(proposal)
        for pick in picks.values():
            resource = pick.resource
            automatic = self.settings.automatic and not holds[resource.id]
            group.save(
                Suggestion(
                    member=member,
                    session=proposal.session,
                    key=resource.id,
                    # Until it is sent, deleting the words that it rests on takes it back.
                    source=pick.need.strongest.key if pick.need.mentions else None,
                    title=resource.name,
                    link=resource.link,
                    concerns=(pick.need.concern,),
                    traits=tuple(sorted(case.traits)),
                    state="proposed" if automatic else "needs_approval",
                )
            )
            if automatic:
                due = self._earliest(group.now + timedelta(minutes=self.settings.delay))
                self.at(due, self.send_proposed, member=member)
        self._brief(member)

    def _hold(self, case: Case, pick: Pick) -> str:
        """Why a pick waits for approval, if it does."""
        if self._risks(case.member):
            return "risk"
        if case.matcher.is_sensitive(pick.resource):
            return "sensitive"
        return "" if pick.need.sure else "doubtful"

    def _share_held(self, case: Case, picks: list[Pick]) -> float:
        return sum(bool(self._hold(case, pick)) for pick in picks) / (len(picks) or 1)

    def _risks(self, member: str) -> list[Risk]:
        """Those that are open, or were within the last day."""
        since = self.group.now - RISK_REMEMBERED
        return [risk for risk in self.group.find(Risk, member) if not risk.closed or risk.closed > since]

    def _due(self, suggestion: Suggestion) -> datetime | None:
        method = self.send_approved if suggestion.state == "approved" else self.send_proposed
        timer = self.timer(method, member=suggestion.member)
        return timer.due if timer and suggestion.state != "needs_approval" else None

    def _brief(self, member: str) -> None:
        suggestions = waiting(self.group, member).values()
        held = [suggestion for suggestion in suggestions if suggestion.state == "needs_approval"]
        if held:
            self.group.save(FollowUp(member=member, key=self.name, source=held[0].source, text=self.phrase("briefing")))
        elif stale := self.group.get(FollowUp, member, self.name):
            self.group.delete(stale)

    # Sending

    def _earliest(self, moment: datetime) -> datetime:
        quiet, zone, session = self.settings.quiet_hours, self.group.config.zone, self.group.latest_session
        # A group that meets within the quiet hours would otherwise never hear until morning.
        if session and quiet.cover(session.time, zone) and moment <= (session.ended or moment) + LINGERING:
            return moment
        return quiet.earliest(moment, zone)

    def send_proposed(self, timer: Timer) -> None:
        if self._on_time(timer):
            self._send(timer.member, "proposed", [])

    def send_approved(self, timer: Timer) -> None:
        if self._on_time(timer):
            self._send(timer.member, "approved", timer.data["risks"])

    def _on_time(self, timer: Timer) -> bool:
        """After downtime it waits a little longer, so that a drop, a stop or a crisis in the backlog is read first."""
        if late := self.group.now - timer.due > CATCHING_UP:
            self.at(self.group.now + CATCHING_UP, getattr(self, timer.method), member=timer.member, **timer.data)
        return not late

    def _send(self, member: str, state: str, known_risks: list[str]) -> None:
        """Sends the suggestions in this state, if nothing has changed since the facilitator saw them."""
        group = self.group
        ready = [suggestion for suggestion in waiting(group, member).values() if suggestion.state == state]
        if not ready:
            return
        if not _wants_resources(group.member(member)):
            self._mark(waiting(group, member).values(), "dropped")
        elif any(risk.key not in known_risks for risk in self._risks(member)):
            self._mark(ready, "needs_approval")
            text = self.phrase("now_held", name=group.name_of(member))
            group.tell_facilitators("resources_held", text, member=member, ref=list_ref(ready[0].session))
        elif (due := self._earliest(group.now)) > group.now:
            later = self.send_approved if state == "approved" else self.send_proposed
            self.at(due, later, member=member, risks=known_risks)
        elif entries := self._catalogue():
            catalogue = by_id(entries, person_of(group, member))
            for gone in (suggestion for suggestion in ready if suggestion.key not in catalogue):
                group.delete(gone)
                cause = "other_language" if any(entry.id == gone.key for entry in entries) else "withdrawn"
                text = self.phrase(cause, title=gone.title, name=group.name_of(member))
                group.tell_facilitators("resources_held", text, member=member)
            if ready := [suggestion for suggestion in ready if suggestion.key in catalogue]:
                self.deliver(ready, [catalogue[suggestion.key] for suggestion in ready])
                self._mark(ready, "sent")
                for unsent in ready if group.config.shadow else ():  # A trial must not use up what they never got.
                    group.delete(unsent)
        else:
            self._mark(ready, "needs_approval")

    def _mark(self, suggestions: Iterable[Suggestion], state: str) -> None:
        for suggestion in suggestions:
            source = suggestion.source if state in WAITING else None
            self.group.save(suggestion.model_copy(update={"state": state, "source": source}))
            self._brief(suggestion.member)
