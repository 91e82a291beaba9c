"""Finds what a writer states about themselves, in English. Nothing is guessed from style.

An illness is the writer's when it is "my", or they are the nearest person before it, or nobody else in the message
could have it; and when nothing in its clause makes it a fear, a plan, a question or a denial.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from bot.language.statements import grammar, illness, writer
from bot.language.statements.clauses import Mention, Person, between, people_in
from bot.language.text import Span, sentences

StatedField = Literal["age", "gender", "place", "role", "cancer", "treatment", "phase"]
LONGEST = 4000
"""Characters. People introduce themselves at the start of a message, so the rest of an essay is passed over."""
MOST_MENTIONS = 100


class Statement(NamedTuple):
    field: StatedField
    value: str
    quote: str


class _Claim(NamedTuple):
    field: StatedField
    value: str
    span: Span
    mention: Mention


def statements(text: str) -> list[Statement]:
    """Each fact once, with the first sentence that states it.

    "I'm 52 and my husband has lung cancer" states an age, and no cancer.
    """
    text = text[:LONGEST]
    message = grammar.PASSED_OVER.sub(lambda words: "#" * len(words[0]), text.replace("’", "'"))
    people, spans = people_in(message), sentences(message)
    found: dict[tuple[StatedField, str], Statement] = {}
    for field, value, (start, end) in (
        *_of_the_person(message, spans, people),
        *_of_the_illness(message, spans, people),
    ):
        found.setdefault((field, value), Statement(field, value, text[start:end]))
    return list(found.values())


def _of_the_person(message: str, spans: list[Span], people: list[Person]) -> Iterator[tuple[StatedField, str, Span]]:
    others = [person for person in people if person.kind == "other"]
    named = {message[person.start : person.end].lower() for person in others} - {"he", "she", "him", "her", "his"}
    only_a_relative = len(named) == 1 and writer.MY_RELATIVE.search(message)
    for start, end in spans:
        sentence, alone = message[start:end], not between(others, start, end)
        yield from ((field, value, (start, end)) for field, value in writer.about_writer(sentence, alone=alone))
        if writer.asserted(writer.BEREAVED, sentence) or (
            only_a_relative and writer.asserted(writer.THEY_DIED, sentence)
        ):
            yield "phase", "bereaved", (start, end)


def _of_the_illness(message: str, spans: list[Span], people: list[Person]) -> Iterator[tuple[StatedField, str, Span]]:
    claims = list(islice((claim for span in spans for claim in _claims(message, span, people)), MOST_MENTIONS))
    owners = [claim.mention.owner for claim in claims]
    # Others may be named, so long as the writer is plainly ill and they are not.
    alone = all(person.kind != "other" for person in people) or ("writer" in owners and "other" not in owners)
    own = [
        claim
        for claim, owner in zip(claims, owners, strict=True)
        if (owner == "writer" or (alone and owner == "writer if alone")) and claim.mention.is_fact
    ]
    stated = {claim.value for claim in own if claim.field == "phase"}
    phase = next((name for name in illness.PHASES if name in stated), None)
    for field, value, span, _ in own:
        if field != "phase" or value == phase:
            yield field, value, span
        if field == "cancer" or value == "diagnosis":
            yield "role", "patient", span


def _claims(message: str, span: Span, people: list[Person]) -> Iterator[_Claim]:
    """Every word of illness in a sentence, whoever's it is."""
    sentence = message[span[0] : span[1]]
    if not illness.ILLNESS.search(sentence):
        return

    def mentions(pattern: re.Pattern[str]) -> Iterator[Mention]:
        matches = (
            match for match in pattern.finditer(sentence) if not illness.NOT_THE_THING.match(sentence, match.end())
        )
        return (Mention(message, span, match, people) for match in matches)

    for name, pattern in illness.CANCER.items():
        yield from (_Claim("cancer", name, span, mention) for mention in mentions(pattern))
    definite = (mention for mention in mentions(illness.ANY_CANCER) if mention.determiner)
    yield from (_Claim("role", "patient", span, mention) for mention in (*definite, *mentions(illness.HAS_CANCER)))
    under_way = [match.span() for match in illness.UNDER_WAY.finditer(sentence)]
    for name, pattern in illness.TREATMENT.items():
        for mention in mentions(pattern):
            ahead = mention.is_ahead or (name == "surgery" and grammar.ARRANGED.search(mention.clause))
            if not ahead or any(start <= mention.start - span[0] < end for start, end in under_way):
                yield _Claim("treatment", name, span, mention)
    for name, pattern in illness.PHASES.items():
        for mention in mentions(pattern):
            undone = name == "survivorship" and (mention.is_ahead or illness.RELAPSE.search(mention.after))
            if not undone:
                yield _Claim("phase", name, span, mention)
