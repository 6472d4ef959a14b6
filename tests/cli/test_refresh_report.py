"""How `hardwon refresh` prints a long report."""

from tests.upkeep.aging import prose


def test_a_heading_says_when_only_some_of_its_lessons_are_listed(project):
    names = ["cart", "ledger", "mail", "stock", "rates", "coupons", "labels", "menu", "search", "tax"]
    for name in names:
        project.write(f"app/{name}.py", f"{name.upper()} = '{name} settings'\n")
        project.lesson(name, problem=prose(name, 30), solution=f"Mend `app/{name}.py`.")
    project.commit()
    project.git("mv", "app", "shop")
    project.commit()
    assert "Update (8 of 10)" in project.run("refresh").stdout
    assert "Update (10)" in project.run("refresh", "--all").stdout
