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


def readings(text: str) -> list[date]:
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
    found = readings(text)
    return found[0] if len(found) == 1 else None


def _with_month_name(text: str) -> list[tuple[str, str, str]]:
    months = [_MONTHS[word[:3]] for word in re.findall(r"[a-z]{3,}", text) if word[:3] in _MONTHS]
    year, day = re.search(r"\b\d{4}\b", text), re.search(r"(?<![\d:])\d\d?(?![\d:])", text)
    return [(year[0], str(months[-1]), day[0])] if months and year and day else []


def _real(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None
