"""A schedule's calendar, and the next meeting on the home page."""

import datetime

import pytest
from icalendar import Calendar
from support import clean_build, snapshot

HEAD = "# Kite Club\n\n| Date | Paper | Presenter |\n|-|-|-|\n"
KITES = "[Fast Kites at Sea](https://arxiv.org/abs/1901.00010)"
GLIDERS = "[Slow Gliders, Again; a Study](https://arxiv.org/abs/1901.00020)"
SCHEDULE = f"""{HEAD}| 2031-03-11 | {GLIDERS} | Bo |
| 2031-03-04 | {KITES} | Ann |
| 2031-03-18 | Holiday | - |
| 2031-03-25 | Planning \\<b> | Jo |
| 2031-04-01 | {KITES} (ICLR 2019) <br> {GLIDERS} (ACL 2020) | |
| April 2031 | {KITES} | Jo |
"""


def events(site, address="calendar.ics"):
    calendar = Calendar.from_ical((site.folder / address).read_bytes())
    return {event.start.isoformat(): event for event in calendar.events}


def test_each_day_of_a_schedule_is_an_event(collection):
    files = {"README.md": SCHEDULE, "k.md": "# Fast Kites at Sea\n\narXiv: 1901.00010\n\nIt flies.\n"}
    found = events(collection.write(files).build("--base-url", "https://example.org/club/"))
    assert {day: event["summary"] for day, event in found.items()} == {
        "2031-03-04": "Fast Kites at Sea",
        "2031-03-11": "Slow Gliders, Again; a Study",
        "2031-03-25": "Planning <b>",
        "2031-04-01": "Fast Kites at Sea; Slow Gliders, Again; a Study",
    }
    assert found["2031-03-04"]["description"].splitlines()[1:] == [
        "Presented by Ann",
        "https://arxiv.org/abs/1901.00010",
        "https://example.org/club/k.html",
    ]


def test_what_is_struck_out_is_not_in_the_calendar(site_of):
    rows = f"""| ~~2031-03-04~~ | {KITES} | Ann |
| 2031-03-11 | <s>{KITES}</s> | Bo |
| ~~2031-03-18~~ 2031-03-19 | {GLIDERS} | ~~Ann~~ Jo |
| 2031-03-25 | | ~~Bo~~ |
"""
    found = events(site_of({"README.md": HEAD + rows}))
    assert list(found) == ["2031-03-19"] and "Presented by Jo\n" in found["2031-03-19"]["description"]


def test_an_event_keeps_its_uid_when_its_row_is_edited(collection):
    before = events(collection.write({"README.md": SCHEDULE}).build())
    after = events(collection.write({"README.md": f"{HEAD}| 2031-03-11 | {KITES} | Jo |\n"}).build())
    assert after["2031-03-11"]["uid"] == before["2031-03-11"]["uid"] != before["2031-03-04"]["uid"]
    assert after["2031-03-11"]["dtstamp"].dt.date() == datetime.date(2031, 3, 11)
    assert snapshot(collection.out) == clean_build(collection)[0]


def test_a_date_in_an_unclear_order_is_reported_until_another_settles_it(collection):
    unclear = f"{HEAD}| 04/03/2031 | {KITES} | Ann |\n"
    assert not collection.write({"README.md": unclear}).build().has("calendar.ics")
    assert "can't tell which day '04/03/2031' is" in str(collection.problems())
    site = collection.write({"README.md": f"{unclear}| 25/03/2031 | {GLIDERS} | Bo |\n"}).build()
    assert list(events(site)) == ["2031-03-04", "2031-03-25"]


def test_weekdays_and_hours_are_passed_over_and_a_paper_may_be_yet_to_choose(site_of):
    dates = ["Tue 4 March 2031, 3pm", "2031-03-11 (Tue)", "Tuesday, March 18, 2031 at 15:00-16:00", "2031/03/25（火）"]
    rows = "".join(f"| {date} | {KITES} | Ann |\n" for date in dates)
    found = events(site_of({"README.md": f"{HEAD}{rows}| 2031-04-01 | | Bo<br>Jo |\n"}))
    assert list(found) == ["2031-03-04", "2031-03-11", "2031-03-18", "2031-03-25", "2031-04-01"]
    assert found["2031-04-01"]["description"] == "Presented by Bo, Jo"


def test_the_rows_that_the_calendar_lacks_are_reported_once(collection):
    rows = "".join(f"| {date} | {KITES} | Ann |\n" for date in ["TBD", "Mar 4", "11/03/31", "2031-02-30"])
    (problem,) = collection.write({"README.md": HEAD + rows}).problems()
    assert problem["line"] == 6
    assert problem["message"] == "can't tell which day 'Mar 4' is, so the calendar lacks this row, and 2 more"


def test_a_file_with_a_schedule_of_topics_is_no_paper(site_of):
    site = site_of({"previous.md": f"{HEAD}| 2031-03-04 | Tails | Ann |\n| 2031-03-11 | Tethers | Bo |\n"})
    assert list(events(site)) == ["2031-03-04", "2031-03-11"]
    assert not site.papers


def test_a_log_of_reading_and_a_private_schedule_give_no_calendar(site_of):
    log = f"# Log\n\n| Date | Paper |\n|-|-|\n| 2031-03-04 | {KITES} |\n"
    site = site_of({"README.md": log, "plan.md": f"---\ndraft: true\n---\n{SCHEDULE}"})
    assert not site.has("calendar.ics")
    assert "meetings" not in site.read("index.html")


def test_a_groups_own_calendar_keeps_its_address(site_of):
    site = site_of({"README.md": f"{SCHEDULE}\n[Ours](calendar.ics)\n", "calendar.ics": "ours"})
    assert site.read("calendar.ics") == "ours"
    assert len(events(site, site.page("index.html").css_first(".meetings > p a").attributes["href"])) == 4


@pytest.mark.slow
def test_the_readers_clock_chooses_the_next_meeting(site_of, tab):
    site = site_of({"README.md": SCHEDULE})
    for now, shown in [("03-04T23:30", ["Fast Kites at Sea"]), ("03-12T00:10", ["Planning <b>"]), ("04-02T00:10", [])]:
        tab.clock.set_fixed_time(datetime.datetime.fromisoformat(f"2031-{now}").astimezone())
        tab.goto((site.folder / "index.html").as_uri())
        assert tab.locator(".next-meeting p:not([class])").all_inner_texts() == shown
        assert tab.get_by_text("Calendar of meetings").is_visible()
