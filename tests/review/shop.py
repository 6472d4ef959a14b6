"""A small repository with one fix and one lesson that shows a mistake."""

from hardwon import Repo

PAY = "shop/pay.py"
BUGGY = """import gateway


def charge_customer(order, card):
    amount = order.total
    receipt = gateway.submit(card, amount)
    order.mark_paid(receipt)
    return receipt


def refund(order):
    return gateway.reverse(order.receipt)
"""
CHECK = "    if order.already_charged():\n        return order.last_receipt\n"
FIXED = BUGGY.replace("    amount = order.total\n", f"{CHECK}    amount = order.total\n")
WRONG = "settings = yaml.load(stream)\napply_settings(settings)\n"
RIGHT = WRONG.replace("load", "safe_load")


def fixed(project, *, lesson=True, message="Fix double charges"):
    """Commit the bug and then its fix. Returns the fix's id."""
    project.write(PAY, BUGGY)
    project.commit("Take payments")
    project.write(PAY, FIXED)
    if lesson:
        project.lesson("twice", "A retry charges twice", solution=f"Return early from `charge_customer` in `{PAY}`.")
    return project.commit(message)


def shows(project, wrong=WRONG, right=RIGHT, language="python", slug="unsafe-yaml"):
    """Commit a lesson that marks this code as wrong and as right. Returns its path."""
    body = f"\nWrong:\n\n```{language}\n{wrong}```\n\nRight:\n\n```{language}\n{right}```\n"
    path = project.lesson(slug, solution="Use the safe loader.", body=body)
    project.commit("Add a lesson")
    return path


def findings(project, revision=""):
    return Repo(project.root).review(revision).findings


def places(project, revision=""):
    return [f"{each.kind} {each.path}:{each.line}" for each in findings(project, revision)]


def alarms(project, revision=""):
    return [place for place in places(project, revision) if not place.startswith("related")]
