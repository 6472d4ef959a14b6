"""The report as its readers meet it."""

import json
import re

import pytest
from playwright.sync_api import expect

from hardwon.documents.proposal import propose
from hardwon.workspace.changes import change_to

expect.set_options(timeout=30_000)

GUARD = 'guards:\n  - regex: "sleep\\\\("\n    paths: ["src/**"]\n    message: Wait for the event instead.\n'
GLOSSARY = (
    "# Concepts\n\n## Orders\n\n### Hold\n\nStock **set aside**.\n\n*Avoid:* Reservation\n\n### Parcel\n\nA box.\n"
)
LOCKED, ROUNDING, FONTS = "Ledger flush locks the database", "Totals are a cent off", "Receipts print boxes"
VIEWS = ("overview", "lessons", "lessons/locked", "map", "glossary", "proposals")
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def file_proposal(project, path, text, rationale, title):
    workspace = project.workspace
    filed = propose(workspace, "skill", change_to(workspace, path, text), rationale, title=title)
    project.write(filed.path, filed.after)


@pytest.fixture
def shop(project):
    """Three lessons, of which one has drifted and one has a violated guard, and one fix that has none."""
    project.write("src/ledger/flush.py", "def flush_write_queue():\n    sleep(1)\n")
    project.write("src/money/old.py", "def total():\n    return 1\n")
    project.write("web/session.py", "def renew(token):\n    return token\n")
    project.lesson(
        "locked",
        LOCKED,
        solution=f"Mend `flush_write_queue` in `src/ledger/flush.py`. See [cents](rounding.md).\n\n    {'wide ' * 80}",
        front=f"tags: [sqlite]\n{GUARD}",
    )
    project.lesson("rounding", ROUNDING, solution="Use Decimal in `src/money/old.py`.", front="tags: [money]\n")
    fonts = project.lesson("fonts", FONTS, problem="La conexión falla. 数据库连接超时")
    project.write(fonts, project.read(fonts).replace("2025-03-14", "2025-06-02"))
    project.write("CONCEPTS.md", GLOSSARY)
    project.commit("Open the shop")
    project.git("mv", "src/money/old.py", "src/money/totals.py")
    project.commit("Name the totals")
    project.write("web/session.py", "def renew(token):\n    return token.copy()\n")
    project.commit("fix: race when two tabs renew a session\n\nThe root cause was a token shared between them.")
    audits = ({"ts": f"2025-0{month}-01T09:00:00Z", "health_score": score} for month, score in ((1, 58), (2, 81)))
    project.write(".hardwon/logs/audit-history.jsonl", "".join(f"{json.dumps(audit)}\n" for audit in audits))
    file_proposal(project, "AGENTS.md", "Run the linter.\n", "It was *forgotten* twice.", "Lint first")


def titles(page):
    return page.locator(".hit .title")


def test_the_overview_has_the_figures_the_trends_and_what_is_due(shop, visit):
    page = visit()
    expect(page.locator(".figure strong")).to_have_text(["3", "66%", "1", "1"])
    expect(page.locator(".card", has_text="Needs attention").locator(".title")).to_have_text(
        [LOCKED, ROUNDING, "1 proposal to review", re.compile("ace when two tabs")]
    )
    expect(page.get_by_role("img", name="Health scores, oldest first: 58, 81")).to_be_visible()
    expect(page.locator("a.column")).to_have_text(["2", "1"])
    page.locator("a.column").last.click()
    expect(titles(page)).to_have_text([FONTS])


def test_search_finds_words_in_any_spelling_and_no_query_is_an_error(shop, visit):
    page = visit()
    found = {"decimal": [ROUNDING], "flushWriteQueue": [LOCKED], "conexion": [FONTS], "连接": [FONTS]}
    found |= {"src/money/old.py": [ROUNDING], '"cent off"': [ROUNDING], "C++": [], "\\": [], "[*?": [], "%zz&#": []}
    for query, expected in found.items():
        page.fill("#search", query)
        expect(titles(page)).to_have_text(expected)


def test_filters_combine_with_search_and_outlast_a_reload(shop, visit):
    page = visit("/lessons")
    page.get_by_label("State").select_option("drift")
    expect(titles(page)).to_have_text([ROUNDING])
    page.get_by_role("link", name="Clear").click()
    page.get_by_label("Tag").select_option("sqlite")
    page.fill("#search", "cent")
    page.reload()
    expect(titles(page)).to_have_text([LOCKED])
    expect(page.locator("#search")).to_have_value("cent")


def test_a_lesson_shows_its_guards_its_drift_and_its_relatives(shop, visit):
    page = visit("/lessons/locked")
    expect(page.locator(".lesson > h1")).to_have_text(LOCKED)
    expect(page.locator(".guard")).to_contain_text(re.compile("Wait for the event.*Violated.*src/ledger/flush.py:2"))
    page.get_by_role("link", name="cents", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("src/money/old.py moved to src/money/totals.py")
    expect(page.locator(".lesson footer .row")).to_contain_text([f"{LOCKED}Links to this lesson"])
    page.go_back()
    expect(page).to_have_title(f"{LOCKED} · project")


def test_every_lesson_has_a_link_of_its_own_whatever_its_name(project, visit):
    names = ("🐘", "my file", "my-file", "50% a+b&c#d?", "a/twin", "b/twin")
    for name in names:
        project.lesson(name, f"About {name}")
    page = visit("/lessons")
    links = titles(page).evaluate_all("all => all.map(each => [each.textContent, each.parentNode.href])")
    assert {title for title, _ in links} == {f"About {name}" for name in names}
    for title, link in links:
        page.goto(link)
        expect(page.locator(".lesson > h1")).to_have_text(title)
    expect(visit("/lessons/gone%").locator(".pane")).to_contain_text("No such lesson")


def test_the_map_leads_from_a_folder_to_its_lessons_and_fixes(shop, visit):
    page = visit("/map")
    expect(page.get_by_label("src/ledger: 1 lesson, 0 undocumented fixes")).to_be_visible()
    expect(page.locator(".page")).to_contain_text("and 1 citing no file")
    page.get_by_label("web: 0 lessons, 1 undocumented fix").click()
    expect(page.locator(".row .title")).to_have_text([re.compile("ace when two tabs")])


def test_the_map_tells_one_packages_src_from_anothers(project, visit):
    for package in ("gateway", "runtime"):
        file = project.write(f"packages/{package}/src/main.py", "PORT = 1\n")
        project.lesson(f"{package}-hangs", solution=f"Mend `{file}`.")
    project.commit()
    expect(visit("/map").locator(".tile .name")).to_have_text(["gateway/src", "runtime/src"])


def test_the_glossary_and_the_proposals(shop, visit):
    page = visit("/glossary")
    expect(page.locator(".concept strong")).to_have_text("set aside")
    page.get_by_label("Find a concept").fill("reservation")
    expect(page.locator(".concept:visible h3")).to_have_text(["Hold"])
    page.get_by_role("link", name="Proposals").click()
    expect(page.locator(".proposal h2")).to_have_text("Lint first")
    expect(page.locator(".proposal .added")).to_have_text("+Run the linter.")


def test_the_keyboard_alone_will_do(shop, visit):
    page = visit()
    press, heading = page.keyboard.press, page.locator(".lesson > h1")
    press("Tab")
    expect(page.locator("#skip")).to_be_focused()
    press("Enter")
    press("Tab")
    press("Enter")
    expect(titles(page)).to_have_text([FONTS, LOCKED, ROUNDING])
    press("/")
    page.keyboard.type("cent")
    press("ArrowDown")
    expect(heading).to_have_text(ROUNDING)
    press("j")
    expect(heading).to_have_text(LOCKED)
    press("Enter")
    expect(heading).to_be_focused()
    press("Escape")
    expect(page.locator(".hit", has_text=LOCKED)).to_be_focused()


def test_light_and_dark_follow_the_system_until_the_reader_chooses(shop, visit):
    def is_dark(page):
        return int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 50

    assert not is_dark(visit(color_scheme="light"))
    page = visit(color_scheme="dark")
    assert is_dark(page)
    page.click("#theme")
    page.reload()
    assert not is_dark(page)


def test_on_a_phone_nothing_overflows_and_a_lesson_takes_the_lists_place(shop, visit):
    page = visit(**PHONE)
    for view in VIEWS:
        page.goto(f"{page.url.partition('#')[0]}#/{view}")
        expect(page.locator(".tabs [aria-current]")).to_have_attribute("data-view", view.partition("/")[0])
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    page.locator("[data-view=lessons]").tap()
    titles(page).first.tap()
    expect(page.locator(".list")).to_be_hidden()
    page.locator(".back").tap()
    expect(page.locator(".list")).to_be_visible()


def test_a_repository_with_nothing_has_a_page_for_every_view(project, visit):
    said = ("No lessons yet", "No lessons yet", "No such lesson", "Nothing to map", "No glossary", "No open proposals")
    page = visit()
    for view, words in zip(VIEWS, said, strict=True):
        page.goto(f"{page.url.partition('#')[0]}#/{view}")
        expect(page.locator("main")).to_contain_text(words)


def test_lessons_without_frontmatter_or_with_broken_yaml_are_shown(project, visit):
    project.write("docs/solutions/bare.md", "# Bare lesson\n\n## Problem\n\nIt broke.\n")
    project.write("docs/solutions/odd.md", "---\ntitle: TypeError: bad\ndate: 0001-01-01\ntags: [a\n---\nIt broke.\n")
    page = visit()
    expect(page.locator(".figure strong").first).to_have_text("2")
    page.fill("#search", "broke")
    expect(titles(page)).to_have_text(["Bare lesson", "TypeError: bad"])


def test_a_long_list_is_drawn_a_little_at_a_time_and_searched_whole(project, visit):
    for number in range(300):
        project.lesson(f"lesson-{number:03}", solution=f"Mend part{number}x.")
    page = visit("/lessons")
    expect(titles(page)).to_have_count(40)
    titles(page).last.scroll_into_view_if_needed()
    page.locator(".results").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(titles(page).nth(79)).to_be_attached()
    page.fill("#search", "part299x")
    expect(titles(page)).to_have_text(["Lesson 299"])


def test_text_stays_text_wherever_it_comes_from(project, visit):
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"
    links = (
        "[a](javascript:alert(3)) [b]( JaVa&#x53;cript:alert(4)) <javascript:alert(5)> [c](data:text/html,x)",
        '[d](//example.invalid/d) [e](https://example.invalid/"onmouseover="alert(6)) [f](file:///f)',
        "![chart](https://example.invalid/chart.png) ![inline](data:image/png;base64,AAAA)",
        '<iframe src="https://example.invalid"></iframe><style>*{display:none}</style> \x1b[2J',
        "See `src/app.py`.",
        f'```"><script>alert(7)</script>\n{markup}\n```',
    )
    quoted, file = json.dumps(markup), "src/<img src=x onerror=alert(8)>.py"
    front = f"tags: [{quoted}]\nguards:\n  - {{regex: sleep, paths: ['src/**'], message: {quoted}}}\n"
    project.lesson("locked", markup, problem=markup, solution="\n\n".join(links), front=front)
    project.write("src/app.py", "")
    project.write(file, "def wait():\n    pass\n")
    project.write("CONCEPTS.md", f"# Concepts\n\n## Orders\n\n### Hold <b>x\n\nStock {markup}\n")
    project.commit()
    project.write(file, "def wait():\n    sleep()\n")
    project.commit("fix: race in <b>two tabs</b>\n\nThe root cause was a shared token.")
    file_proposal(project, "AGENTS.md", markup, markup, markup)
    page = visit()
    for view in VIEWS:
        page.goto(f"{page.url.partition('#')[0]}#/{view}")
        expect(page.locator(".tabs [aria-current]")).to_have_attribute("data-view", view.partition("/")[0])
        expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("main :is(script, img, iframe, style, b, [onerror], [onmouseover])").count() == 0
        targets = page.locator("a").evaluate_all("all => all.map(each => each.getAttribute('href'))")
        assert all(target.startswith(("#", "https://example.invalid/")) for target in targets)
        assert "\x1b" not in page.content()
    expect(visit("/map").locator("main")).to_contain_text("<b>two tabs</b>")


TRACEBACK = """Traceback (most recent call last):
  File "/srv/app/manage.py", line 22, in <module>
    main()
  File "/srv/app/shop/export.py", line 81, in run_export
    cursor.execute(query, params)
sqlite3.OperationalError: database is locked"""


def test_search_takes_a_pasted_log_other_endings_and_curly_quotes(project, visit):
    project.lesson("locked", LOCKED, problem="`OperationalError: database is locked` during the export.")
    project.lesson("hang", "Workers hang on the carrier", problem="The call had no timeout, and was never retried.")
    project.lesson("rounding", ROUNDING, problem="How a change to the file of rates does it: in the last line.")
    page = visit()
    found = {TRACEBACK.replace("\n", " "): [LOCKED], "“cent off”": [ROUNDING], "“off cent”": []}
    found |= {word: ["Workers hang on the carrier"] for word in ("timeouts", "hangs", "hanging", "retries")}
    for query, expected in (found | {"how do I deploy to mars": []}).items():
        page.fill("#search", query)
        expect(titles(page)).to_have_text(expected)


def test_search_covers_the_glossary_and_marks_the_open_lesson(shop, visit):
    page = visit("/lessons/rounding?q=decimals")
    expect(page.locator(".pane mark")).to_have_text(["Decimal"])
    page.keyboard.press("/")
    page.keyboard.type("reservations")
    expect(page.locator("#search")).to_have_value("reservations")
    page.locator(".defined").get_by_role("link", name="Hold").click()
    expect(page.locator(".concept.target h3")).to_have_text("Hold")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_the_list_keeps_its_filter_and_its_place_while_related_lessons_are_read(project, visit, device):
    project.lesson("other", "Not in the list")
    for number in range(30):
        project.lesson(f"lesson-{number:02}", solution="See [the other](other.md).", front="tags: [db]\n")
    page = visit("/lessons?tag=db", **device)
    row = page.locator(".hit", has_text="Lesson 20")
    row.scroll_into_view_if_needed()
    place = row.bounding_box()["y"]
    row.click()
    page.get_by_role("link", name="the other").click()
    expect(page.locator(".lesson > h1")).to_have_text("Not in the list")
    page.locator(".back").click() if device else page.keyboard.press("Escape")
    expect(row).to_be_focused()
    expect(titles(page)).to_have_count(30)
    assert row.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_stepping_through_lessons_leaves_the_list_in_the_history(shop, visit):
    page = visit()
    page.locator("[data-view=lessons]").click()
    expect(titles(page)).to_have_count(3)
    page.keyboard.press("j")
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile("#/lessons/locked$"))
    page.go_back()
    expect(page).to_have_url(re.compile("#/lessons$"))


def test_a_reloaded_lesson_scrolls_by_keyboard(project, visit):
    project.lesson("long", solution="A paragraph.\n\n" * 200)
    page = visit("/lessons/long")
    page.reload()
    page.keyboard.press("PageDown")
    expect(page.locator(".lesson > h1")).not_to_be_in_viewport()


def test_drift_that_was_kept_is_current(shop, project, visit):
    project.commit()
    project.run("refresh", "rounding", "--outcome", "keep")
    expect(visit().locator(".figure strong").nth(1)).to_have_text("100%")


def test_a_shallow_clone_says_what_was_not_checked(shop, project, visit):
    project.write(".git/shallow", project.git("rev-parse", "HEAD") + "\n")
    page = visit()
    expect(page.locator(".notice")).to_contain_text("shallow clone")
    expect(page.locator(".figure", has_text="Undocumented fixes")).to_contain_text("Not checked")
    page.locator("[data-view=map]").click()
    expect(page.get_by_label("src/ledger/flush.py: 1 lesson", exact=True)).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("0 undocumented")


def test_the_overviews_counts_do_not_overlap_and_each_leads_to_its_list(shop, project, visit):
    project.lesson("stale", "An old rule", solution="Use `src/money/old.py`.", front="status: stale\n")
    page = visit()
    for count, expected in (("1 with drift", [ROUNDING]), ("1 stale or retired", ["An old rule"])):
        page.get_by_role("link", name=count, exact=True).click()
        expect(titles(page)).to_have_text(expected)
        page.go_back()
    page.locator(".figure", has_text="Current").click(position={"x": 150, "y": 60})
    expect(titles(page)).to_have_text([FONTS, LOCKED])


def test_on_a_phone_the_map_has_the_folder_with_most_fixes_and_links_the_rest(project, visit):
    project.write("web/session.py", "def renew(token):\n    return token\n")
    for number in range(24):
        project.lesson(
            f"lesson-{number}", solution=f"Mend `{project.write(f'area{number // 2}/main.py', 'PORT = 1')}`."
        )
    project.commit()
    project.write("web/session.py", "def renew(token):\n    return token.copy()\n")
    project.commit("fix: race when two tabs renew a session\n\nThe root cause was a token shared between them.")
    page = visit("/map", **PHONE)
    expect(page.get_by_label("web: 0 lessons, 1 undocumented fix")).to_be_visible()
    page.locator("summary").tap()
    assert page.locator(".tile").count() + page.locator("details a").count() == 13
    page.locator("details a").first.tap()
    expect(page.locator(".row .title")).to_have_count(2)


def test_the_map_gives_all_of_a_fixs_commits_and_searches_just_the_lessons_beside_it(project, visit):
    for name, file in (("own", "src/main.py"), ("below", "src/db/pool.py")):
        project.lesson(name, solution=f"Mend `{project.write(file, 'PORT = 1')}`.")
    project.write("web/session.py", "def renew(token):\n    return token\n")
    project.commit()
    commits = []
    for value in ("token.copy()", "copy(token)", "deepcopy(token)"):
        project.write("web/session.py", f"def renew(token):\n    return {value}\n")
        commits.append(project.commit("fix: race when two tabs renew a session (#12)\n\nThe token was shared.")[:7])
    expect(visit("/map/web").locator(".row .detail code")).to_have_text(commits)
    page = visit("/map/src?own=1")
    page.get_by_role("link", name="Search these").click()
    expect(titles(page)).to_have_text(["Own"])


def test_a_proposals_long_line_wraps(project, visit):
    file_proposal(project, "AGENTS.md", f"{'Run the linter. ' * 40}\n", "It was forgotten.", "Lint first")
    assert visit("/proposals").locator("pre").evaluate("block => block.scrollWidth <= block.clientWidth")


def test_every_tag_is_offered(project, visit):
    for number in range(20):
        project.lesson(f"lesson-{number}", front=f"tags: [{', '.join(f't{number}-{each}' for each in range(8))}]\n")
    expect(visit("/lessons").get_by_label("Tag").locator("option")).to_have_count(161)


def test_an_unknown_address_says_so_and_leads_on(shop, visit):
    page = visit("/map/src%2Fgone")
    expect(page.locator("main")).to_contain_text("src/gone is not on the map")
    page.get_by_role("link", name="See src.").click()
    expect(page.locator(".trail [aria-current]")).to_have_text("src")
    expect(visit("/glossary/Docket").locator(".notice")).to_contain_text("The glossary has no “Docket”")
    expect(visit("/glossary/reservation").locator(".concept.target h3")).to_have_text("Hold")


def test_each_entry_of_a_file_is_a_lesson_of_its_own(project, visit):
    project.write(
        "TROUBLESHOOTING.md",
        "# Troubleshooting\n\n## The build hangs on Linux\n\nThe cache is stale after an upgrade.\n\n"
        "**Fix:** delete the cache folder and build again.\n\n## Fonts are missing\n\nReceipts print boxes.\n\n"
        "**Fix:** install the font package on the host.\n",
    )
    page = visit("/lessons?q=font")
    titles(page).first.click()
    expect(page.locator(".lesson > h1")).to_have_text("Fonts are missing")
    expect(page.locator(".lesson footer")).to_contain_text("TROUBLESHOOTING.md:9")
    expect(page.locator(".lesson")).not_to_contain_text("cache")


def test_the_overview_counts_what_came_of_the_lessons(shop, project, visit):
    project.run("feedback", "locked", "useful")
    expect(visit().locator(".card", has_text="What came of them")).to_contain_text("1 useful")
