"""Generated lessons. The same number always gives the same lesson, so a corpus holds every smaller one."""

import math

from benchmarks.vocabulary import Topic, vocabulary
from hardwon.documents.dialects import BUG_FOLDERS, RESOLUTION_TYPES, ROOT_CAUSES, SEVERITIES

MEDIAN_BYTES = 5_000
_SPREAD, _MOST_BYTES = 0.55, 64_000  # of a log-normal distribution
_PER_FILE, _PER_MODULE = 4, 40  # lessons
_SECTIONS = ("Problem", "What Didn't Work", "Solution", "Why This Works", "Prevention")
_FAULTS = ("related_pr: PR #685\n", "summary: TypeError: bad operand\n", "last_updated: Oct 24, 2025\n")


def source_file(number: int) -> str:
    """The file that a lesson is about."""
    words = vocabulary().distinct
    module, file = number // _PER_MODULE, number // _PER_FILE
    return f"src/{words[module * 37 % len(words)]}/{words[file * 101 % len(words)]}.py"


class Lesson:
    def __init__(self, number: int) -> None:
        self.number = number
        self._topic = topic = Topic(f"lesson {number}")
        self.title = topic.plain(8)
        self.kind = topic.random.choice(list(BUG_FOLDERS))
        self.slug = f"{self.title.lower().replace(' ', '-')}-{number}"
        self.path = f"docs/solutions/{BUG_FOLDERS[self.kind]}/{self.slug}.md"
        self.file, self.symbol = source_file(number), topic.names[1]
        self.error = f"{topic.words[0].title()}Error: {topic.plain(8).lower()} in {self.symbol}"
        self.symptom = topic.plain(12)
        self.keywords = " ".join(word for word in self.title.lower().split() if word in topic.words)

    @property
    def failure(self) -> str:
        """What a test run prints when the problem returns."""
        passing = "".join(f"tests/test_case.py::test_{number} PASSED [{number:3}%]\n" for number in range(40))
        trace = f'Traceback (most recent call last):\n  File "{self.file}", line 12, in {self.symbol}\n'
        return f"{passing}{trace}{self.error}\n=== 1 failed, 40 passed in 2.31s ===\n"

    @property
    def question(self) -> str:
        return f"Why does this happen again? {self.symptom}. {self.title}."

    def text(self, front: str = "") -> str:
        """`front` joins the frontmatter."""
        chance = self._topic.random
        size = min(chance.lognormvariate(math.log(MEDIAN_BYTES), _SPREAD), _MOST_BYTES)
        head = f"---\n{self._frontmatter()}{front}---\n\n# {self.title}\n"
        related = f"\n## Related\n\n- `{self.file}`\n"
        if self.number:
            other = Lesson(chance.randrange(self.number))
            related += f"- [{other.title}](../{other.path.split('/', 2)[2]})\n"
        sections = {heading: [self._topic.sentence()] for heading in _SECTIONS}
        sections["Problem"] += [f"`{self.symbol}` in `{self.file}` fails:", f"```text\n{self.error}\n```"]
        room = size - len(head) - len(related) - sum(len(block) + 18 for each in sections.values() for block in each)
        while room > 150:
            sections[chance.choice(_SECTIONS)].append(block := self._block())
            room -= len(block) + 2
        body = "".join(f"\n## {heading}\n\n" + "\n\n".join(blocks) + "\n" for heading, blocks in sections.items())
        return head + body + related

    def _frontmatter(self) -> str:
        topic, chance = self._topic, self._topic.random
        cause = chance.choice(ROOT_CAUSES) if chance.random() < 0.9 else topic.words[2]
        return (
            f"title: {self.title}\ndate: 2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}\n"
            f"category: {BUG_FOLDERS[self.kind]}\nmodule: {self.file.split('/')[1]}\ncomponent: {topic.words[1]}\n"
            f"problem_type: {self.kind}\nseverity: {chance.choice(SEVERITIES)}\n"
            f'symptoms:\n  - "{self.error}"\n  - {self.symptom}\n  - "{topic.phrase(14)}"\n'
            f"root_cause: {cause}\nresolution_type: {chance.choice(RESOLUTION_TYPES)}\n"
            f"tags: [{', '.join(topic.words[3:8])}]\n{chance.choice(_FAULTS) if chance.random() < 0.03 else ''}"
        )

    def _block(self) -> str:
        topic, chance = self._topic, self._topic.random
        kind = chance.choices(("prose", "list", "code", "heading", "table", "step"), (44, 25, 17, 9, 2, 3))[0]
        if kind == "list":
            return "\n".join(f"- **{topic.plain(2)}**: {topic.sentence()}" for _ in range(chance.randint(2, 4)))
        if kind == "code":
            return "\n".join(["```python", *topic.code(chance.randint(3, 12)), "```"])
        if kind == "heading":
            return f"### {topic.plain(4)}\n\n{topic.sentence()}"
        if kind == "table":
            return "| Case | Result |\n|---|---|" + "".join(
                f"\n| {topic.plain(2)} | {topic.phrase(8)} |" for _ in "abc"
            )
        if kind == "step":
            return "\n   ".join([f"1. {topic.sentence()}", "```python", *topic.code(4), "```"])
        nearby = source_file(chance.randrange(self.number + 1))
        return f"{topic.sentence()} {topic.sentence()} " + (f"See `{nearby}`." if chance.random() < 0.4 else "")
