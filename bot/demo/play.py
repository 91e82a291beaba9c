"""Plays a sample session through real Matrix clients. People follow a script; what the bot does is not scripted."""

import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.demo.clinic import Clinic
from bot.demo.night import Night
from bot.demo.people import Received, until
from bot.demo.phones import Phones
from bot.demo.screen import Screen
from bot.demo.script import Script
from bot.domain.languages import N_
from bot.domain.schedule import Schedule
from bot.files.transcripts import Turn, read_transcript
from bot.store.signins import sign_in_link

# What four members answer to the three check-ins, from the watched one to the one at risk. The others do not answer.
FEELINGS = (
    (N_("worried"), N_("happy"), N_("supported")),
    (N_("supported"), N_("worried"), N_("tired")),
    (N_("calm"), N_("worried"), N_("calm")),
    (N_("tired"), N_("tired"), N_("hopeless")),
)
EARLY = timedelta(minutes=20)
AFTERWARDS = timedelta(minutes=70)


class Play:
    def __init__(self, script: Script, clinic: Clinic, screen: Screen, phones: Phones) -> None:
        self._night = Night(script, clinic, screen, phones)
        self._script = script
        self._clinic = clinic
        self._screen = screen
        self._turns = read_transcript(script.transcript)
        self._members = list(dict.fromkeys(turn.speaker for turn in self._turns if turn.speaker != script.facilitator))
        self._colours = {script.facilitator: "yellow", script.watched: "cyan"}
        self._feelings = dict(zip((script.watched, *script.answering, script.at_risk), FEELINGS, strict=True))
        self._shown: dict[str, str] = {}
        """Each message's text as it was last shown. The bot edits some."""
        self._answered: set[str] = set()
        self._checkins = 0

    async def run(self) -> None:
        script, clinic, screen, _ = self._script, self._clinic, self._screen, self._script.gettext
        schedule = {"weekday": "Tuesday", "time": "19:00", "timezone": script.timezone}
        await clinic.open(
            *self._members,
            facilitator=script.facilitator,
            backup=script.backup,
            room_name=_("Tuesday group"),
            name=_("Tuesday"),
            consent="ask",
            schedule=schedule,
            settings={"region": script.region, "language": script.language},
        )
        await self._night.set_up()
        start = Schedule.model_validate(schedule).next_start(clinic.clock.now() + 2 * EARLY)
        assert start
        clinic.clock.skip_to(start - EARLY)
        await clinic.start()
        self._print_dashboard(_("Watch the facilitator's dashboard while the session plays:"))

        await screen.chapter(
            _("Before the session"), _("The bot asks each member in private, and reads nobody until then.")
        )
        await self._show_news()
        for name in self._members:
            await clinic[name].say(clinic.chat(name), _("yes"))
        words = _("%(name)s answers “yes”. So do the others, each in their own chat.", name=script.watched)
        await screen.aside(words, self._colours[script.watched])
        await clinic.settle()
        await self._show_news()
        await self._pass_until(start - timedelta(minutes=1))

        await screen.chapter(_("The session"), _("The script is fixed, so the talk goes on as if no alert had come."))
        for turn in self._turns:
            await self._pass_until(start + (turn.time - self._turns[0].time))
            await self._speak(turn)

        await screen.chapter(
            _("After the session"), _("The last check-in, the summary, and resources for each member.")
        )
        await self._pass_until(clinic.clock.now() + AFTERWARDS)
        await self._show_news()
        await self._night.run()
        self._new(clinic.private(script.facilitator))  # Their copies of the night's alerts would only repeat it.
        await self._tally()

    async def stay(self) -> None:
        """Goes on showing what arrives, until cancelled."""
        clinic, screen, _ = self._clinic, self._screen, self._script.gettext
        await screen.chapter(_("Your turn"))
        screen.say(_("Sign in from any Matrix client on this machine.") + "\n")
        screen.copyable("  " + _("Homeserver: %(url)s", url=clinic.homeserver.url))
        for name, person in clinic.people.items():
            screen.copyable(f"  {name:11} {person.user:32} " + _("password: %(password)s", password=person.password))
        advice = _(
            "A new sign-in reads new messages only. Write to the room as a member, or send the bot “help” or "
            "“start” as the therapist. The bot's clock runs on from that night, at normal speed."
        )
        screen.say(f"\n{advice}\n")
        self._print_dashboard(_("The dashboard:"))
        screen.say("\n" + _("Press Ctrl-C to stop and delete everything."), "bold")
        while True:
            clinic.service.check()
            await self._show_news()
            await asyncio.sleep(0.2)

    def _print_dashboard(self, words: str) -> None:
        service = self._clinic.service
        self._screen.say(words)
        self._screen.copyable(sign_in_link(service.store, service.engine.config.web, self._clinic.facilitator.user))

    async def _pass_until(self, time: datetime) -> None:
        clinic, service = self._clinic, self._clinic.service
        while (due := service.engine.next_due) <= time:
            added = service.store.outbox.added
            clinic.clock.skip_to(due)
            await clinic.bot_finishes()
            await self._respond(added)
        clinic.clock.skip_to(time)
        await self._show_news()

    async def _speak(self, turn: Turn) -> None:
        clinic, store = self._clinic, self._clinic.service.store
        added = store.outbox.added
        event = await clinic.say(turn.speaker, turn.text)
        await until(lambda: store.inbox.handled(event), "the bot to read a message")
        await until(lambda: any(message.id == event for message in self._room()), "a message to arrive")
        await self._respond(added)

    async def _respond(self, added: int) -> None:
        """Shows what has arrived since the outbox had taken `added` messages, and lets people answer it."""
        clinic = self._clinic
        if clinic.service.store.outbox.added != added:
            await clinic.settle()
        await self._show_news()
        while await self._acknowledge() or await self._answer_checkin():
            await clinic.settle()
            await self._show_news()

    async def _acknowledge(self) -> bool:
        name, _ = self._script.facilitator, self._script.gettext
        for message in self._unanswered(name):
            if message.text.startswith("🔴") and _("“seen”") in message.text:
                self._answered.add(message.id)
                await self._screen.aside(_("%(name)s replies “seen”.", name=name), self._colours[name])
                await self._clinic.facilitator.reply(message, _("seen"))
                return True
        return False

    async def _answer_checkin(self) -> bool:
        _ = self._script.gettext
        asked = {name: sent for name in self._feelings for sent in self._unanswered(name) if "9 😞" in sent.text}
        for name, question in asked.items():
            self._answered.add(question.id)
            feeling = _(self._feelings[name][self._checkins])
            if name == self._script.watched:
                words = _("%(name)s answers “%(text)s”. The others answer in their own chats.", name=name, text=feeling)
                await self._screen.aside(words, self._colours[name])
            await self._clinic[name].say(question.room, feeling)
        self._checkins += bool(asked)
        return bool(asked)

    def _unanswered(self, name: str) -> list[Received]:
        return [message for message in self._clinic.private(name) if message.id not in self._answered]

    def _room(self) -> list[Received]:
        """A client does not receive its own messages, so the facilitator's are those that a member decrypted."""
        clinic = self._clinic
        own = clinic[self._script.watched].messages(clinic.room, sender=clinic.facilitator.user)
        return sorted([*clinic.facilitator.messages(clinic.room), *own], key=lambda message: message.arrived)

    def _new(self, messages: list[Received]) -> list[Received]:
        new = [message for message in messages if message.text and self._shown.get(message.id) != message.text]
        self._shown |= {message.id: message.text for message in new}
        return new

    async def _show_news(self) -> None:
        clinic, screen = self._clinic, self._screen
        clock = f"{clinic.clock.now().astimezone(ZoneInfo(self._script.timezone)):%H:%M}"
        names = {person.user: name for name, person in clinic.people.items()}
        for message in self._new(self._room()):
            if name := names.get(message.sender):
                await screen.line(clock, name, message.text, f"bold {self._colours.get(name, '')}")
            else:
                await screen.box(f"{clock} · " + self._script.gettext("the bot, to the whole room"), [message], "green")
        for name, colour in self._colours.items():
            if news := self._new(clinic.private(name)):
                await screen.private(clock, name, news, colour)

    async def _tally(self) -> None:
        clinic, screen, _ = self._clinic, self._screen, self._script.gettext
        await clinic.settle()
        await self._show_news()
        people, room = clinic.people.values(), self._room()
        received = [message for person in people for message in person.received]
        own = sum(message.sender == clinic.bot for message in room)
        await screen.chapter(_("Counted by the clients"))
        others = len(room) - own
        screen.say(_("In the room: %(others)s messages from people, and %(own)s from the bot.", others=others, own=own))
        for name in self._colours:
            screen.say(_("Privately to %(name)s: %(count)s messages.", name=name, count=len(clinic.private(name))))
        bare = sum(not message.encrypted for message in received)
        lost = sum(len(person.undecrypted) for person in people)
        screen.say(_("Unencrypted: %(bare)s. Could not be decrypted: %(lost)s.", bare=bare, lost=lost))
