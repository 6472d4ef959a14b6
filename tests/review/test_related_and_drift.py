import pytest

from hardwon import Repo
from tests.guards.guarded import TIMEOUT, guarded
from tests.review.shop import FIXED, PAY, WRONG, findings, places, shows

EDITED = FIXED.replace("order.total", "order.total + order.tip")


@pytest.fixture
def shop(project):
    project.write(PAY, FIXED)
    project.lesson("twice", "A retry charges twice", solution=f"`charge_customer` in `{PAY}` must return early.")
    project.commit("Start")
    return project


def test_a_change_inside_what_a_lesson_is_about_brings_it(shop):
    shop.write(PAY, EDITED)
    assert places(shop) == [f"related {PAY}:7"]


def test_the_lesson_need_not_cite_the_file(project):
    project.write(PAY, FIXED)
    project.lesson("twice", "`charge_customer` must be idempotent", solution="Return early.")
    project.commit("Start")
    project.write(PAY, EDITED)
    assert places(project) == [f"related {PAY}:7"]


@pytest.mark.parametrize(
    "text",
    [
        FIXED.replace("    amount =", "    # charge_customer: a retry charges twice\n    amount ="),
        FIXED.replace("order.receipt)", "order.receipt, notify=True)"),
        FIXED.replace("= order.total", "= (\n        order.total\n    )"),
    ],
    ids=["comment", "another function", "formatting"],
)
def test_citing_the_file_is_not_enough(shop, text):
    shop.write(PAY, text)
    assert places(shop) == []


def test_at_most_three_lessons_are_related(project):
    code = "".join(f"def step_{name}():\n    return 1\n\n\n" + "#\n" * 9 for name in "abcde")
    project.write("jobs.py", code)
    for name in "abcde":
        project.lesson(name, f"`step_{name}` is slow", solution="See `jobs.py`.")
    project.commit("Start")
    project.write("jobs.py", code.replace("1", "2"))
    assert [each.kind for each in findings(project)] == ["related"] * 3


@pytest.mark.parametrize("staged", [False, True])
def test_moving_a_cited_file_is_drift_in_that_change_only(shop, staged):
    shop.write("billing/pay.py", FIXED)
    (shop.root / PAY).unlink()
    if staged:
        shop.git("add", "--all")
    (found,) = [each for each in findings(shop) if each.kind == "drift"]
    assert found.path == "billing/pay.py"
    assert f"moves {PAY} to billing/pay.py" in found.message
    shop.commit("Move")
    shop.write("billing/other.py", "x = 1\n")
    assert places(shop) == []


def test_renaming_a_cited_symbol_is_drift_and_moving_it_is_not(shop):
    shop.write(PAY, FIXED.replace("charge_customer", "collect"))
    assert places(shop) == [f"drift {PAY}:4"]
    shop.write("shop/old.py", "def charge_customer():\n    pass\n")
    assert "drift" not in [each.kind for each in findings(shop)]


@pytest.mark.parametrize(
    "mention", [f"```text\n$ git status\n  modified: {PAY}\n```", "It is all in `shop/`.", f"`{PAY}` was removed."]
)
def test_a_passing_mention_is_no_citation(project, mention):
    project.write(PAY, FIXED)
    project.lesson("other", solution=mention)
    project.commit("Start")
    (project.root / PAY).unlink()
    assert places(project) == []


def test_recall_for_a_diff_ranks_by_the_same_evidence(shop):
    lesson = shows(shop)
    shop.write(PAY, f"{FIXED}\n\n{WRONG}")
    first, second = Repo(shop.root).recall_diff()
    assert (first.path, first.confident, first.why) == (lesson, True, f"repeated at {PAY}:17")
    assert (second.title, second.confident) == ("A retry charges twice", False)


def test_a_brief_gives_the_gravest_rules_first_and_counts_the_rest(shop):
    for slug, severity in (("install", "low"), ("leak", "critical")):
        body = f"\n## Prevention\n\n- Mind the {slug} before every release. Really.\n"
        path = shop.lesson(slug, solution=f"See `{PAY}`.", body=body)
        shop.write(path, shop.read(path).replace("medium", severity))
    shop.lesson("elsewhere", solution="See `web/app.js`, and all of `shop/`.")
    first, second, more = shop.run("brief", "shop", "--limit", 2).stdout.splitlines()
    assert first == "critical  Mind the leak before every release.  docs/solutions/runtime-errors/leak.md"
    assert second.endswith("twice.md")
    assert more == "… and 1 more lesson: --limit 3 lists them all."
    assert Repo(shop.root).brief(["web/other.js"]) == ([], 0)


def test_emptying_a_cited_folder_is_drift(project):
    project.write("shop/tax/rates.py", "RATE = 2\n")
    project.write("shop/tax/zones.py", "ZONES = []\n")
    project.lesson("tax", solution="Round in `shop/tax/` and nowhere else.")
    project.commit("Start")
    (project.root / "shop/tax/rates.py").unlink()
    assert places(project) == []
    (project.root / "shop/tax/zones.py").unlink()
    assert findings(project)[0].why.startswith("This removes the folder shop/tax/, which")


def test_a_name_that_a_new_file_imports_is_related_where_it_is_used(project):
    project.lesson("twice", "`charge_customer` takes cents", solution="Pass cents to `charge_customer`.")
    project.commit("Start")
    project.write("tips.py", "from pay import (\n    charge_customer,\n)\n\ncharge_customer(order, cents)\n")
    assert places(project) == ["related tips.py:5"]


def test_removing_a_long_comment_is_no_change_to_the_code_in_it(project):
    body = "".join(f"  chargeCustomer(order{number});\n" for number in range(120))
    project.write("pay.js", f"/*\n{body}*/\nstart();\n")
    project.lesson("twice", "`chargeCustomer` takes cents", solution="See `pay.js`.")
    project.commit("Start")
    project.write("pay.js", project.read("pay.js").replace("  chargeCustomer(order60);\n", ""))
    assert places(project) == []


def test_adding_an_entry_silences_it_and_not_its_neighbours(project):
    entry = "\n## `{0}` must be idempotent\n\nA retry ran `{0}` twice. Return early.\n"
    project.write(PAY, FIXED)
    project.write("LESSONS.md", "# Lessons\n" + entry.format("charge_customer") + entry.format("send_invoice"))
    project.commit("Start")
    project.write(PAY, f"{EDITED}\n\ndef void_order(order):\n    pass\n")
    project.write("LESSONS.md", project.read("LESSONS.md") + entry.format("void_order"))
    assert [(each.kind, each.source) for each in findings(project)] == [("related", "LESSONS.md:3")]


def test_a_guards_message_is_its_lessons_rule_and_severity_still_leads(project):
    project.write("src/a.py", "x = 1\n")
    guarded(project, TIMEOUT)
    path = project.lesson("leak", solution="Close every handle in `src/a.py`.")
    project.write(path, project.read(path).replace("medium", "high"))
    rules = [each.rule for each in Repo(project.root).brief(["src"]).rules]
    assert rules == ["Close every handle in `src/a.py`.", TIMEOUT["message"]]


@pytest.mark.parametrize(("addition", "count"), [(" + order.tip", 0), (" * retry_count", 1)])
def test_a_long_lesson_needs_an_edit_that_is_to_its_point(project, addition, count):
    project.write(PAY, FIXED)
    code = "".join(f"step_{number}()\n" for number in range(50))
    solution = f"`charge_customer` in `{PAY}` must return early.\n\n```python\n{code}```"
    project.lesson("twice", "A retry charges twice", solution=solution)
    project.commit("Start")
    project.write(PAY, FIXED.replace("order.total", f"order.total{addition}"))
    assert len(places(project)) == count


def test_deleting_a_block_brings_no_lesson_on_how_to_write_it(project):
    block = '[themes]\ntype = "archive"\nurl = "https://example.com/themes/main.tar.gz"\nstripComponents = 1\n'
    project.write("externals.toml", f"[fonts]\ntype = 'file'\n\n{block}")
    project.lesson("strip", "An archive needs `stripComponents`", solution="Set `stripComponents` in `externals.toml`.")
    project.commit("Start")
    project.write("externals.toml", project.read("externals.toml").replace("stripComponents = 1\n", ""))
    assert places(project) == ["related externals.toml:7"]
    project.write("externals.toml", "[fonts]\ntype = 'file'\n")
    assert places(project) == []


@pytest.mark.parametrize("comment", ["{{/* %s */}}", "{{- /* %s */ -}}", "{# %s #}", "<%%# %s %%>", "{{!-- %s --}}"])
def test_a_templates_comment_is_no_code(project, comment):
    text = "retries: 3\n" + comment % ("Notes\n" + "more\n" * 8 + "on maxRetries\n" + "more\n" * 8) + "\n"
    project.write("jobs.yml.tmpl", text)
    project.lesson("retries", "`maxRetries` counts the first try", solution="Set `maxRetries` in `jobs.yml.tmpl`.")
    project.commit("Start")
    project.write("jobs.yml.tmpl", text.replace("on maxRetries", "maxRetries counts the first try"))
    assert places(project) == []
    project.write("jobs.yml.tmpl", text + "maxRetries: 2\n")
    assert [each.kind for each in findings(project)] == ["related"]


def test_a_list_of_tests_is_no_rule(project):
    project.write(PAY, FIXED)
    body = "\n## Prevention\n\nTests added:\n\n- `test_charges_only_once` in `tests/test_pay.py`\n"
    project.lesson("twice", "A retry charges twice", solution=f"See `{PAY}`.", body=body)
    assert [each.rule for each in Repo(project.root).brief([PAY]).rules] == ["A retry charges twice"]


@pytest.mark.parametrize(("padding", "count"), [("", 1), ("start();\\n" * 30, 0)])
def test_a_file_that_is_embedded_in_json_is_not_read(project, padding, count):
    project.lesson("twice", "`chargeCustomer` takes cents", solution="Run `chargeCustomer` from `registry.json`.")
    project.commit("Start")
    project.write("registry.json", f'{{\n"content": "{padding} chargeCustomer(cents)"\n}}\n')
    assert len(places(project)) == count


@pytest.mark.parametrize(("cited", "count"), [("web/package.json", 1), ("package.json", 0)])
def test_a_manifest_is_cited_only_by_its_whole_path(project, cited, count):
    project.write("web/package.json", '{\n"name": "web"\n}\n')
    title = "Postinstall script rebuilds native bindings twice"
    project.lesson("rebuild", title, solution=f"Drop the script from `{cited}`.")
    project.commit("Start")
    project.write("web/package.json", '{\n"postinstall": "script rebuilds native bindings twice",\n"name": "web"\n}\n')
    assert len(places(project)) == count


@pytest.mark.parametrize(("value", "count"), [("run --maxRetries 2", 1), ("We now raise maxRetries for the jobs", 0)])
def test_a_sentence_in_json_is_prose(project, value, count):
    project.lesson("retries", "`maxRetries` counts attempts", solution="Add one to `maxRetries`.")
    project.commit("Start")
    project.write("notes.json", f'{{\n"attempts": "{value}"\n}}\n')
    assert len(places(project)) == count
