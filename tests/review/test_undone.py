import pytest

from tests.review.shop import BUGGY, CHECK, FIXED, PAY, alarms, findings, fixed


def test_reversing_the_fix_that_came_with_a_lesson_names_both(project):
    commit = fixed(project)
    project.write(PAY, BUGGY)
    (found,) = findings(project)
    assert (found.kind, found.path, found.line, found.commit) == ("undone", PAY, 5, commit)
    assert found.lesson.endswith("twice.md")
    assert "A retry charges twice" in found.message
    assert "Return early" in found.remedy


@pytest.mark.parametrize("citation", ["in commit {}", "by PR #41"])
def test_a_fix_is_found_by_what_the_lesson_cites(project, citation):
    commit = fixed(project, lesson=False, message="Charge once (#41)")
    path = project.lesson("twice", solution=f"`{PAY}` was mended {citation.format(commit[:9])}.")
    project.commit("Write it down")
    project.write(PAY, BUGGY)
    assert [(each.kind, each.lesson) for each in findings(project)] == [("undone", path)]


def test_a_fix_with_no_commit_is_found_by_its_quoted_code(project):
    project.write(PAY, FIXED)
    project.lesson("twice", solution=f"In `{PAY}`:\n\n```python\n{CHECK}```")
    project.commit("Import everything")
    project.write(PAY, BUGGY)
    assert alarms(project) == [f"undone {PAY}:5"]


@pytest.mark.parametrize(("message", "count"), [("Fix double charges", 1), ("Add early returns", 0)])
def test_with_no_lesson_only_a_fix_counts_and_its_commit_is_named(project, message, count):
    commit = fixed(project, lesson=False, message=message)
    project.write(PAY, BUGGY)
    found = findings(project)
    assert [(each.kind, each.lesson, each.commit) for each in found] == [("undone", "", commit)] * count
    assert all(commit[:8] in each.message and "already_charged" in each.remedy for each in found)


def test_a_rewrite_that_drops_the_fix_undoes_it(project):
    fixed(project)
    project.write(PAY, FIXED.replace(CHECK, "    log.info('charging')\n"))
    assert alarms(project) == [f"undone {PAY}:5"]


def test_the_fix_is_followed_to_a_file_that_was_renamed(project):
    fixed(project)
    project.git("mv", PAY, "shop/billing.py")
    project.commit("Rename")
    project.write("shop/billing.py", BUGGY)
    assert alarms(project) == ["undone shop/billing.py:5"]


@pytest.mark.parametrize(
    "files",
    [
        {PAY: FIXED.replace("order", "purchase")},
        {PAY: FIXED.replace("already_charged", "is_paid").replace("last_receipt", "proof")},
        {PAY: FIXED.replace("if order.already_charged():", "if (\n        order.already_charged()\n    ):")},
        {PAY: FIXED.replace("    ", "\t").replace("\n", "\r\n")},
        {PAY: BUGGY.replace("    receipt = ", f"{CHECK}    receipt = ")},
        {PAY: BUGGY, "shop/once.py": f"def once(order):\n{CHECK}"},
        {PAY: "import gateway\n\n\n" + FIXED[FIXED.index("def refund") :]},
        {PAY: FIXED.replace(CHECK, "    # hardwon: ignore\n")},
    ],
    ids=["variable", "methods", "layout", "tabs", "moved down", "moved out", "feature removed", "ignored"],
)
def test_code_that_moved_or_was_renamed_or_reformatted_is_not_undone(project, files):
    fixed(project)
    for path, text in files.items():
        project.write(path, text)
    assert "undone" not in [each.kind for each in findings(project)]


def test_commenting_the_fix_out_undoes_it(project):
    fixed(project)
    project.write(PAY, FIXED.replace(CHECK, CHECK.replace("    if", "    # if").replace("        re", "    #     re")))
    assert alarms(project) == [f"undone {PAY}:5"]


def test_a_change_cannot_undo_a_fix_that_came_after_it(project):
    project.write(PAY, FIXED)
    project.commit("Start")
    commit = fixed(project)
    assert alarms(project, f"{commit}~2..{commit}~1") == []


def test_a_fix_that_is_committed_after_a_review_is_known_to_the_next(project):
    project.commit("Start")
    assert findings(project) == []
    fixed(project, lesson=False)
    project.write(PAY, BUGGY)
    assert alarms(project) == [f"undone {PAY}:5"]


def test_code_that_is_extracted_and_tidied_is_not_undone(project):
    fixed(project)
    project.write(
        "shop/once.py", "def earlier_receipt(sale):\n    return sale.already_charged() and sale.last_receipt\n"
    )
    project.write(PAY, FIXED.replace(CHECK, "    stop_if(earlier_receipt(order))\n"))
    assert "undone" not in [each.kind for each in findings(project)]


def test_with_no_lesson_a_small_part_of_a_large_fix_counts_only_if_its_subject_names_it(project):
    files = [f"shop/{name}.py" for name in ("pay", "coupons", "stock", "mail", "users", "carts")]
    for text, message in ((BUGGY, "Start"), (FIXED, "Fix coupons that count twice")):
        for path in files:
            project.write(path, text)
        project.commit(message)
    project.write("shop/pay.py", BUGGY)
    assert alarms(project) == []
    project.write("shop/coupons.py", BUGGY)
    assert alarms(project) == ["undone shop/coupons.py:5"]
    project.write("shop/stock.py", BUGGY)
    assert len(alarms(project)) == 3


def test_an_entrys_fix_is_the_commit_that_wrote_the_entry(project):
    log = "# Lessons\n\n## Fonts lack glyphs\n\nEmbed Noto, or receipts print boxes.\n"
    project.write("LESSONS.md", log)
    project.write(PAY, BUGGY)
    project.commit("Start")
    project.write("LESSONS.md", f"{log}\n## A retry charges twice\n\nLook for an earlier receipt in `{PAY}` first.\n")
    project.write(PAY, FIXED)
    commit = project.commit("Charge once")
    project.write(PAY, BUGGY)
    assert [(each.kind, each.source, each.commit) for each in findings(project)] == [("undone", "LESSONS.md:7", commit)]


def test_removing_only_the_test_that_a_fix_added_to_a_rust_file_undoes_nothing(project):
    code = "fn pay(order: Order) {{\n{}    submit(order);\n}}\n" + "//\n" * 9 + "#[cfg(test)]\nmod tests {{\n{}}}\n"
    check, test = (
        "    ensure_unpaid(&order);\n",
        "    fn pays_once() {\n        ensure_unpaid_fails(paid_order());\n    }\n",
    )
    project.write("src/pay.rs", code.format("", ""))
    project.commit("Start")
    project.write("src/pay.rs", code.format(check, test))
    project.commit("Fix double charges")
    project.write("src/pay.rs", code.format(check, ""))
    assert alarms(project) == []
    project.write("src/pay.rs", code.format("", ""))
    assert alarms(project) == ["undone src/pay.rs:2"]


def test_a_fix_that_looks_like_the_code_around_it_can_be_undone(project):
    step = '    if not render(store, "{}", mode=STRICT):\n        raise RenderError(store.path)\n'
    for names, message in (("ac", "Start"), ("abc", "Fix a missing page"), ("ac", "")):
        project.write(PAY, "def render_all(store):\n" + "".join(map(step.format, names)))
        if message:
            project.commit(message)
    assert alarms(project) == [f"undone {PAY}:4"]


def test_reverting_a_fix_with_its_test_is_one_finding(project):
    tests = "def test_refund():\n    assert refund(order_of(5)) == 5\n"
    added = "\n\ndef test_charges_only_once():\n    assert charge_customer(paid_order(), card).is_duplicate\n"
    project.write(PAY, BUGGY)
    project.write("tests/test_pay.py", tests)
    project.commit("Take payments")
    project.write(PAY, FIXED)
    project.write("tests/test_pay.py", tests + added)
    project.lesson("twice", solution=f"Return early in `{PAY}`. See `test_charges_only_once` in `tests/test_pay.py`.")
    project.commit("Fix double charges")
    project.write(PAY, BUGGY)
    project.write("tests/test_pay.py", tests)
    assert alarms(project) == [f"undone {PAY}:5"]


@pytest.mark.parametrize(("solution", "count"), [("Define the term.", 0), ("Define the term in `TERMS.md`.", 1)])
def test_prose_is_undone_only_for_a_lesson_that_cites_it(project, solution, count):
    terms = "# Terms\n\nA cart holds items.\n{}An order is a cart that was paid for.\n"
    project.write("TERMS.md", terms.format(""))
    project.commit("Start")
    project.write("TERMS.md", terms.format("Each charge has one idempotency key, which retries share.\n"))
    project.lesson("twice", solution=solution)
    project.commit("Fix double charges")
    project.write("TERMS.md", terms.format(""))
    assert len(alarms(project)) == count


@pytest.mark.parametrize(("call", "count"), [("console.log", 0), ("audit.record", 1)])
def test_debug_output_that_came_with_a_fix_may_go(project, call, count):
    code = "function load(rows) {\n  const orders = parse(rows);\n%s  return orders.filter(isPaid);\n}\n"
    project.write("orders.js", code % "")
    project.commit("Start")
    project.write("orders.js", code % f"  {call}('loaded', {{\n    size: orders.length,\n  }});\n")
    project.commit("Fix missing orders")
    project.write("orders.js", code % "")
    assert len(alarms(project)) == count


@pytest.mark.parametrize(("new", "count"), [('"left-pad": ">=1.3.2 <3.0.0",', 0), ("", 1)])
def test_a_newer_version_does_not_undo_a_quoted_fix(project, new, count):
    pinned = '"left-pad": ">=1.3.2 <2.0.0",'
    project.write("package.json", f'{{\n"overrides": {{\n{pinned}\n"zod": "4"\n}}\n}}\n')
    project.commit("Start")
    body = f'\nWrong:\n\n```json\n"left-pad": ">=1.3.2"\n```\n\nRight:\n\n```json\n{pinned}\n```\n'
    project.lesson("bound", solution="Bound each range in `package.json`.", body=body)
    project.commit("Add a lesson")
    project.write("package.json", project.read("package.json").replace(pinned, new))
    assert len(alarms(project)) == count


@pytest.mark.parametrize(
    ("message", "count"), [("fix: add debug logging for double charges", 0), ("fix: add a check", 1)]
)
def test_a_commit_that_only_diagnoses_is_no_fix(project, message, count):
    fixed(project, lesson=False, message=message)
    project.write(PAY, BUGGY)
    assert len(alarms(project)) == count


def test_a_reversed_fix_is_shown_by_its_code_and_not_by_its_imports(project):
    imports = "from shop.money.rounding import (\n    to_cents,\n    from_cents,\n    HALF_EVEN,\n    HALF_UP,\n)\n"
    start = "import os\n{}" + "".join(f"LIMIT_{number} = {number}\n" for number in range(9))
    project.write(PAY, start.format("") + BUGGY)
    project.commit("Take payments")
    project.write(PAY, start.format(imports) + BUGGY.replace("order.total", "to_cents(order.total)"))
    project.commit("Fix amounts")
    project.write(PAY, start.format("") + BUGGY)
    (found,) = findings(project)
    assert (found.line, "to_cents(order.total)" in found.remedy) == (15, True)


@pytest.mark.parametrize(("name", "count"), [("purge_cache", 1), ("send_digest", 0)])
def test_a_new_block_is_not_the_one_that_a_fix_deleted_for_sharing_its_boilerplate(project, name, count):
    job = "scheduler.add(\n    {},\n    hours=1,\n    retries=3,\n    queue=LOW,\n    jitter=True,\n    log=quiet,\n)\n"
    for jobs, message in ((job.format("purge_cache"), "Start"), ("", "Fix lost carts"), (job.format(name), "")):
        project.write("jobs.py", f"scheduler = make()\n{jobs}scheduler.start()\n")
        if message:
            project.commit(message)
    assert len(alarms(project)) == count
