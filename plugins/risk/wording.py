"""Every sentence of the risk channel."""

ALERTS = {
    "alert": "🔴 **{name}**: {reason}\n{words}\nReply “seen”, or “wrong” for a false alarm.",
    "more": "🔴 **{name}**, more on the open risk: {reason}\n{words}",
    "reminder": "🔴 Still not seen. **{name}**: {reason}, at {time}\n{words}\nReply “seen”.",
    "escalation": "🔴 Nobody has answered, so the backup is now told too. **{name}**: {reason}, at {time}\n{words}\n"
    "Reply “seen”.",
    "reached": "🔴 **{name}**: {reason}, at {time}\n{words}\n{why} Reply “seen” if you take it on.",
    "why_on_call": "You are on call.",
    "why_escalated": "It has reached you because nobody has answered for {minutes} min. Already told: {names}.",
    "why_responsible": "You are now responsible for this group, and this risk is open.",
    "why_shadow_off": "I sent nothing in shadow mode, and this risk is open.",
    "inherited": "🔴 **{name}**: {reason}, since {time}\n{words}\n{why} It was seen by {by}.",
    "also_told": "Now told too: {names}.",
    "details_hint": "Reply “details” for their phone number and what to do.",
    "said_yes": "This answers a question about suicide.",
    "in_context": "I read this together with the lines before it. Open the chat to see them.",
    "late": "Late: written at {time}, and I could only read it now.",
    "no_session": "No session is running.",
    "private": "Written privately to the bot.",
    "not_shown": "… and {count} more, on the dashboard …",
    "not_read": "They have written to me privately, and I cannot read it.",
    "not_agreed": "They wrote to me privately. They have not agreed to be read, so I cannot say how grave it is.",
    "left_room": "⚠️ **{name}** is no longer in the group's room, and their risk is still open.",
    "see_again": "Reply “seen” again.",
    "raised_by": "Raised by {by}. {text}",
    "shadow_on": "⚠️ Shadow mode is now on. I will send no alerts, pages or reminders for this group.",
    "shadow_risk": "🔴 {name}'s risk is still open ({reason}), and I will no longer remind anyone of it.",
    "shadow_off": "Shadow mode is now off. I am sending alerts for this group.",
}

MEDICAL = {
    "medical_call": "This is an automatic message from your support group's assistant. I cannot give medical "
    "advice.\n\nPlease {call} now. Do not wait for an answer here. I have also alerted the group's staff, but they "
    "may not see it for some time.",
    "nurse_line": "call the clinic's nurse line on {nurse_line}, or in an emergency {emergency},",
    "care_team": "call your cancer team's urgent number, or in an emergency {emergency},",
    "emergency_number": "your local emergency number",
}

COMMANDS = {
    "seen": "{name}: seen by {by}. The risk stays open until you send “close {name}”.",
    "unseen": "🔴 {name}: {by} has taken back “seen”, so the reminders start again.",
    "closed": "{name}: risk closed by {by}.",
    "closed_as": "Outcome: {outcome}.",
    "no_outcome": "To record an outcome, send “note {name}” and what you did.",
    "offer_follow_up": "For a follow-up, send “remind {name} tomorrow”, or give a day or a date.",
    "wrong": "{name}: closed by {by} as a false alarm.",
    "reopened": "🔴 {name}: risk reopened by {by}.",
    "raised": "{name}: I have opened a risk, seen by you. It stays open until you send “close {name}”.",
    "already_open": "{name} already has an open risk. Send “note {name}” and your words to add to it.",
    "noted": "{name}: note added by {by}.",
    "too_long": "That is over {limit} characters, so I have stored none of it. Please send it in parts.",
    "still_open": "{name}'s risk is still open, as there are new words. Read them, then close it again.",
    "still_unseen": "{name}'s risk is not yet seen, as there are new words. Read them, then send “seen” again.",
    "none_open": "There is no open risk to close.",
    "none_found": "I found no risk for that. Add the member's name, or reply to the alert.",
    "no_snooze": "A risk cannot be snoozed. Reply “seen” to stop the reminders.",
    "when": "When? Send “remind {name} tomorrow”, or use “in 3 days”, “Friday” or a date like {example}, within a "
    "year.",
    "follow_up_set": "I will remind the facilitators about {name} at {time}.",
    "follow_up_due": "📌 {name}: the follow-up is due today, after the risk of {day} ({reason}).",
    "follow_up_line": "follow-up on {time}, after the risk of {day}",
    "ask_seen": "Have you seen the alert about {name}, so that its reminders can stop?",
    "ask_close": "Close the risk for {name}?",
    "ask_close_anyway": "Your words may mean that it should stay open, so it is open still. Close the risk for {name} "
    "anyway?",
    "press_again": "Your words may mean that the risk for {name} should stay open, so it is open still. To close it "
    "anyway, press the button again.",
    "ask_wrong": "Close the risk for {name} as a false alarm?",
    "ask_raise": "Open a risk for {name}?",
    "ask_reopen": "Reopen the risk for {name}?",
    "ask_unseen": "Take back “seen” for {name}, so that the reminders start again?",
    "ask_note": "Add that to the record of {name}'s risk?",
    "help_seen": "stop an alert repeating (or react 👍)",
    "help_unseen": "take back “seen”",
    "help_wrong": "a false alarm (or react 👎)",
    "help_close": "close a risk that you have dealt with",
    "help_note": "add to a risk's record",
    "help_reopen": "open the last closed risk again",
    "help_raise": "open a risk that I missed",
    "help_remind": "set a follow-up date for a risk",
}

CARE = {
    "card": "**{name}**: {reason}",
    "no_open_risk": "no open risk",
    "section": "**{title}**",
    "title_steps": "The clinic's steps",
    "title_plan": "Safety plan",
    "title_earlier": "Other risks",
    "title_around": "The lines around it",
    "none": "None is stored.",
    "entry": "{heading}: {text}",
    "line": "{time} {name}: {words}",
    "earlier_risk": "{day}: {reason}, {outcome}",
    "state_unseen": "open and not yet seen",
    "state_seen": "open",
    "state_closed": "closed with no outcome recorded",
    "state_wrong": "false alarm",
    "heading_phone": "Phone",
    "heading_location": "Location",
    "heading_emergency_contact": "Emergency contact",
    "heading_emergency_phone": "Emergency phone",
    "heading_record_number": "Record number",
    "heading_warning_signs": "Warning signs",
    "heading_coping": "Coping",
    "heading_people": "People",
    "heading_professionals": "Professionals",
    "heading_making_safe": "Making things safe",
    "no_contact": "No contact details are stored for {name}.",
    "contact_saved": "Stored for {name}:",
    "how_contact": "Nothing has changed. Send, for instance, “contact {name} phone: 555 0100”. The headings are: "
    "{headings}.",
    "how_plan": "Nothing has changed. Send, for instance, “plan {name} coping: walk the dog”. The headings are: "
    "{headings}.",
    "plan": "**Safety plan for {name}**\n{plan}\nTo add to it, send “plan {name}”, a heading ({headings}) and the "
    "words, or “clear”. To give them their copy, send “plan {name} send”.",
    "plan_copy": "Your facilitator has asked me to send you your safety plan.\n\n{plan}\n\nIf you need someone now, "
    "{crisis_line}.",
    "plan_sent": "{name}'s copy of the safety plan is on its way.",
    "plan_not_sent": "I have sent nothing: {name} has no safety plan, or has been removed.",
    "ask_send": "Send {name} their safety plan?",
    "ask_send_abused": "{name} may be being abused, and someone else may read their phone. Send the safety plan "
    "anyway?",
    "help_details": "phone number, safety plan and what to do",
    "help_contact": "store a phone number or other detail",
    "help_plan": "show, add to or send a safety plan",
}

REPORTS = {
    "menu_monthly": "Risks by month",
    "minutes": "{minutes} min {seconds} s",
    "hours": "{hours} h {minutes} min",
    "step_raised": "The bot raised the alert.",
    "step_raised_by": "{by} raised the risk.",
    "step_imminent": "The bot read it as imminent.",
    "step_told": "Alert addressed to {to} in chat.",
    "step_escalated": "Nobody had answered, so it was escalated.",
    "step_paged": "Page addressed to {to}.",
    "step_unpaged": "The page to {to} was not getting through.",
    "step_seen": "{by} acknowledged it.",
    "step_unseen": "Those who had seen it were no longer responsible, so the reminders began again.",
    "step_unseen_by": "{by} took back the acknowledgement.",
    "step_new_words": "There were new words, so it had to be seen again.",
    "step_note": "{by} added a note.",
    "step_closed": "{by} closed it.",
    "step_wrong": "{by} closed it as a false alarm.",
    "step_reopened": "{by} reopened it.",
    "step_follow_up": "{by} set a follow-up:",
    "step_plan": "{by} changed the safety plan.",
    "step_plan_sent": "{by} sent them their safety plan.",
}

# What staff may type, with commas between.
TYPED = {
    "typed_clear": "clear, none, delete",
    "typed_not_yet": "open, close, closing, unresolved, not resolved, not over, not done, not safe, unsafe, "
    "isnt safe, at risk, still suicidal, still worried, ongoing, yet, wait, hold on, hold off, leave it, keep it, "
    "keep this, keep the, only if, once, unless, actually no, cancel that, scratch that, never mind",
    "typed_today": "today, this morning",
    "typed_tomorrow": "tomorrow",
    "typed_days": "day, days",
    "typed_weeks": "week, weeks",
    "typed_weekdays": "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
}

WORDING = ALERTS | MEDICAL | COMMANDS | CARE | REPORTS | TYPED
