"""The photo check-in: a supplementary reading of a face, for members who ask for it. It never touches a risk."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from bot.api import (
    CheckinAnswer,
    Choice,
    Command,
    ConfigPath,
    Group,
    InputError,
    Observation,
    Photo,
    Plugin,
    Record,
    SessionEnd,
    Settings,
    Text,
    clock,
    command,
    day,
    on,
)
from plugins.faces import require_extra

RECENT_CHECKIN = timedelta(hours=3)


def _proven(path: Path) -> Path:
    try:
        require_extra()
        from plugins.faces.model import load_proven

        load_proven(path)
    except InputError as error:
        raise ValueError(f"cannot be used. {error}") from None
    return path


class FaceSettings(Settings):
    model: Annotated[ConfigPath, AfterValidator(_proven)] | None = None


class Explained(Record):
    """The member has been told what photos are used for, in the wording that `version` names."""

    table = "photos_explained"

    version: str

    @property
    def kept(self) -> bool:
        return True


class Faces(Plugin):
    Settings = FaceSettings
    on_by_default = False
    choices = (Choice("photos", aliases=("photo",), kinds=("photos",), position=30),)
    needs = {"model": "the file that `cofacilitator faces train` wrote"}
    wording = {
        "about": "Your clinic offers an optional photo check-in. If you turn it on, then whenever you choose to send "
        "me a photo of your face in this chat, a program guesses whether you look distressed. The guess is often "
        "wrong, and is not a diagnosis.\n\n"
        "Your facilitators see the guess, never the photo. It is kept encrypted at the clinic for {days} days, like "
        "your check-ins. I keep no copy of the photo and do not learn from it. It stays in this chat, encrypted, "
        "until you delete it. I never look at pictures in the group's room.\n\n"
        "Send “allow photos” to turn this on, and “stop photos” at any time to turn it off. If you would rather "
        "not, you need do nothing, and nothing else changes.",
        "allowed": "Thank you. The photo check-in is on. Whenever you like, send me a photo of your face, alone and "
        "in good light. Send “stop photos” to turn it off.",
        "thanks": "Thank you. Your facilitator will get my guess, but not the photo, and may not see it straight "
        "away. If you need someone now, {crisis_line}.",
        "no_face": "Thank you. I could not find a face in that picture, so I made no guess. If you like, try one "
        "taken from the front, at arm's length and in even light.",
        "several_faces": "Thank you. There seems to be more than one face in that photo, so I made no guess. If you "
        "like, send one of just you.",
        "no_eyes": "Thank you. I could not make out the eyes in that photo, so I made no guess. If you like, try "
        "one looking towards the camera.",
        "too_dark": "Thank you. There was too little light for me in that photo, so I made no guess. If you like, "
        "try facing a window or a lamp.",
        "too_bright": "Thank you. The light in that photo was too strong for me, so I made no guess. If you like, "
        "try one in softer light.",
        "too_large": "Thank you. That file is too large for me, so I made no guess. If you like, send it again at a "
        "smaller size.",
        "not_a_photo": "Thank you. I could not open that file, so I made no guess. An ordinary photo from your "
        "phone or computer should work.",
        "elsewhere": "Thank you. I can only open photos sent from an account on the clinic's own server, so I made "
        "no guess. You are welcome to tell me how you feel in words.",
        "too_many": "Thank you. That is more photos than I can look at together, so I skipped one.",
        "failed": "I am sorry: something went wrong at my end, and I could not look at that photo. You are welcome "
        "to send it again.",
        "reading": "📷 {name} sent a photo check-in: {finding}.\n{checkin}\n{caveat}",
        "raised": "their face is more like those of patients with {cutoff}",
        "not_raised": "their face is more like those of patients without {cutoff}, which does not rule out distress",
        "checkin": "Their check-in at {time}: {emoji} {label}.",
        "no_checkin": "They have not answered a recent check-in.",
        "caveat": "Supplementary only. In the clinic's own test it found {found} of distressed patients, and wrongly "
        "flagged {wrong} of the others. Nothing in the picture but the face was looked at.",
        "choice_photos": "photos",
        "sent_at": "{day} at {time}",
        "title": "Photo check-in",
        "observation": "On {date}, {finding}. {caveat}",
    }

    def __init__(self, name: str, group: Group, settings: Any) -> None:
        from plugins.faces.model import load_proven

        super().__init__(name, group, settings)
        self._model = load_proven(settings.model)

    @on(SessionEnd)
    def offer_once(self, _: SessionEnd) -> None:
        for member in self.group.members:
            if member.agreed("checkins") and not self.group.get(Explained, member.member):
                self._explain(member.member, quiet=True)

    @command("photos", "photo", by="member", scope="all")
    def explain(self, command: Command) -> None:
        self._explain(command.sender)

    @command("allow photos", "allow photo", by="member", scope="all")
    def allow(self, command: Command) -> None:
        group, member = self.group, self.group.member(command.sender)
        explained = group.get(Explained, member.member)
        if not (command.sure and explained and explained.version == self._version):
            self._explain(member.member)  # No one can agree to what they have not been told.
        elif member.in_room and not member.stopped:
            group.set_consent(member.member, member.consent | {"photos"}, version=explained.version)
            group.reply(command, self.phrase("allowed"))

    @property
    def _about(self) -> Text:
        return self.phrase("about", days=self.group.clinic.retention_days)

    @property
    def _version(self) -> str:
        return self.group.wording_version(self._about)

    def _explain(self, user: str, *, quiet: bool = False) -> None:
        member = self.group.member(user)
        if member.in_room and not member.stopped and not self.group.config.shadow:
            self.group.save(Explained(member=user, version=self._version))
            self.group.tell_member(user, "photos", self._about, quiet=quiet)

    def examine(self, photo: bytes) -> str:
        from plugins.faces.images import Unusable

        try:
            return "raised" if self._model.raised(photo) else "not_raised"
        except Unusable as problem:
            return problem.cause

    @on(Photo)
    def report(self, photo: Photo) -> bool:
        group, member, card = self.group, photo.member.member, self._model.card
        if photo.finding not in ("raised", "not_raised"):
            group.tell_member(member, "photos", self.phrase(photo.problem or photo.finding))
            return False
        finding = self.phrase(photo.finding, cutoff=card.cutoff)
        found, wrong = card.evidence.sensitivity.value, 1 - card.evidence.specificity.value
        caveat = self.phrase("caveat", found=f"{found:.0%}", wrong=f"{wrong:.0%}")
        sent = self.phrase("sent_at", day=day(photo.time), time=f"{photo.time.astimezone(group.config.zone):%H:%M}")
        value = self.phrase("observation", date=sent, finding=finding, caveat=caveat)
        key = f"{self.name}:{photo.source}"
        group.save(Observation(member=member, key=key, source=photo.source, title=self.phrase("title"), value=value))
        name, checkin = group.name_of(member), self._checkin(photo)
        text = self.phrase("reading", name=name, finding=finding, checkin=checkin, caveat=caveat)
        group.tell_facilitators("photo", text, member=member, source=photo.source, quiet=photo.finding != "raised")
        group.tell_member(member, "photos", self.phrase("thanks", crisis_line=group.crisis_line(member)))
        return True

    def _checkin(self, photo: Photo) -> Text:
        answers = self.group.find(CheckinAnswer, photo.member.member)
        latest = max(answers, key=lambda answer: answer.time, default=None)
        if not latest or photo.time - latest.time > RECENT_CHECKIN:
            return self.phrase("no_checkin")
        return self.phrase("checkin", time=clock(latest.time), emoji=latest.emoji, label=latest.worded or latest.label)
