"""Dates as people type them."""

import re
from datetime import date

_MONTHS = {
    name: number
    for number, names in enumerate(
        ("jan ene", "feb", "mar", "apr abr", "may", "jun", "jul", "aug ago", "sep", "oct", "nov", "dec dic"),
        1,
    )
    for name in names.split()
}
_MONTH_NAME = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|ro|rero|zo|o|io|sto|tiembre|ubre|iembre)?"
)
_TIME = r"[t ]\s*\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$"
_FILLER = r"st|nd|rd|th|of|de|[年月日년월일]|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"


def possible_dates(text: str) -> list[date]:
    """The dates that `text` can mean: none, one, or two where day and month could be either way round."""
    text = text.strip().lower()
    if match := re.match(r"(\d{4})(?:\s?[-/.年년]\s?)(\d\d?)(?:\s?[-/.月월]\s?)(\d\d?)(?!\d)", text):
        orders = [(match[1], match[2], match[3])]
    elif len(text) == 8 and text.isdecimal():
        orders = [(text[:4], text[4:6], text[6:])]
    elif match := re.match(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)", text):
        orders = [(match[3], match[2], match[1]), (match[3], match[1], match[2])]
    else:
        orders = _with_month_name(text)
    return list(dict.fromkeys(day for order in orders if (day := _real(*order))))


def parse_date(text: str) -> date | None:
    """The date that `text` means, if it means exactly one."""
    found = possible_dates(text)
    return found[0] if len(found) == 1 else None


def is_only_a_date(text: str) -> bool:
    """Whether `text` says nothing but one date, perhaps with its weekday and the time."""
    rest = re.sub(_TIME, "", text.strip().lower())
    words = [word for word in re.findall(r"[^\W\d]+", rest) if not re.fullmatch(_FILLER, word)]
    numbers = re.findall(r"\d+", rest)
    if any(not re.fullmatch(_MONTH_NAME, word) for word in words):
        return False
    return len(numbers) + len(words) == 3 or (len(numbers), len(words), len(rest)) == (1, 0, 8)


def _with_month_name(text: str) -> list[tuple[str, str, str]]:
    months = [_MONTHS[word[:3]] for word in re.findall(r"[a-z]{3,}", text) if re.fullmatch(_MONTH_NAME, word)]
    year, day = re.search(r"\b\d{4}\b", text), re.search(r"(?<![\d:])\d\d?(?![\d:])", text)
    return [(year[0], str(months[-1]), day[0])] if months and year and day else []


def _real(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None
