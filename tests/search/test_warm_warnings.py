from hardwon import Repo


def test_a_long_lived_repo_sees_files_go_and_return_without_a_commit(project):
    for name in ("apples", "pears", "plums"):
        project.write(f"src/{name}.py", f"print({name!r})\n")
        project.lesson(name, problem=f"The {name} rot.", solution=f"Chill them in `src/{name}.py`.")
    project.commit()
    repo = Repo(project.root)
    for name in ("apples", "plums"):
        (project.root / f"src/{name}.py").unlink()
    assert "src/apples.py" in repo.recall("apples", 1)[0].warnings[0]

    (project.root / "src/pears.py").unlink()
    assert "src/pears.py" in repo.recall("pears", 1)[0].warnings[0]

    project.git("checkout", "--", "src")
    assert [repo.recall(name, 1)[0].warnings for name in ("apples", "plums")] == [(), ()]
