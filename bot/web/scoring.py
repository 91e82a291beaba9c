"""The page on which a group's facilitators score sentences. It shows no name, and nothing that the model found."""

import asyncio
from string import ascii_lowercase
from typing import Any, cast

from aiohttp import web

from bot.domain.config import Config
from bot.domain.languages import N_
from bot.domain.records import Message
from bot.language.labels import DISTRESS, Distress
from bot.research.cohort import Cohort
from bot.research.labels import Label, Sentence, agreement, queue, scored, sentences_of
from bot.web.access import Served, groups_led
from bot.web.live import news
from bot.web.pages import open_group
from bot.web.security import RELOAD, WORKER, Refused, authenticate, form_fields, page, redirect, signed_in

routes = web.RouteTableDef()
UNSURE = "unsure"
BACK_KEY = "z"
QUEUES = web.AppKey("scoring queues", dict[str, dict[str, tuple[str, str | None]]])


def mount(app: web.Application) -> None:
    app[QUEUES] = {}
    app.add_routes(routes)


def shortcuts(config: Config) -> dict[str, str]:
    """A key for each signal: the first letter of its name that is still free."""
    keys: dict[str, str] = {}
    for signal in dict.fromkeys(("crisis", *config.research.signals)):
        letters = (letter for letter in signal + ascii_lowercase if letter.isalpha())
        keys[signal] = next(letter for letter in letters if letter not in (*keys.values(), BACK_KEY))
    return keys


def _open(request: web.Request, user: str) -> tuple[Served, Cohort]:
    """Not for a covering colleague: the sample reaches back before their cover."""
    worker = request.app[WORKER]
    for served in groups_led(worker, user):
        if served.id == request.match_info["group"] and user in served.config.facilitators:
            return served, Cohort(worker.engine.store, served.config)
    raise Refused(403, N_("You cannot score this group"), N_("Only a group's own facilitators score its sentences."))


def _page(request: web.Request, user: str, template: str, **values: Any) -> web.Response:
    served, composer = open_group(request, user)
    view = composer.view
    return page(request, template, view.language, view=view, news=news(request, user, served.id), **values)


def _queue(request: web.Request, served: Served, cohort: Cohort) -> dict[str, str | None]:
    """Each sentence's id, and its message's. Reading a whole group is slow, so that is done only on arrival."""
    queues = request.app[QUEUES]
    if served.id not in queues or (request.method == "GET" and not request.query):
        sentences = queue(cohort, served.clinic.research.sample)
        queues[served.id] = {sentence.id: (sentence.message.member, sentence.message.source) for sentence in sentences}
    return {identity: source for identity, (member, source) in queues[served.id].items() if member in cohort.members}


def _fetch(cohort: Cohort, identity: str, source: str | None) -> Sentence | None:
    """The sentence, unless it has been edited or deleted, or its writer has withdrawn."""
    messages = cohort.store.records.find(cohort.name, Message, source=source or "")
    allowed = (message for message in messages if message.member in cohort.members)
    return next((sentence for sentence in sentences_of(cohort, allowed) if sentence.id == identity), None)


@routes.get("/groups/{group}/scoring")
@signed_in
def next_sentence(request: web.Request, user: str) -> web.Response:
    served, cohort = _open(request, user)
    sample = _queue(request, served, cohort)
    mine = {label.sentence: label for label in cohort.find(Label) if label.scorer == user and label.sentence in sample}
    done, again = list(mine), request.query.get("again", "")
    place = done.index(again) if again in mine else len(done)
    wanted = (*done[place : place + 1], *(identity for identity in sample if identity not in mine))
    sentence = None
    for identity in wanted:
        if sentence := _fetch(cohort, identity, sample[identity]):
            break
        del sample[identity]  # It has been edited or deleted.
        request.app[QUEUES][served.id].pop(identity, None)
    if sentence:
        cohort.store.audit.add(user, "viewed a sentence to score", cohort.name, sentence.message.member)
    return _page(
        request,
        user,
        "scoring.html",
        served=served,
        sentence=sentence,
        earlier=mine.get(sentence.id) if sentence else None,
        previous=done[place - 1] if place else None,
        done=len(done),
        total=len(sample),
        keys=shortcuts(served.clinic),
        back_key=BACK_KEY,
        levels=DISTRESS,
    )


@routes.post("/groups/{group}/scoring")
async def score(request: web.Request) -> web.Response:
    user = await authenticate(request)
    form = await form_fields(request)
    identity, distress = form.get("sentence", ""), form.get("distress")
    if distress not in (*DISTRESS, UNSURE):
        raise Refused(400, N_("Choose a level of distress"), RELOAD)
    asked, present = form.get("asked", "").split(), form.get("signal", "").split()

    def save() -> str:
        served, cohort = _open(request, user)
        # The config may have gained a signal since the page was shown. That one is unknown, not absent.
        signals = {name: name in present for name in shortcuts(served.clinic) if name in asked}
        level = None if distress == UNSURE else cast(Distress, distress)
        source = _queue(request, served, cohort).get(identity)
        if sentence := _fetch(cohort, identity, source):
            label = sentence.label(user, request.app[WORKER].clock.now(), level, signals)
            cohort.store.records.put(cohort.name, label)
            cohort.store.audit.add(user, "scored a sentence", cohort.name, label.member)
            if not _fetch(cohort, identity, source):  # It was deleted meanwhile, and a label must not outlive it.
                cohort.store.records.remove(cohort.name, label)
        return served.id

    return redirect(request, f"/groups/{await asyncio.to_thread(save)}/scoring?next")


@routes.get("/groups/{group}/scoring/agreement")
@signed_in
def agreement_page(request: web.Request, user: str) -> web.Response:
    served, cohort = _open(request, user)
    cohort.store.audit.add(user, "viewed scorers' agreement", cohort.name)
    return _page(request, user, "agreement.html", served=served, rows=agreement(scored(cohort)))
