"""The report: one page for the whole team."""

import json
import os
import shutil
from datetime import date, timedelta
from pathlib import Path

from stage import Stage

KEPT = Path(os.environ.get("DEMO_REPORT") or Path(__file__).parents[2] / "dist" / "shop-report.html").absolute()
NEW_FILES = {
    "shop/refunds.py": "def refund(paid, asked):\n    return asked\n\n\ndef deadline(days):\n    return days - 1\n",
    "shop/labels.py": "def address_line(street):\n    return street[:20]\n",
    "docs/refunds.md": "# Refunds\n\nA refund goes back to the card that paid, within five days.\n",
}
COMMITS = (
    ("fix: refunds can exceed what was paid", "shop/refunds.py", "return asked", "return min(paid, asked)"),
    ("fix: long street names get truncated", "shop/labels.py", "street[:20]", "street"),
    ("fix: return window closes too early", "shop/refunds.py", "days - 1", "days"),
    ("fix: empty parcels cost negative postage", "shop/shipping.py", "* parcels", "* max(parcels, 0)"),
    ("Rename the coupon check", "shop/cart.py", "coupon_is_valid", "is_redeemable"),
)
CONCEPTS = """
    # Concepts

    ## Orders

    ### Hold

    Stock set aside for a basket until it is paid for.

    *Avoid:* Reservation

    ### Parcel

    What the carrier delivers and charges for, of which an order may need several.
"""
EARLIER_SCORES = (58, 64, 61, 73, 82, 88)  # made up, like the shop


def play(stage: Stage) -> None:
    stage.heading("One page shows what the team knows")
    _let_time_pass(stage)
    stage.say(
        "Suppose that months have passed, with an audit in each. Some fixes have no lesson, and a function that a "
        "lesson names has been renamed."
    )
    stage.run("hardwon catalog init docs > /dev/null && hardwon audit")
    stage.write(
        "docs/postage.md", "# Postage\n\nEach parcel is charged by its weight, and an empty order costs nothing.\n"
    )
    stage.run("hardwon catalog add docs/postage.md --propose")
    stage.run("hardwon report --out ../report.html")
    KEPT.parent.mkdir(exist_ok=True)
    shutil.copyfile(stage.folder / "report.html", KEPT)
    stage.say("The page needs no server and loads nothing. Open this copy of it in a browser:")
    print(KEPT.as_uri())


def _let_time_pass(stage: Stage) -> None:
    for path, text in NEW_FILES.items():
        stage.write(path, text)
    stage.commit("Add refunds and labels")
    for message, *edit in COMMITS:
        stage.replace(*edit)
        stage.commit(message)
    if not (stage.root / "CONCEPTS.md").exists():
        stage.write("CONCEPTS.md", CONCEPTS)
    days = (date.today() - timedelta(30 * months) for months in range(len(EARLIER_SCORES), 0, -1))
    audits = (
        {"ts": f"{day}T09:00:00Z", "health_score": score} for day, score in zip(days, EARLIER_SCORES, strict=True)
    )
    stage.write(".hardwon/logs/audit-history.jsonl", "".join(f"{json.dumps(audit)}\n" for audit in audits))
