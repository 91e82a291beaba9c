"""A session that raises concerns, and the resources that follow it."""

from bot.testing import FACILITATOR


def meet(group, **concerns):
    """A session in which each member named raises these concerns, the first most strongly."""
    group.start()
    group.wait(1)
    for name, raised in concerns.items():
        for n, concern in enumerate(raised.split()):
            for _ in range(3 - min(n, 2)):
                group.say(name, f"{name} says a few words on {concern}", concerns=[concern])
    group.command("end")
    return group


def proposals(group):
    return group.received(FACILITATOR, "resources_proposed")


def proposed(group):
    return {part["member"]: part["concerns"] for part in proposals(group)[-1].details["each_member"]}


def got(group, name):
    return [concern for each in group.received(name, "resources") for concern in each.details["concerns"]]
