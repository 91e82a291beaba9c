# Copy this file to config.yaml, change it, and run: cofacilitator check config.yaml
# A line that starts with # is a comment. Indent with spaces. A running bot picks up changes by itself.

# Members see this in the bot's invitation and in its request for consent.
# name: Riverside Cancer Centre

# The bot's own Matrix account. Nobody else should log in to it.
homeserver: https://matrix.example.org
user: "@cofacilitator:example.org"

# Where to find its password: in an environment variable, or with `file: /path/to/a/file`.
password:
  env: COFACILITATOR_PASSWORD
# Where passwords are off, as with single sign-on, give `access_token:` in the same way instead.

# Chooses the crisis line and the resources: CA, US, UK, AU, FR, ES, MX or JP, or a part of one, such as CA-ON.
region: CA-ON

# What the bot writes in, unless a group or a person has their own: en, fr, es or ja. See docs/languages.md.
# language: en

# Staff of no group whom a facilitator may ask to cover.
# colleagues: "@sam:example.org"

# Who may open the privacy page.
# privacy_officers: "@privacy:example.org"

groups:
  - name: Tuesday evening
    # The room's address, or its id (it starts with !). A facilitator invites the bot to it.
    room: "#tuesday:example.org"
    facilitators:
      - "@maria:example.org"
    # Hears of a risk that no facilitator has seen after nine minutes.
    backup: "@oncall:example.org"
    # Who is woken between sessions, and who is tried after the backup. See docs/on-call.md.
    # on_call:
    #   - {user: "@nurse:example.org", days: Mon-Fri, from: 5pm, until: 8am}
    # escalation: ["@manager:example.org"]

    # Leave the schedule out to begin each session by sending the bot "start".
    # docs/configuration.md also shows twice a week, monthly and a list of dates.
    schedule:
      weekday: Tuesday
      time: 7pm
      timezone: America/Toronto
      length: 90 minutes
      # first: 2027-02-02
      # last: 2027-04-13
      # skip: [2027-03-16]
      # every: fortnight

    # ask: the bot asks each member privately, and reads nobody who has not said yes.
    # enrolment: the clinic already has their consent. They get a notice, and can still say "stop".
    consent: ask

    # high catches more and raises more false alarms; low does the opposite.
    # sensitivity: standard

    # With no, alerts carry a name and a link, but none of the member's words.
    # quotes: yes

    # A trial: the bot sends nothing, not even risks, and records what it would have sent.
    # shadow: no

    # A colleague who stands in for a while.
    # covering:
    #   - user: "@sam:example.org"
    #     from: 2027-03-01
    #     until: 2027-03-14

    # Optional facts that help to choose resources.
    # members:
    #   "@pat:example.org": {name: Pat, role: caregiver, age: 58, cancer: lung, region: CA-BC}

# Everything below is optional, and shows the default where there is one. docs/configuration.md has the rest.

# Text messages, calls or e-mail for staff, and a monitor that notices a dead bot. None is set by default.
# paging:
#   pagers:
#     "@maria:example.org": {env: MARIA_PAGER}
#   heartbeat: {env: HEARTBEAT_URL}

# Things of your own to watch for, as a risk, a note or a line in the summary. See docs/signals.md.
# signals:
#   - name: a fall at home
#     level: note
#     phrases: [had a fall, fell over]

# Words and readings are deleted after this many days.
# retention_days: 180

# How fast the homeserver lets the bot send; these are Synapse's defaults. Once its administrator has lifted the
# limit for the bot (see docs/matrix.md), write `rate_limit: off`, and check-ins reach everyone at once.
# rate_limit:
#   per_second: 0.2
#   burst_count: 10

# The database and Matrix keys are kept here, encrypted with the key below.
# data: data

# Made on the first run. Keep a copy somewhere safe, apart from the data: nothing can be read without it.
# key:
#   file: cofacilitator.key

# The share of sentences that facilitators score on the dashboard. See docs/research.md.
# research:
#   sample: 20%

# The clinic's own names for risks, distress levels and concerns, in the chat and on the dashboard. For example:
# wording:
#   crisis_risk: may be at risk
#   levels: calm, uneasy, upset, very upset

# Each rule has settings and wording of its own. `cofacilitator check config.yaml --wording` prints every sentence.
# plugins:
#   checkin:
#     every: 30 minutes
#     poll: no                # yes adds a poll to the private message; some apps show none
#   notes:
#     limit: 5
#   risk:
#     repeat_after: 3 minutes
#     backup_after: 9 minutes
#     # nurse_line: 416 555 0100
#     # steps: [Ring the member., Then ring their emergency contact.]
#   helpline:
#     wording:
#       not_a_person: "I am a program, not a person. For help now, {crisis_line}."
#
#   # What members are sent after a session. docs/resources.md explains how to make the catalogue your own.
#   resources:
#     # catalogue: our-resources.csv
#     delay: 30 minutes
#     # These never go out until a facilitator approves. With `automatic: no`, nothing does.
#     needs_approval: end_of_life, sexual_health, fertility
#     automatic: yes
#     quiet_hours: {from: 10pm, until: 8am}
#
#   # Follow-up, for members who opt in: a private question about distress, from 0 to 10. See docs/follow-up.md.
#   thermometer:
#     every_days: 7
#     ask_at: 11am
#     # A score this high tells the facilitators at once.
#     tell_at: 4
#     # How long it goes on after the last session.
#     weeks_after: 12
#   # Signs of depression in the last two weeks of those members' messages.
#   depression_watch: on
#
#   # The photo check-in, off unless you train and prove a model of your own. See docs/photos.md.
#   # faces:
#   #   model: faces.safetensors
