"""What people write: long, on topic, and in an issue template."""

import pytest

from hardwon import Repo
from hardwon.search import Search, parse_query

PROBLEMS = {
    "Coupon discount is applied twice after the cart is reloaded": "Reloading a cart doubles its coupon discount.",
    "Invoice export drops the last line item": "The exported invoice has one line fewer than the order.",
    "Stock goes negative under concurrent checkouts": "Two checkouts reserve the same unit of stock.",
    "Shipping address loses its postcode": "Editing the address of an order clears the postcode.",
    "Refund e-mail shows the wrong currency": "The refund message always uses dollars.",
    "Search ignores accented product names": "A product with an accent in its name is never found.",
}


def report(title, description):
    return (
        f"{title}\n\n### Describe the bug\n\n{description}\n\n### Steps to reproduce\n\n"
        "1. Start the shop server with the sample catalogue\n2. Sign in as a customer and put a product in the cart\n"
        "3. Go to checkout and place the order\n\n### Expected behavior\n\nThe storefront works as documented.\n\n"
        "### Environment\n\nshop 4.2, Python 3.12, PostgreSQL 16, Firefox on Linux"
    )


@pytest.fixture(params=["by words", "with embeddings"])
def paths(request, project):
    if request.param == "with embeddings":
        request.getfixturevalue("embeddings")
    paths = [
        project.lesson(f"bug-{number}", title, problem=report(problem, problem))
        for number, (title, problem) in enumerate(PROBLEMS.items())
    ]
    Search(project.workspace).build()
    return paths


def confident(project, text):
    """The hook and an explicit recall must agree."""
    unasked = [answer.card.path for answer in Search(project.workspace).confident_lessons(text)]
    assert unasked == [hit.path for hit in Repo(project.root).recall(text) if hit.confident]
    return unasked


def test_a_report_brings_the_lesson_on_its_bug_and_none_that_only_shares_the_template(project, paths):
    same = report("Coupon is applied twice when I reload the cart", "I had 10% off, pressed F5, and got 20% off.")
    assert confident(project, same) == paths[:1]
    other = report("Checkout button is unreadable in dark mode", "On the cart and order pages I see grey on grey.")
    assert confident(project, other) == []


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("why is the total wrong?", "prose"),
        ("KeyError: 'sku'", "output"),
        ("The cart has to be opened before it is read\n" * 8 + "(pass) cart > is empty [3.10ms]", "output"),
        ("error: snapshot differs\n```\n# Title\n```\nsrc/docs.test.ts:4:1: it is not the same as before", "output"),
        (report("Totals fail", "```\nTraceback (most recent call last):\nKeyError: 'sku'\n```"), "document"),
        ("Totals fail\n**Describe the bug**\nthe total is not what it was\n" + "KeyError: 'sku'\n" * 20, "document"),
    ],
)
def test_a_message_with_a_pasted_log_is_still_a_persons(text, form):
    assert parse_query(text).form == form
