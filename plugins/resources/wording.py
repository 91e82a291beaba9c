"""Every sentence that the resources plugin sends."""

WORDING = {
    # To facilitators
    "going": "📚 **Resources that go out at {time}**, unless you drop them:",
    "waiting": "📚 **Resources that wait for your approval:**",
    "entry": "{number}. **{name}**, {concern}: {title}",
    "why_sensitive": "A sensitive subject.",
    "why_risk": "They have an open or recent risk.",
    "why_doubtful": "I am not sure that it fits.",
    "private": "(written privately to me)",
    "not_reviewed": "The clinic has not yet reviewed every entry in the catalogue.",
    "how_list": "Reply **approve** to send them all now, or **approve**, **drop** or **swap** with a number or name.",
    "ask_send": "Send the resources to {names} now?",
    "left_out": "What you left out will not go to {name} unless you approve it.",
    "now_held": "The resources for {name} were not sent, because a risk has arisen. Reply approve or drop.",
    "withdrawn": "“{title}” was not sent to {name}: it is no longer in the catalogue.",
    "other_language": "“{title}” was not sent to {name}: it is not in the language that they now use.",
    "broken": "Resources cannot be proposed or sent until the catalogue is put right: {cause}",
    "briefing": "A resource awaits your approval.",
    "approved": "Approved. It goes to {name} now.",
    "approved_later": "Approved. It goes to {name} at {time}, when the quiet hours end.",
    "dropped": "Dropped for {name}: {titles}.",
    "no_swap": "The catalogue has nothing else for {name} on {concern}. You can approve or drop this one.",
    "nothing_for": "Nothing is waiting for {name} there. It has been sent, dropped or replaced.",
    "nothing": "No resources are waiting.",
    "help_approve": "send the proposed resources now: all, or some",
    "help_swap": "replace a proposed resource with the next best, or with one for a concern that you name",
    "help_drop": "stop proposed resources, or with “all”, everyone's",
    "help_resources": "list the resources that are waiting",
    "choice_resources": "resources",
    # To members. The greeting is all that a lock screen shows, so it says nothing of health.
    "greeting": "Hello {name}, here is something to look at when you have a quiet moment. There is no hurry at all, "
    "and no need to reply.",
    "resource": "**{title}**\n{description}\n{link}",
    "phone": "Call {number}",
    "closing": "If you like, answer “helpful” or “not for me”. Send “stop resources” to get no more.",
    "helpful": "👍 Helpful",
    "not_for_me": "👎 Not for me",
    "only_first": "Only the first helped",
    "only_second": "Only the second helped",
    "thanks": "Thank you, that helps me choose.",
}

# The sentences of a message for each member, which one list has replaced.
MOVED = dict.fromkeys(
    (
        "proposal", "item", "reason", "once", "times", "chosen", "learned", "learned_alike", "their_words", "goes_at",
        "held_sensitive", "held_risk", "held", "unreviewed", "how", "how_several", "whom", "not_understood", "poll",
    ),
    "",
)  # fmt: skip
