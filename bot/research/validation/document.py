"""Puts the validation report together."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from bot.base.errors import InputError
from bot.domain.config import Config
from bot.domain.versions import Versions
from bot.language.model import Model
from bot.research.accuracy import among
from bot.research.cohort import Cohort
from bot.research.report import render
from bot.research.statistics import FEWEST_MEMBERS, RESAMPLES
from bot.research.validation import participation, personality, questionnaires, signals
from bot.research.validation.imports import read_liwc, read_responses
from bot.research.validation.scales import BIG_FIVE
from bot.research.validation.small_cells import RULE, enough


def validation_report(
    config: Config,
    cohorts: Sequence[Cohort],
    scores: Sequence[Path] = (),
    liwc: Path | None = None,
    usual_dropout: tuple[int, int] | None = None,
    caveat: str = "",
    dayfirst: bool | None = None,
) -> tuple[str, list[str]]:
    """The page, and notes on what was left out of the files."""
    responses, notes = read_responses(scores, cohorts, dayfirst)
    counted = read_liwc(liwc) if liwc else {}
    messages = [(cohort, message) for cohort in cohorts for message in cohort.messages]
    if liwc and not any(cohort.pseudonym("T", message.key).lower() in counted for cohort, message in messages):
        raise InputError("matches no message. Run LIWC on the messages.csv from `cofacilitator dataset`", liwc)
    from_members = [response for response in responses if any(response.person in cohort.members for cohort in cohorts)]
    # Traits are compared with all of a member's writing, so they need no session near their date.
    dated = [response for response in from_members if response.items or response.scores.keys() - set(BIG_FIVE)]
    paired = questionnaires.pair(dated, cohorts)
    if unpaired := len(dated) - len(paired):
        notes.append(
            f"Questionnaires with no session of that member's within {questionnaires.WITHIN_DAYS} days: {unpaired}."
        )

    model = Model.load(config.model)
    version = Versions(config).history.versions.get(model.version)
    taught = among(cohorts, version.taught if version else ())
    agreed = {user for cohort in cohorts for user in cohort.members}
    preface = [
        caveat,
        f"{len(messages):,} messages by {len(agreed)} members who agreed to research use. Groups: {len(cohorts)}. "
        f"Made on {datetime.now(UTC):%Y-%m-%d}. The model in use is {model.version}. Apart from the first section, "
        "figures use the readings stored at the time, by "
        f"{', '.join(sorted({message.reading.version for _, message in messages} - {''})) or 'no model'}.",
        f"Brackets hold 95% intervals, from {RESAMPLES:,} resamples of whole members. With fewer than "
        f"{FEWEST_MEMBERS} members, or too few cases, there is none."
        " A goal is met only if its whole interval reaches it.",
        RULE,
        *notes,
    ]
    sections = [
        signals.accuracy_section(model, [cohort for cohort in cohorts if cohort not in taught], config.research.sample),
        signals.agreement_section(cohorts),
        participation.checkin_section(cohorts),
        questionnaires.criterion_section(paired),
        questionnaires.correlation_section(paired, counted, cohorts),
        questionnaires.consistency_section(responses, cohorts),
        personality.personality_section(from_members, cohorts, model),
        questionnaires.experience_section(responses),
        participation.attendance_section(cohorts, usual_dropout),
    ]
    if not enough(message.member for _, message in messages):
        for section in sections[:2]:  # Their counts are of sentences, which may all be one member's.
            if any(table.rows for table in section.tables):
                section.tables, section.plots, section.lacking = [], [], RULE
    return render("Validation report", list(filter(None, preface)), sections), notes
