"""The facilitator's commands that belong to no one rule."""

from datetime import timedelta
from uuid import uuid4

from bot.api import (
    Command,
    FollowUp,
    Note,
    Standing,
    Text,
    Who,
    Words,
    clock,
    command,
    inline,
    lines,
    link,
    named,
)
from plugins._shared import naming, overview


class Controls(overview.Overview):
    essential = True
    moved = (
        overview.Overview.moved
        | naming.MOVED
        | {
            "unknown": "guide.unknown",
            "help_help": "guide.help_help",
            "which_group": "",
            "confirm_remove": "",
        }
    )
    wording = overview.WORDING | {
        "running": "Session running, minute {minute} of {length}.",
        "next": "No session is running. The next starts {time}.",
        "idle": "No session is running, and none is scheduled.",
        "here": "engagement {engagement}, last wrote {minutes} min ago",
        "away": "stepped away",
        "left": "has left the session",
        "usual": "usually {distress}",
        "score": "strain {score}",
        "quiet": "{name} has not written in the latest session.",
        "uncovered": "{name} is not covered: I do not read their messages.",
        "noted": "{time}: {text} {link}",
        "check_on": "check on them",
        "follow_up_added": "{name} will be in each briefing until you send “followup {name} done”.",
        "follow_up_done": "No follow-up is left for {name}.",
        "removed": "Stopped for {name}: nothing is read and nothing more is sent. To undo this, send “restore {name}”.",
        "ask_remove": "Stop everything for {name}?",
        "ask_restore": "Start reading and writing to {name} again?",
        "restored": "{name} is back, with the choices that they had made.",
        "help_status": "the session, open risks, and whom I cannot read",
        "help_who": "how one member is doing",
        "help_followup": "keep someone in the briefings; end with “done” to clear",
        "help_remove": "stop everything for a member who has left or died",
        "help_restore": "undo “remove”",
    }

    @command("status", scope="all")
    def status(self, command: Command) -> None:
        group, schedule = self.group, self.group.config.schedule
        if session := group.session:
            state = self.phrase("running", minute=int(session.minute(group.now)), length=session.length)
        elif start := schedule and schedule.next_start(group.now):
            state = self.phrase("next", time=clock(start))
        else:
            state = self.phrase("idle")
        covered = {member.member for member in group.members if session and member.agreed("analysis")}
        standings = [standing for standing in group.find(Standing) if standing.member in covered]
        standings.sort(key=lambda standing: -standing.strain)
        members = [
            self.member_line(standing, self.distress_words(standing.distress), self._presence(standing))
            for standing in standings
        ]
        group.reply(command, lines(*self.risk_lines(), state, *members, *self.coverage_lines(), self.connection_line()))

    def _presence(self, standing: Standing) -> Text:
        minutes = (self.group.now - (standing.last_wrote or standing.time)) // timedelta(minutes=1)
        return (
            self.phrase(standing.presence, engagement=named(f"engagement_{standing.engagement}"), minutes=minutes)
            if self.group.session
            else ""
        )

    @command("who", "who is", takes=(Who(),))
    def who(self, command: Command) -> None:
        group, user = self.group, command.member or ""
        member = group.member(user)
        if standing := group.get(Standing, user):
            usual = (
                ""
                if standing.baseline is None
                else self.phrase("usual", distress=self.distress_words(standing.baseline))
            )
            score = self.phrase("score", score=f"{standing.strain:.2f}")
            state = [
                self.member_line(
                    standing, self.distress_words(standing.distress), usual, score, self._presence(standing)
                )
            ]
        else:
            state = [self.phrase("quiet", name=group.name_of(user))]
        if not member.agreed("analysis"):
            state = [self.phrase("uncovered", name=group.name_of(user))]
        notes = [
            self.phrase("noted", time=clock(note.time), text=note.text, link=link(note.link))
            for note in group.find(Note, user)[-3:]
        ]
        unreadable = self.listing("cannot_read", [user] if member.unreadable else [])
        group.audit(command.sender, "who", user)
        text = lines(*self.risk_lines(user), *unreadable, *state, *notes, *self.follow_up_lines(user))
        group.reply(command, text, member=user)

    @command("followup", "follow-up", "follow up", takes=(Who(), Words("note")))
    def follow_up(self, command: Command) -> None:
        group, user = self.group, command.member or ""
        done = group.option(command.words if command.sentence else command.text) == "done"
        if done:
            for follow_up in group.find(FollowUp, user):
                group.delete(follow_up)
        else:
            text = inline(command.text, 200) or self.phrase("check_on")
            group.save(FollowUp(member=user, key=uuid4().hex, text=text, stays=True))
        sentence = "follow_up_done" if done else "follow_up_added"
        group.reply(command, self.phrase(sentence, name=group.name_of(user)), member=user, quiet=True)

    @command("remove", takes=(Who(),), confirm=True, in_reply_to="death")
    def remove(self, command: Command) -> None:
        group, user = self.group, command.member or ""
        group.set_removed(user, True, by=command.sender)
        text = lines(self.phrase("removed", name=group.name_of(user)), *self.risk_lines(user))
        group.reply(command, text, member=user)

    @command("restore", takes=(Who(),), confirm=True)
    def restore(self, command: Command) -> None:
        group, user = self.group, command.member or ""
        group.save(group.member(user).model_copy(update={"paused": False}))
        group.set_removed(user, False, by=command.sender)
        group.reply(command, self.phrase("restored", name=group.name_of(user)), member=user)
