"""Handoffs, memories and skills for a test's repository."""

HANDOFF = """\
# Session 9

```yaml
session: 9
notes:
  - not an item
```

## What Was Accomplished

- [x] Shipped the invoice page
- [x] Found the root cause of the slow export: one query for each row

## Verification Status

| Check | Status | Notes |
|---|---|---|
| Failure paths | Pass | 0 failures |
| Refunds | Partial | Nothing covers a refund in another currency |

## Technical Decisions

### Keep money in cents

- **Decision**: Store integers.
- **Rationale**: Floats drift.

## Blockers / Issues

None

## What's Next

- Write the release notes

## Learnings

- **Rounding twice is a bug**: `shop/pricing.py` lost a cent.
  - It rounded each line
    - and then the total
- The git hook silently ignores a file with no execute bit
- Plan the migration before writing it

```text
## Learnings
- inside a fence
```
"""


def handoff(project, number, *learnings):
    bullets = "".join(f"- {each}\n" for each in learnings)
    return project.write(f"sessions/session_{number}_notes.md", f"# Session {number}\n\n## Learnings\n\n{bullets}")


def skill(project, name, description, body="## Steps\n\n1. Read.\n"):
    text = f"---\nname: {name}\ndescription: {description}\n---\n\n# {name}\n\n{body}"
    return project.write(f".claude/skills/{name}/SKILL.md", text)
