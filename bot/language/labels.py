"""The names of everything that the model reads. corpus/README.md defines each one."""

from typing import Final, Literal, get_args

Distress = Literal["none", "low", "moderate", "high"]
Sensitivity = Literal["low", "standard", "high"]
Language = Literal["en", "fr", "es", "ja"]

ENGLISH: Final = "en"
LANGUAGES: tuple[Language, ...] = get_args(Language)
OTHER_LANGUAGES = LANGUAGES[1:]
DISTRESS: tuple[Distress, ...] = get_args(Distress)
EMOTIONS = (
    "anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust", "hopelessness", "loneliness",
)  # fmt: skip
DISTORTIONS = (
    "catastrophizing", "should_statement", "overgeneralizing", "jumping_to_conclusions", "mental_filtering",
)  # fmt: skip
GROUP_PROCESS = (
    "cohesion", "disclosure", "support", "aggression", "covert_aggression", "harassment", "stepping_away", "leaving",
)  # fmt: skip
LIFE = ("occupation_problem", "life_event", "substance_use", "violence", "abuse", "assisted_dying")
# A question about suicide and a bare "yes" are each harmless; one after the other is a risk.
DIALOGUE = ("suicide_question", "affirmation")
SYMPTOMS = (
    "symptom_interest", "symptom_mood", "symptom_sleep", "symptom_energy", "symptom_appetite", "symptom_worth",
    "symptom_concentration", "symptom_movement", "symptom_self_harm",
)  # fmt: skip
SIGNALS = (
    *EMOTIONS, *DISTORTIONS, "any_distortion", *GROUP_PROCESS, *LIFE, *DIALOGUE, *SYMPTOMS,
    "medical_urgent",
)  # fmt: skip
CONCERNS = (
    "anxiety", "recurrence_fear", "depression", "loneliness", "grief", "sleep", "fatigue", "pain", "nausea",
    "cognition", "neuropathy", "nutrition", "body_image", "sexual_health", "fertility", "relationships", "children",
    "caregiving", "finances", "work", "transport", "care_team", "end_of_life",
)  # fmt: skip
