"""A copy of one of hardwon's skills."""

from dataclasses import dataclass, field

from hardwon.agents.install.part import Part
from hardwon.documents import fingerprint


@dataclass(frozen=True)
class Skill(Part):
    """`installed` is the fingerprint of what `init` last wrote. Any other text is somebody's edit, and stays."""

    label = "skills"
    path: str
    text: str
    installed: str = field(default="", compare=False)

    def is_edited(self, text: str) -> bool:
        return bool(text) and text != self.text and fingerprint(text) != self.installed

    def add(self, text: str, empties: dict[str, str]) -> str:
        return text if self.is_edited(text) else self.text

    def remove(self, text: str, empties: dict[str, str]) -> str:
        return text if self.is_edited(text) else ""
