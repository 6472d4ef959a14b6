"""A repository whose code moves on while its lessons stay behind."""

import datetime
import random
import string

from hardwon.upkeep import apply_assessments, assess_lessons, find_drift
from hardwon.workspace.transaction import WriteMode
from tests.project import Project

PAY = "def charge_card(order):\n    gateway = connect(order.account)\n    return gateway.send(order.total, retries=0)\n"
SUCCESSOR = {
    "title": "Charges go through the queue",
    "problem_type": "runtime_error",
    "module": "payments",
    "severity": "high",
    "root_cause": "logic_error",
    "resolution_type": "code_fix",
    "symptoms": ["A customer is charged twice"],
    "problem": "A retry charged the card again.",
    "solution": "Put each charge on the queue once, with `enqueue_charge()`.",
}


def prose(seed, words=120):
    """Text that shares no word with that of another seed."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(words)) + "."


class Aging(Project):
    """Each commit is made a week after the last."""

    weeks = 0

    def commit(self, message="Work", date=None):
        self.weeks += 1
        day = datetime.date(2025, 3, 7) + datetime.timedelta(weeks=self.weeks)
        return super().commit(message, date or f"{day}T12:00:00Z")

    def stocked(self):
        self.write("src/pay.py", PAY)
        self.write("src/cart.py", "def add_item(cart, item):\n    cart.append(item)\n")
        self.write("legacy/fax/send.py", "def send_fax(page):\n    return modem.dial(page)\n")
        return self

    def citing(self, slug, solution, **parts):
        """A lesson that has nothing in common with any other."""
        return self.lesson(slug, solution=solution, **{"problem": prose(slug, 30)} | parts)

    def twins(self):
        """Two near-identical lessons: the one that goes, and the fuller one that stays."""
        shared = {"title": "Retries charge twice", "problem": "Charged twice.\n\n" + prose("twins")}
        short = self.lesson("retries-charge-twice-2", **shared, body="\nOnly the copy knows of Sundays.\n")
        return short, self.lesson("retries-charge-twice", **shared, body=f"\n{prose('more', 20)}\n")

    def move(self, old, new, message="Move it"):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit(message)

    def remove(self, path, message="Remove it"):
        self.git("rm", "-r", "--quiet", path)
        return self.commit(message)

    def has(self, path):
        return (self.root / path).exists()

    def drift(self):
        return {each.reference: each.moved_to for each in find_drift(self.workspace)}

    def assessments(self, scope=""):
        return {each.path: each for each in assess_lessons(self.workspace, scope).lessons}

    def refresh(self, person=None, **writing):
        workspace = self.workspace
        return apply_assessments(workspace, assess_lessons(workspace), WriteMode(**writing), person)

    def of_every_kind(self):
        """One lesson for each outcome, by its name; and the canonical one."""
        paths = {
            "keep": self.citing("carts", "See `add_item()` in `src/cart.py`."),
            "update": self.citing("moved", "See `src/mail.py`."),
            "replace": self.citing("charges", "Call `charge_card()` once."),
            "delete": self.citing("faxes", "Call `send_fax()` in `legacy/fax/send.py`."),
        }
        paths["consolidate"], paths["canonical"] = self.twins()
        self.write("src/mail.py", "def send_mail(to):\n    return smtp.send(to)\n")
        self.write("README.md", f"Read [this]({paths['consolidate']}) first.\n")
        self.commit("Write the lessons")
        self.write("src/pay.py", "def enqueue_charge(order, queue):\n    queue.put(order)\n")
        self.remove("legacy", "Queue the charges, and drop the fax")
        self.move("src/mail.py", "src/post/mail.py")
        return paths
