"""The contact card, the incident report, the monthly view and the draft notes."""

from datetime import timedelta

from playwright.sync_api import expect

from bot.domain import events
from bot.domain.records import Contact, Risk, SafetyPlan
from bot.language.reading import Reading
from bot.testing import TestGroup, user
from plugins.risk.reports import months
from tests.web.site import evening, read, until


def sign_in(page, site, name="Therapist"):
    page.goto(site.link(name))
    page.get_by_role("button", name="Open").click()
    page.wait_for_url(lambda url: "signin" not in url)


def night(site):
    evening(site)
    site.command("contact Ana phone: (604) 555-0142; record number: <b>77</b>")
    site.say("Ana", "Tell Ben goodbye from me", "crisis")
    site.wait(9)
    return site.group.find(Risk)[0]


def test_a_facilitator_keeps_the_card_and_writes_up_a_risk(new_site, page):
    site = new_site(ago=timedelta(minutes=50), backup=user("Backup"), plugins={"risk": {"steps": ["Ring them."]}})
    risk = night(site)
    site.command("close Ana spoke by phone, Ben is with her")
    sign_in(page, site.serve())
    page.goto(site.address("contact", "all", "Ana"))
    expect(page.get_by_role("link", name="(604) 555-0142")).to_have_attribute("href", "tel:6045550142")
    page.get_by_text("Change the plan").click()
    page.get_by_label("Coping").fill("music\nthe dog")
    page.locator("#edit-plan").get_by_role("button", name="Save").press("Enter")
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name="Send them their copy").press("Enter")
    assert "music; the dog" in until(lambda: site.deliver() or site.received("Ana", "safety_plan"))[0].text
    assert site.store.records.find("Tuesday", Contact) and site.store.records.find("Tuesday", SafetyPlan)

    page.goto(site.address("incident", "all", "Ana", risk.key))
    page.get_by_label("Note", exact=True).fill("GP informed")
    page.get_by_role("button", name="Add the note").press("Enter")
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_label("Follow-up date").fill(f"{site.now + timedelta(days=3):%Y-%m-%d}")
    page.get_by_role("button", name="Set the follow-up").press("Enter")
    expect(page.get_by_role("table")).to_contain_text("set a follow-up")
    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    for part in ("Tell [name] goodbye", "[name] is with her", "GP informed", "<b>77</b>", "9 min 0 s", "escalated"):
        assert part in printed
    assert "Ben" not in printed and "Add the note" not in printed


def test_the_backup_opens_the_card_and_report_of_their_risk_and_nothing_else(new_site, page):
    site = new_site(ago=timedelta(minutes=46), backup=user("Backup"))
    risk = night(site)
    site.say("Ben", "farewell", "crisis")
    other = site.group.open_risks(user("Ben"))[0]
    sign_in(page, site.serve(), "Backup")
    page.goto(site.address("contact", "all", "Ana"))
    expect(page.locator("main")).to_contain_text("555-0142")
    assert "shifts" not in page.content() and "Change the details" not in page.content()
    assert page.goto(site.address("incident", "all", "Ana", risk.key)).ok
    for address in (("contact", "all", "Ben"), ("incident", "all", "Ben", other.key), ("monthly",), ("drafts",)):
        assert not page.goto(site.address(*address)).ok


def test_a_draft_is_edited_and_copied(new_site, page):
    site = new_site(ago=timedelta(minutes=50))
    night(site)
    sign_in(page, site.serve())
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site.address("drafts"))
    page.get_by_role("textbox").first.fill("edited")
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "edited"


def test_drafts_hold_stored_facts_and_no_other_members_name(new_site):
    group = new_site("Ana", "Ben", "Cy", "Dee")
    group.whisper("Dee", "stop")
    night(group)
    group.command("close Ana referred: Ben will drive her")
    group.command("end")
    whole, ana, ben, cy, dee = read(group, "drafts").split("Progress note: ")
    note = whole.partition("Group note")[2].partition("signed by")[0]
    assert "Members who wrote: 2" in note and not any(part in note for part in ("Ana", "Ben", "sleep", "risk"))
    ana = ana.partition("signed by")[0]
    assert all(part in ana for part in ("sleep", "referred on", "[name] will drive her")) and "Ben" not in ana
    assert "goodbye" not in ana and "not a risk assessment" in ben and "No message" in cy and "not agreed" in dee


def test_a_draft_gives_no_level_of_distress_for_messages_that_were_not_read(new_site):
    group = new_site("Ana")
    group.start()
    group.script.readings["Ich kann nicht mehr"] = Reading(unread=True)
    group.say("Ana", "Ich kann nicht mehr")
    group.command("end")
    draft = read(group, "drafts")
    assert "could not read: 1" in draft and "on average" not in draft


def test_the_monthly_figures():
    group = TestGroup("Ana", "Ben", "Cy", backup=user("Backup"))
    for name, minutes, command in (("Ana", 1, "wrong"), ("Ben", 10, "seen"), ("Cy", 0.5, "seen")):
        group.say(name, f"goodbye from {name}", "crisis")
        group.wait(minutes)
        group.command(f"{command} {name}")
    group.command("unseen Cy")
    group.wait(2)
    group.command("close Cy")
    group.wait(days=30)
    group.command("raise Ana")
    march, february = months(group.group)
    assert (march.alerts, march.missed, march.median_wait) == (0, 1, None)
    assert (february.alerts, february.wrong, february.escalated) == (3, 1, 1)
    assert february.median_wait == timedelta(minutes=2.5)
    assert "February 2027 3 2 min 30 s 10 min 0 s 0 1 1 of 3 (33%)" in read(group, "monthly")
    group.happen(events.Erased, "Cy")
    assert months(group.group)[1].alerts == 2
