"""Whose an illness is, and whether its clause gives it as a fact."""

import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from bot.language.statements import grammar, illness

Owner = Literal["writer", "writer if alone", "other", "anyone"]
REACH = 200
"""Characters to each side of a word that can bear on it."""


class Person(NamedTuple):
    start: int
    end: int
    kind: str


def people_in(message: str) -> list[Person]:
    """Clinicians are left out, with a "he" or "she" that can only be one: what they do, they do to someone else."""
    people: list[Person] = []
    clinician = other = False
    for match in grammar.PERSON.finditer(message):
        kind, start = match.lastgroup or "", match.start()
        if kind == "other" and grammar.SELF_DESCRIBED.search(message, max(0, start - 60), start):
            continue
        clinician, other = clinician or kind == "clinician", other or kind == "other"
        if kind != "clinician" and not (kind == "pronoun" and clinician and not other):
            people.append(Person(start, match.end(), "other" if kind == "pronoun" else kind))
    return people


def between(people: list[Person], start: int, end: int) -> list[Person]:
    return people[bisect_left(people, (start,)) : bisect_left(people, (end,))]


class Mention:
    """A word of illness in its sentence, which is `span` of the message."""

    def __init__(self, message: str, span: tuple[int, int], match: re.Match[str], people: list[Person]) -> None:
        self.message, self.people = message, people
        self.start, self.end = span[0] + match.start(), span[0] + match.end()
        self.first, self.last = max(span[0], self.start - REACH), min(span[1], self.end + REACH)
        self.words, self.after = match[0], message[self.end : self.last]
        self.clause = message[self._clause_start() : self.start]
        found = grammar.DETERMINER.search(self.clause[-80:])
        self.determiner = found.lastgroup if found else None
        if found and any(
            person.kind == "other" for person in between(self.people, self.start - len(found[0]), self.start)
        ):
            self.determiner = "theirs"  # As in "my wifes chemo".

    def _clause_start(self) -> int:
        """The commas of a list, as in "I may need chemo, radiation", start no clause."""
        marks = list(grammar.CLAUSE_START.finditer(self.message, self.first, self.start))
        end = self.start
        for mark in reversed(marks):
            listed = mark[0] == "," and len(self.message[mark.end() : end].replace(" and ", " ").split()) < 2
            if not (listed and illness.ILLNESS.search(self.message[max(0, mark.start() - 14) : mark.start()])):
                return mark.end()
            end = self.message.rfind(" ", 0, mark.start()) + 1
        return self.first

    @property
    def owner(self) -> Owner:
        if self.determiner in ("my", "theirs"):
            return "writer" if self.determiner == "my" else "other"
        if grammar.WRITERS_AFTER.match(self.after) and self.determiner:
            return "writer"
        third_person = grammar.SOMEONE_HAS.search(self.clause[-80:])
        if third_person and not grammar.I_AM_ONE.search(self.message, self.first, self.start):
            return "other"
        if grammar.IS_A.search(self.clause[-40:] + self.words):
            return "other"
        before = between(self.people, self.first, self.start + 1) or between(self.people, self.start, self.end)
        if before and before[-1].kind == "me":
            close = before[-1].end > self.start or grammar.CLOSE_LINK.fullmatch(
                self.message, before[-1].end, self.start
            )
            return "writer" if close else self._unclaimed
        if before and before[-1].kind == "other":
            return "other"
        # With no subject, as in "hi everyone, had chemo today", it is the writer's unless the clause is about anyone.
        clause_end = grammar.CLAUSE_START.search(self.message, self.end, self.last)
        own_clause = self.start - len(self.clause), clause_end.start() if clause_end else self.last
        addressed = before and not grammar.GREETED.search(self.message, max(0, before[-1].start - 12), before[-1].start)
        if addressed or any(
            person.kind == "everyone" for person in between(self.people, self.start, own_clause[1])[:1]
        ):
            return "anyone"
        general = not self.determiner and grammar.IN_GENERAL.match(self.after)
        return "anyone" if general and not grammar.FIRST_PERSON.search(self.message, *own_clause) else self._unclaimed

    @property
    def _unclaimed(self) -> Owner:
        """With no close subject, it must be spoken of as something that happened, and not as a topic."""
        happened = self.determiner or grammar.VERB.match(self.words) or grammar.UNDERGONE.search(self.clause[-80:])
        return "writer if alone" if happened else "anyone"

    @property
    def is_fact(self) -> bool:
        """Not feared, supposed, asked about or denied."""
        if grammar.HARMLESS.match(self.after):
            return False
        if self.determiner == "my":
            return True
        sentence = self.message[self.first : self.last]
        asked = sentence.endswith("?") and (
            grammar.QUESTION.match(self.clause) or not grammar.FIRST_PERSON.search(sentence)
        )
        if asked or grammar.SUPPOSED.search(self.clause):
            return False
        return self.determiner == "the" or not grammar.DOUBTED.search(self.clause)

    @property
    def is_ahead(self) -> bool:
        """Planned, and not yet begun."""
        # "After surgery" is ahead only if what it dates is.
        dates = self.message.endswith("after", 0, self.start - len(self.clause)) and not self.determiner
        scope = self.message[self.first : self.start] if dates else self.clause
        return bool(grammar.PLANNED.search(scope) or grammar.STILL_AHEAD.match(self.after))
