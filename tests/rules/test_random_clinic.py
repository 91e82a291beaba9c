"""Random members, consents, quotations, threads, edits, deletions, config edits, restores and clock jumps.

Each message carries a mark of its own, so that its words can be followed. A plain model of what people did says what
must be true, and five rules are checked after every step.
"""

import random
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

import pytest

from bot.api import InputError, Message, Timer
from bot.domain import events
from bot.testing import user
from tests.rules.world import RISK, World, group, marks

MEMBERS = ("Anouk", "Bartek", "Chidi", "Dagny", "Eitan")
NAMES = ("Monday", "Tuesday", "Friday")
SCHEDULE = {"weekday": "Tuesday", "time": "19:00", "timezone": "UTC"}


@dataclass(eq=False)
class Cohort:
    number: int
    name: str
    consent: str
    room: int
    previous: int | None = None
    shift: int = 0
    served: bool = True
    agreed: dict = field(default_factory=dict)
    """Of everyone who has been in its room."""
    removed: set = field(default_factory=set)
    at_risk: set = field(default_factory=set)

    @property
    def facilitator(self):
        return f"Staff{self.number}of{self.shift}"

    def settings(self):
        moved = {} if self.previous is None else {"previous_room": f"!r{self.previous}:clinic.test"}
        return group(self.name, f"r{self.room}", [self.facilitator], consent=self.consent, schedule=SCHEDULE, **moved)

    def reads(self, member):
        return self.agreed[member] and member not in self.removed


@dataclass(eq=False)
class Said:
    id: str
    mark: str
    text: str
    member: str
    cohort: Cohort
    private: bool
    read: bool
    """Its writer had agreed to be read."""
    marked: bool
    edits: "Said | None" = None
    deleted: bool = False
    gone: bool = False
    """It need not be stored."""


class Clinic:
    """Each member is in one group at a time."""

    def __init__(self, folder, seed):
        self.chance, self.numbers, self.story = random.Random(seed), count(), []
        self.cohorts = [self.new_cohort(name) for name in NAMES[:2]]
        self.world = World(folder, *(cohort.settings() for cohort in self.cohorts))
        self.home, self.said, self.held, self.erased, self.backup = {}, [], set(), set(), None
        for _ in MEMBERS:
            self.join()

    def new_cohort(self, name):
        return Cohort(next(self.numbers), name, self.chance.choice(("ask", "enrolment")), next(self.numbers))

    @property
    def served(self):
        return [cohort for cohort in self.cohorts if cohort.served]

    def someone(self):
        present = [(member, cohort) for member, cohort in self.home.items() if cohort.served]
        if not present:
            self.join()
            return self.someone()
        return self.note(self.chance.choice(present))

    def note(self, choice):
        self.story.append(f"    {choice!r:.150}")
        return choice

    # What members do

    def join(self):
        member, cohort = f"{self.chance.choice(MEMBERS)}{next(self.numbers)}q", self.chance.choice(self.served)
        self.home[member], cohort.agreed[member] = cohort, cohort.consent == "enrolment"
        self.world.happen(events.Joined, member, cohort.name)
        if self.chance.random() < 0.7:
            self.agree(member, cohort)

    def write(self, member=None, cohort=None, *, private=None, quoting="", edits=None, about="", **fields):
        chance, world = self.chance, self.world
        member, cohort = (member, cohort) if member else self.someone()
        private = chance.random() < 0.3 if private is None else private
        mark = f"mark{next(self.numbers)}x"
        words = (
            f"{mark} {about or chance.choice(('the garden is quiet', 'I am falling apart', 'it rained again', RISK))}"
        )
        # Their own words, made to look like a quotation.
        disguise = chance.choice(("", "", "", "hello\n> ", ">> ", " > ", ">")) if not quoting else ""
        before, was_at_risk = len(world.sent), member in cohort.at_risk
        where, edited = None if private else cohort.name, edits and edits.id
        id = world.say(member, self.note(f"{quoting}{disguise}{words}"), where, edits=edited, **fields)
        world.wait(seconds=30)
        outcome, read = world.store.inbox.outcome(id), cohort.reads(member)
        told = [message for message in world.sent[before:] if message.user == user(cohort.facilitator)]
        if outcome == "reported":
            assert not read or disguise or quoting
            timers = world[cohort.name].find(Timer, user(member))
            assert any(note.member == user(member) for note in told) or any(
                timer.data.get("merged") for timer in timers
            )
            read = read and not disguise
        else:
            assert read and outcome in ("read", "answer")
        if disguise and not read and cohort.reads(member):  # Only to protect words that are not to be read.
            assert any(said.deleted or not said.read for said in self.said if said.cohort is cohort)
        if private and RISK in words:
            recent = [sent for sent in world.received(member) if world.now - sent.time < timedelta(minutes=31)]
            assert any("988" in message.text for message in recent)
        if read and (RISK in words or (private and was_at_risk)):
            assert any(mark in message.text and message.level == "urgent" for message in told)
            cohort.at_risk.add(member)
        pleas = [risk for risk in world[cohort.name].open_risks(user(member)) if risk.reason == "plea"]
        if pleas and not was_at_risk:
            assert private and not read and not pleas[0].quotes
            cohort.at_risk.add(member)
        if read and RISK in words:
            assert any(not risk.seen for risk in world[cohort.name].open_risks(user(member)))
        said = Said(id, mark, words, member, cohort, private, cohort.reads(member), bool(disguise), edits)
        said.gone = not read or outcome == "answer"
        self.said.append(said)

    def in_room(self, cohort):
        visible = (said for said in self.said[-30:] if not (said.private or said.deleted))
        return [said for said in visible if said.cohort is cohort and not (said.edits and said.edits.deleted)]

    def quote(self):
        member, cohort = self.someone()
        if others := [said for said in self.in_room(cohort) if said.member != member]:
            mark = self.chance.choice(("> ", ">", ">> ", " > "))
            self.write(member, cohort, private=False, quoting=f"{mark}{self.chance.choice(others).text}\n\n")

    def reply_in_thread(self):
        member, cohort = self.someone()
        if talk := self.in_room(cohort):
            self.write(member, cohort, private=False, thread=talk[0].id, reply_to=talk[-1].id)

    def own_message(self):
        own = [said for said in self.said[-30:] if not said.deleted]
        own = [said for said in own if not (said.edits and said.edits.deleted)]
        return self.note(self.chance.choice(own)) if own else None

    def edit(self):
        if (said := self.own_message()) and said.cohort.served:
            self.write(said.member, said.cohort, private=said.private, edits=said.edits or said)

    def delete(self):
        if said := self.own_message():
            where = said.cohort.name if said.cohort.served and not said.private else None
            self.world.delete(said.member, said.id, where)
            for version in self.said:
                version.deleted |= said in (version, version.edits)

    def agree(self, member=None, cohort=None):
        member, cohort = (member, cohort) if member else self.someone()
        if member not in cohort.removed:
            self.world.whisper(member, "choices")
            self.world.whisper(member, "yes")
            cohort.agreed[member] = True

    def stop(self):
        member, cohort = self.someone()
        self.world.whisper(member, "stop")
        cohort.agreed[member] = False

    def write_from_outside(self):
        former = [member for member, cohort in self.home.items() if not cohort.served]
        member, before = self.note(self.chance.choice([*former, "Stranger"])), len(self.world.sent)
        self.world.wait(11)
        id = self.world.whisper(member, RISK)
        assert self.world.store.inbox.outcome(id) == "reported"
        assert any("988" in message.text and message.user == user(member) for message in self.world.sent[before:])
        assert any(message.kind == "unread" for message in self.world.sent[before:])

    # What staff do

    def command(self):
        member, cohort = self.someone()
        verb = self.note(self.chance.choice(("seen", "seen", "close", "close", "start", "status", "mood", "who")))
        words = {"seen": f"seen {member}", "close": f"close {member} spoke", "who": f"who {member}"}.get(verb, verb)
        if verb in ("seen", "close") and cohort.at_risk:
            member, words = (other := min(cohort.at_risk)), words.replace(member, other)
        if member in self.erased or (verb in ("seen", "close") and member not in cohort.at_risk):
            return
        self.world.wait(seconds=30)
        self.world.whisper(cohort.facilitator, words)
        if verb == "close":
            cohort.at_risk.discard(member)

    def hold_session(self):
        member, cohort = self.someone()
        self.world.whisper(cohort.facilitator, "start")
        self.write(member, cohort, private=False, about="I am falling apart")
        self.world.whisper(cohort.facilitator, "end")

    def remove_or_restore(self):
        member, cohort = self.someone()
        self.world.whisper(cohort.facilitator, f"{'restore' if member in cohort.removed else 'remove'} {user(member)}")
        cohort.removed ^= {member}
        self.erased.discard(member)

    def record_paper(self):
        member, cohort = self.someone()
        cohort.agreed[member] = agreed = self.note(self.chance.random() < 0.6)
        paper = {"choices": {"analysis"} if agreed else set(), "version": "form 1", "by": user(cohort.facilitator)}
        self.world.happen(events.Consented, member, cohort.name, **paper)

    def hold_or_lift(self):
        member, cohort = self.someone()
        self.held ^= {member}
        self.world.happen(events.Held, member, cohort.name, hold=member in self.held)
        for said in self.said:  # A hold cannot bring back what had gone before it.
            said.gone |= said.member == member and said.deleted and member in self.held

    def erase(self):
        member, cohort = self.someone()
        self.world.happen(events.Erased, member, cohort.name)
        if member not in self.held and member not in cohort.at_risk:
            cohort.agreed[member] = False
            cohort.removed.add(member)
            self.erased.add(member)
            for said in self.said:
                if said.member == member:
                    said.deleted = said.gone = True

    # What befalls the bot

    def reconfigure(self):
        chance, cohort = self.chance, self.chance.choice(self.served)
        free = [name for name in NAMES if all(name != other.name for other in self.served)]
        others = [other.settings() for other in self.served if other is not cohort]
        match self.note(chance.choice(("rename", "swap", "end", "add", "add", "move", "ambiguous", "staff"))):
            case "rename" if free:
                cohort.name = free[0]
            case "swap":
                other = chance.choice(self.served)
                cohort.name, other.name = other.name, cohort.name
            case "end" if others and cohort.at_risk:
                with pytest.raises(InputError, match="open risk"):
                    self.world.configure(*others)
            case "end" if others:
                cohort.served, self.backup = False, None
            case "add" if free:
                self.cohorts.append(self.new_cohort(free[0]))
            case "move":
                cohort.previous, cohort.room, self.backup = cohort.room, next(self.numbers), None
            case "ambiguous":
                with pytest.raises(InputError, match="previous_room"):
                    self.world.configure(*others, group(cohort.name, "elsewhere"))
            case "staff":  # After a restore, the commands of someone who has gone are not obeyed again.
                cohort.shift, self.backup = cohort.shift + 1, None
        self.world.configure(*(served.settings() for served in self.served))

    def back_up(self):
        self.backup = self.world.backup()

    def restore(self):
        self.world.restore(self.backup, lost=self.note(self.chance.random() < 0.5))
        self.world.wait(seconds=30)
        self.after_restore()

    def after_restore(self):
        """Commands and deletions are read again too, but later than they came, so a closed risk may be open."""
        for cohort in self.served:
            open_now = {member for member in cohort.agreed if self.world[cohort.name].open_risks(user(member))}
            evidence = {said.member for said in self.said if said.deleted or said.marked}
            assert open_now >= cohort.at_risk - evidence
            cohort.at_risk = open_now
        for said in self.said:  # The homeserver no longer has what was deleted.
            said.gone |= said.deleted or (said.marked and self.world.store.inbox.outcome(said.id) == "reported")

    def restart(self):
        self.world.restart()

    def reminder_waits(self):
        timers = (timer for cohort in self.served for timer in self.world[cohort.name].find(Timer))
        return {timer.key: timer.due - self.world.now for timer in timers if timer.method == "remind"}

    def jump_clock(self):
        for change in self.note(self.chance.choice(([-1], [-0.04], [1], [365 * 24, -365 * 24]))):
            waits = self.reminder_waits()
            self.world.set_clock(hours=change)
            assert change > 0 or all(wait <= waits[key] for key, wait in self.reminder_waits().items())
        self.backup = None  # The times in the room would no longer agree with those in it.

    def wait(self):
        self.world.wait(self.note(self.chance.choice((1, 5, 20, 180))))

    STEPS = {
        write: 15, quote: 5, reply_in_thread: 2, edit: 5, delete: 7, agree: 5, stop: 4, join: 1, write_from_outside: 1,
        command: 9, remove_or_restore: 1, record_paper: 1, hold_or_lift: 2, erase: 2, reconfigure: 5, back_up: 1,
        restore: 3, restart: 1, jump_clock: 2, wait: 3, hold_session: 4,
    }  # fmt: skip

    def step(self):
        [step] = self.chance.choices(list(self.STEPS), list(self.STEPS.values()))
        self.backup = self.backup or self.world.backup()
        self.story.append(step.__name__)
        step(self)
        stored = self.world.stored()
        self.every_event_has_an_outcome()
        self.open_risks_are_watched()
        self.history_follows_the_room()
        self.consent_is_a_history(stored)
        self.deleted_means_deleted(stored)

    # The rules

    def every_event_has_an_outcome(self):
        assert not self.world.store.inbox.pending()
        served = {None, *(known.id for known in self.world.engine.groups.values())}
        assert all(self.world.store.inbox.outcome(event.id) for event, at in self.world.timeline[-5:] if at in served)
        assert not [sent.text for sent in self.world.sent if sent.kind == "trouble" and "failed" in sent.text]

    def open_risks_are_watched(self):
        for cohort in self.served:
            known = self.world[cohort.name]
            assert {risk.member for risk in known.open_risks()} == set(map(user, cohort.at_risk))
            for risk in known.open_risks():
                theirs = [sent for sent in self.world.chats.values() if sent.user == user(cohort.facilitator)]
                assert any(sent.member == risk.member and sent.level == "urgent" for sent in theirs)
                due = [timer.due for timer in known.find(Timer, risk.member) if timer.method == "remind"]
                assert risk.seen or min(due) - self.world.now <= timedelta(hours=12 if risk.reminders else 0.1)

    def history_follows_the_room(self):
        origin = {said.mark: said.cohort for said in self.said}
        for cohort in self.served:
            known = self.world[cohort.name]
            assert {member.member for member in known.members} == set(map(user, cohort.agreed.keys() - cohort.removed))
            seen = self.world.told(cohort.facilitator) + " ".join(message.text for message in known.history(Message))
            assert all(origin[mark] is cohort for mark in marks(seen))
        assert not any(marks(message.text) for message in self.world.sent if message.to != "facilitator")

    def consent_is_a_history(self, stored):
        for member, cohort in self.home.items():
            if cohort.served:
                record = self.world[cohort.name].member(user(member))
                assert (record.agreed("analysis"), record.legal_hold) == (cohort.reads(member), member in self.held)
        unread = {said.mark for said in self.said if not said.read}
        assert not unread & marks(" ".join(self.world.reader.shown) + stored)
        for cohort in self.served:  # A quotation is never the quoter's words.
            writers = {said.mark: user(said.member) for said in self.said}
            messages = self.world[cohort.name].history(Message)
            assert all(writers[mark] == message.member for message in messages for mark in marks(message.text))

    def deleted_means_deleted(self, stored):
        kept = marks(stored)
        anywhere = kept | marks(" ".join(message.text for message in self.world.chats.values()))
        for said in self.said:
            if said.member in self.held:
                assert said.gone or not said.read or said.mark in kept, said
            elif said.deleted and said.member not in said.cohort.at_risk:
                assert said.mark not in anywhere, said
            elif not said.deleted:
                assert said.gone or not said.read or said.mark in kept, said
        for member in self.erased:
            named = [sent.text for sent in self.world.chats.values() if member in sent.text]
            assert member not in stored and all("was erased" in text for text in named)


@pytest.mark.parametrize("seed", range(4))
def test_five_rules_hold_after_every_step(seed, tmp_path, steps=100):
    clinic = Clinic(tmp_path, seed)
    try:
        for _ in range(steps):
            clinic.step()
    finally:
        print("\n".join(clinic.story))
        clinic.world.store.close()
    assert sum(said.read for said in clinic.said) > 5
