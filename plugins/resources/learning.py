"""What members like this one found helpful: incremental clusters of profiles, then association rules.

Nothing is stored here. It is rebuilt from members' own answers each time, so erasing a member erases their part.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from math import sqrt

from bot.api import Suggestion
from plugins.resources.catalogue import Person, cancer_named, language_named

Traits = frozenset[str]
# With no answers, every resource is given this chance. It is hopeful, so that untried ones get their turn.
PRIOR = 0.6
PRIOR_ANSWERS = 3
# A rule needs this many different members behind it, which also keeps any one of them out of sight.
MIN_MEMBERS = 3
SIMILAR = 0.55
MAX_CLUSTERS = 40
NEWEST_ANSWERS = 5000
NOT_PROFILE = ("concern:", "week:")


def traits_of(person: Person, concerns: Iterable[str], week: int) -> Traits:
    profile = person.profile
    age = profile.age
    facts = {
        "role": profile.role,
        "age": None if age is None else "under 40" if age < 40 else "40 to 64" if age < 65 else "65 and over",
        "cancer": profile.cancer and cancer_named(profile.cancer),
        "phase": profile.phase,
        "language": profile.language and language_named(profile.language),
        "region": person.region,
        "week": "1 and 2" if week <= 2 else "3 to 5" if week <= 5 else "6 on",
    }
    known = (f"{name}:{value}" for name, value in facts.items() if value)
    return frozenset((*known, *(f"concern:{concern}" for concern in concerns)))


@dataclass
class Clusters:
    """Leader clustering: a profile joins the cluster whose centre is nearest by cosine, or starts a new one."""

    centres: list[Counter[str]] = field(default_factory=list)
    _lengths: list[float] = field(default_factory=list)

    def nearest(self, traits: Traits) -> int | None:
        similarity = [
            sum(centre[trait] for trait in traits) / (length * sqrt(len(traits) or 1))
            for centre, length in zip(self.centres, self._lengths, strict=True)
        ]
        best = max(similarity, default=0)
        return similarity.index(best) if best >= SIMILAR or len(similarity) == MAX_CLUSTERS else None

    def add(self, traits: Traits) -> int:
        if (number := self.nearest(traits)) is None:
            number = len(self.centres)
            self.centres.append(Counter())
            self._lengths.append(0)
        self.centres[number].update(traits)
        self._lengths[number] = sqrt(sum(count**2 for count in self.centres[number].values())) or 1
        return number


@dataclass(frozen=True)
class Rule:
    """Members with all of these `traits`, sent one resource, found it `helpful` in so many of their `answers`."""

    traits: tuple[str, ...]
    helpful: int
    answers: int

    def confidence(self, prior: float) -> float:
        return (self.helpful + PRIOR_ANSWERS * prior) / (self.answers + PRIOR_ANSWERS)


class Learner:
    def __init__(self, suggestions: Iterable[Suggestion]) -> None:
        answered = sorted(
            (suggestion for suggestion in suggestions if suggestion.helpful is not None),
            key=lambda suggestion: suggestion.time,
        )
        self.clusters = Clusters()
        # A member is never sent a resource twice, so each resource has one answer from each member at most.
        self._answers: dict[str, dict[str, tuple[Traits, bool]]] = defaultdict(dict)
        for suggestion in answered[-NEWEST_ANSWERS:]:
            traits = frozenset(suggestion.traits)
            cluster = self.clusters.add(_lasting(traits))
            self._answers[suggestion.key][suggestion.member] = (
                traits | {f"cluster:{cluster}"},
                bool(suggestion.helpful),
            )

    def rules(self, traits: Traits, resource: str) -> list[Rule]:
        """The rules of up to two traits that hold for this member. The first, of no traits, is everyone's answer."""
        answers = self._answers.get(resource, {}).values()
        if len(answers) < MIN_MEMBERS:
            return []
        own = traits | {f"cluster:{self.clusters.nearest(_lasting(traits))}"}
        support: Counter[tuple[str, ...]] = Counter()
        helped: Counter[tuple[str, ...]] = Counter()
        for theirs, helpful in answers:
            shared = [subset for size in range(3) for subset in combinations(sorted(own & theirs), size)]
            support.update(shared)
            helped.update(shared if helpful else ())
        return [Rule(subset, helped[subset], count) for subset, count in support.items() if count >= MIN_MEMBERS]

    def chance(self, traits: Traits, resource: str) -> float:
        """How likely this member is to find the resource helpful."""
        if not (rules := self.rules(traits, resource)):
            return PRIOR
        overall = rules[0].confidence(PRIOR)
        usual = rules[0].helpful / rules[0].answers
        # A rule counts by how far beyond luck it departs from everyone's answer, so idle traits dilute nothing.
        weights = [1, *(4 * rule.answers * (rule.helpful / rule.answers - usual) ** 2 for rule in rules[1:])]
        confidences = [overall, *(rule.confidence(overall) for rule in rules[1:])]
        return sum(weight * confidence for weight, confidence in zip(weights, confidences, strict=True)) / sum(weights)


def _lasting(traits: Traits) -> Traits:
    return frozenset(trait for trait in traits if not trait.startswith("week:"))
