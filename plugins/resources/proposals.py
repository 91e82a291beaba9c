"""A member's current proposal, and how it is drawn up from the group's records."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.api import Group, Message, People, Record, Suggestion
from plugins._shared.statements import known_profile
from plugins.resources.catalogue import Person, Resource
from plugins.resources.learning import NEWEST_ANSWERS, Learner, Traits, traits_of
from plugins.resources.matching import FIRST, REMEMBERED, Matcher, Need, needs_in

WAITING = ("proposed", "needs_approval", "approved")


class Proposal(Record):
    """`resources` are the keys of its suggestions, in the order that the facilitator sees and types."""

    table = "resource_proposal"

    resources: list[str]
    first: int = 1
    """The number of the first of them in the group's list."""
    holds: dict[str, str] = {}
    """Why each one that waits for approval does."""


def list_ref(session: int) -> str:
    return f"proposal:{session}"


def waiting(group: People, member: str) -> dict[int, Suggestion]:
    """The suggestions for a member that are neither sent nor dropped, by their numbers in the proposal."""
    if not (proposal := group.get(Proposal, member)):
        return {}
    found = (group.get(Suggestion, member, key, session=proposal.session) for key in proposal.resources)
    return {
        number: suggestion
        for number, suggestion in enumerate(found, proposal.first)
        if suggestion and suggestion.state in WAITING
    }


def person_of(group: People, member: str, *, caring: bool = False) -> Person:
    return Person(group.region_of(member), known_profile(group, member), caring, group.language_of(member))


@dataclass
class Case:
    """All that bears on the choice for one member."""

    member: str
    needs: list[Need]
    traits: Traits
    matcher: Matcher
    has_news: bool
    """They have written since their last proposal."""


class CaseBuilder:
    """Reads the store once, for any number of members."""

    def __init__(self, group: Group, catalogue: Sequence[Resource], sensitive: Collection[str]) -> None:
        self._group, self._catalogue, self._sensitive = group, catalogue, sensitive
        self._learner = Learner(group.pooled(Suggestion, NEWEST_ANSWERS))
        self._messages: dict[str, list[Message]] = defaultdict(list)
        for message in group.history(Message, since=group.now - REMEMBERED):
            self._messages[message.member].append(message)

    def case(self, member: str) -> Case:
        group, messages = self._group, self._messages[member]
        needs = needs_in(messages, group.now)
        concerns = [need.concern for need in needs if need.weight >= FIRST]
        person = person_of(group, member, caring="caregiving" in concerns)
        traits = traits_of(person, concerns[:4], group.session_number)
        offered = group.across_clinic(Suggestion, member)
        matcher = Matcher(
            self._catalogue,
            person,
            {suggestion.key for suggestion in offered},
            self._sensitive,
            lambda resource: self._learner.chance(traits, resource.id),
        )
        last: datetime | None = max((suggestion.time for suggestion in group.history(Suggestion, member)), default=None)
        has_news = any(last is None or message.time > last for message in messages)
        return Case(member, needs, traits, matcher, has_news)
