"""Answers the questions of calendars.test.ts: JSON in, JSON out."""

import json
import sys
from datetime import datetime, timezone
from itertools import islice

import holidays
import icalendar
import recurring_ical_events
from cronsim import CronSim


def cron(expression):
    return [time.isoformat() for time in islice(CronSim(expression, datetime(2027, 2, 28, 23, 59)), 8)]


def event(text):
    events = recurring_ical_events.of(icalendar.Calendar.from_ical(text)).between(2026, 2031)
    return sorted(one["DTSTART"].dt.astimezone(timezone.utc).timestamp() for one in events)


def days_off(country):
    if country not in holidays.list_supported_countries():
        return None
    days = holidays.country_holidays(country, years=range(2026, 2029))
    return [day.isoformat() for day in days if day.weekday() not in days.weekend]


json.dump([globals()[sys.argv[1]](question) for question in json.load(sys.stdin)], sys.stdout)
