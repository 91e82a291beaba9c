"""The names of risks, distress levels, signals and concerns, and the crisis lines. A clinic can reword each."""

from bot.domain.pages import PAGE_WORDING
from bot.language.labels import CONCERNS, DIALOGUE, SIGNALS, SYMPTOMS

_SHOWN = [label for label in (*SIGNALS, *CONCERNS, "distress") if label not in (*DIALOGUE, *SYMPTOMS)]

CRISIS_LINES = {
    "CA": "call or text 988, or call 911 in an emergency",
    "CA-QC": "call 1 866 277-3553 (1 866 APPELLE) or 988, or text 535353, or call 911 in an emergency",
    "US": "call or text 988, or call 911 in an emergency",
    "UK": "call Samaritans on 116 123 or text SHOUT to 85258, or call 999 in an emergency",
    "AU": "call Lifeline on 13 11 14 or text 0477 13 11 14, or call 000 in an emergency",
    "FR": "call 3114, or call 15 or 112 in an emergency",
    "ES": "call 024, or call 112 in an emergency",
    "MX": "call Línea de la Vida on 800 911 2000, or call 911 in an emergency",
    "JP": "call the Yorisoi Hotline on 0120-279-338, or call 119 in an emergency",
}
REGIONS = ", ".join(region for region in CRISIS_LINES if "-" not in region)

NAMES = {
    **{f"crisis_line_{region}": line for region, line in CRISIS_LINES.items()},
    "crisis_risk": "possible risk of suicide or self-harm",
    "violence_risk": "possible threat of violence",
    "abuse_risk": "may be being abused",
    "medical_risk": "possible medical emergency",
    "plea_risk": "seems to be asking for urgent help",
    "imminent": "IMMINENT",
    "medical": "medical red flag",
    "plea": "request for help",
    "clinic": "one of the clinic's own signals",
    "outcome_spoke": "spoke by phone or in person",
    "outcome_plan": "safety plan made or reviewed",
    "outcome_referred": "referred on",
    "outcome_emergency": "emergency services involved",
    "outcome_unreached": "could not be reached",
    "outcome_other": "other",
    "crisis": "suicide or self-harm",
    "choice_analysis": "reading",
    "cover_added": "{by} has recorded cover by {name}, from {first} to {last}.",
    "cover_undone": "{by} has removed the cover by {name}, from {first} to {last}.",
    "cancellation_added": "{by} has cancelled the session of {first}.",
    "cancellation_undone": "{by} has put back the session of {first}.",
    "disputed": "Disputed by the member",
    "privacy_link": "Your privacy page: {link}\nThe link works once, for 10 minutes. Please do not pass it on.",
    "open_message": "Open the message",
    "your_facilitator": "your facilitator",
    # An invitation is not encrypted, so these name no person and no group.
    "chat_name": "Your group's assistant",
    "chat_topic": "A private chat with the automatic assistant that helps your group's facilitator. "
    "Nobody else is in it.",
    **{f"engagement_{level}": level for level in ("high", "medium", "low", "silent")},
    **{f"role_{role}": role for role in ("patient", "caregiver")},
    **{f"phase_{phase}": phase for phase in ("diagnosis", "treatment", "survivorship", "advanced", "bereaved")},
    "levels": "little, some, marked, high",
    **{label: label.replace("_", " ") for label in _SHOWN},
    "any_distortion": "distorted thinking",
    "should_statement": "“should” statements",
    "recurrence_fear": "fear of recurrence",
    "depression": "low mood",
    "cognition": "memory and thinking",
    "care_team": "the care team",
    **PAGE_WORDING,
}
