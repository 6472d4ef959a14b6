import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from hardwon.workspace.json_value import NOT_IN_JSON, OMIT_IF_EMPTY, json_fields, to_json


class Place(NamedTuple):
    path: str
    day: datetime.date


@dataclass
class Result:
    places: tuple
    text: str = field(default="long", metadata=NOT_IN_JSON)
    lesson: str = field(default="", metadata=OMIT_IF_EMPTY)

    def to_dict(self):
        return json_fields(self) | {"tags": {"b", "a"}}


def test_a_result_gives_its_fields_and_those_of_its_parts():
    places = (Place("a.md", datetime.date(2025, 1, 2)),)
    assert to_json(Result(places)) == {"places": [{"path": "a.md", "day": "2025-01-02"}], "tags": ["a", "b"]}
    assert to_json([Result((), lesson="b.md")]) == [{"places": [], "lesson": "b.md", "tags": ["a", "b"]}]
