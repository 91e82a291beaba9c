"""From what a member wrote to the resources that fit. Nothing here knows of chats or timers."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.api import Message, word_count
from plugins.resources.catalogue import Person, Resource

HALF_LIFE = timedelta(days=5)
REMEMBERED = timedelta(days=22)
# The weight at which a concern earns a member's first resource, the first that needs no approval, and a second.
# Each must be surer than the last, since a member who already has one loses less without it.
FIRST, FIRST_ORDINARY, SECOND = 0.2, 0.4, 0.8
# A single mention is often a passing one, so it earns a second resource only if made in real distress.
SECOND_IF_ONCE = 1.25
# A concern is sure if it was raised once, clearly and in a whole sentence, or again and again.
CLEAR, SENTENCE_WORDS, REPEATED = 0.95, 6, 1.2
# Even to be proposed, a sensitive subject must be more than a passing remark.
LIKELY = 0.9
ADVICE = 0.25
# The model guesses more on a short message, which may only be answering someone else.
FULL_WORDS, SHORTEST = 12, 0.6
# What one point of `Resource.fit` is worth, beside the chance that the member finds a resource helpful.
FIT = 0.04


@dataclass
class Need:
    concern: str
    weight: float = 0
    """About 1 for each clear mention today."""
    mentions: list[tuple[float, Message]] = field(default_factory=list)

    @property
    def earns_second(self) -> bool:
        return self.weight >= (SECOND if len(self.mentions) > 1 else SECOND_IF_ONCE)

    @property
    def sure(self) -> bool:
        """A short message may only be answering someone, as "Numb mostly" does, so alone it never makes one sure."""
        whole = (
            message
            for weight, message in self.mentions
            if weight > ADVICE and word_count(message.text) >= SENTENCE_WORDS
        )
        clear = any(message.reading.concerns[self.concern] >= CLEAR for message in whole)
        return clear or (len(self.mentions) > 1 and self.weight >= REPEATED) or not self.mentions

    @property
    def passing(self) -> bool:
        return len(self.mentions) == 1 and self.strongest.reading.concerns[self.concern] < LIKELY

    @property
    def strongest(self) -> Message:
        return max(self.mentions, key=lambda mention: mention[0])[1]


@dataclass
class Pick:
    resource: Resource
    need: Need


Chance = Callable[[Resource], float]


def needs_in(messages: Iterable[Message], now: datetime) -> list[Need]:
    """One member's concerns, weightiest first."""
    needs: dict[str, Need] = {}
    for message in messages:
        recency = 0.5 ** (max(now - message.time, timedelta()) / HALF_LIFE)
        intensity = 0.9 + 0.5 * message.reading.distress_score
        # Comfort or advice for someone else, with nothing of the writer's own in it.
        advice = message.has("support") and not message.has("disclosure")
        length = SHORTEST + (1 - SHORTEST) * min(1, word_count(message.text) / FULL_WORDS)
        for concern, score in message.reading.concerns.items():
            # Squared, so that several doubtful mentions do not outweigh a clear one.
            weight = score**2 * length * intensity * recency * (ADVICE if advice else 1)
            need = needs.setdefault(concern, Need(concern))
            # However much advice someone gives, it never adds up to a concern of their own.
            need.weight = max(need.weight, weight) if advice else need.weight + weight
            need.mentions.append((weight, message))
    return sorted(needs.values(), key=lambda need: -need.weight)


@dataclass
class Matcher:
    """Chooses for one member. `used` holds the ids of what they must not be offered again."""

    catalogue: Sequence[Resource]
    person: Person
    used: set[str]
    sensitive: Collection[str] = ()
    chance: Chance = lambda resource: 0.5

    def is_sensitive(self, resource: Resource) -> bool:
        return any(concern in self.sensitive for concern in resource.concerns)

    def best(self, need: Need) -> Pick | None:
        """The best unused resource for one concern, which then counts as used."""
        ranked = [
            # An ordinary concern is not made to wait for approval while an ordinary resource would do.
            ((not self.is_sensitive(resource), self.chance(resource) + FIT * fit), resource)
            for resource in self.catalogue
            if resource.id not in self.used and (fit := resource.fit(self.person, need.concern)) is not None
        ]
        if not ranked:
            return None
        resource = max(ranked, key=lambda pair: pair[0])[1]
        self.used.add(resource.id)
        return Pick(resource, need)

    def choose(self, needs: Sequence[Need], most: int = 2) -> list[Pick]:
        """One resource for each of the weightiest concerns. One place is kept for a concern that needs no approval."""
        waiting = [
            need for need in needs if need.weight >= FIRST and not (need.concern in self.sensitive and need.passing)
        ]
        picks: list[Pick] = []
        while waiting and len(picks) < most:
            all_held = bool(picks) and all(self.is_sensitive(pick.resource) for pick in picks)
            ordinary = [
                need for need in waiting if need.concern not in self.sensitive and need.weight >= FIRST_ORDINARY
            ]
            rescue = all_held and ordinary
            need = (rescue or waiting)[0]
            waiting.remove(need)
            # Beside a doubtful first choice, the facilitator gets a second to choose from.
            unsure = all(not pick.need.sure for pick in picks) and need.weight >= FIRST_ORDINARY
            if (rescue or not picks or unsure or need.earns_second) and (pick := self.best(need)):
                picks.append(pick)
        return picks
