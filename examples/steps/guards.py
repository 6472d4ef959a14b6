"""A fix becomes a guard, which then stops the same mistake elsewhere."""

from stage import Stage

BACKUP = '''
    """The nightly backup."""

    import subprocess


    def back_up(path):
        subprocess.run(["sqlite3", path, ".backup nightly.db"])
'''
DRAFT = """
    title: A failed backup is reported as done
    route: guard
    problem_type: logic_error
    module: backup
    severity: high
    root_cause: wrong_api
    resolution_type: code_fix
    symptoms: [The backup job is green but its file is weeks old]
    solution: Pass `check=True`, since `subprocess.run` ignores the exit status.
    commits: ["{fix}"]
"""


def play(stage: Stage) -> None:
    stage.heading("A fix becomes a guard")
    stage.write("shop/backup.py", BACKUP)
    stage.commit("Back up every night")
    stage.replace("shop/backup.py", '"])', '"], check=True)')
    stage.write("../guard.yaml", DRAFT.format(fix=stage.commit("Fail when the backup fails")))
    stage.run("hardwon capture ../guard.yaml")
    [proposal] = (stage.root / ".hardwon/proposals").glob("guard-a-failed-backup-*.md")
    stage.run(f"hardwon proposals approve {proposal.stem} --yes")
    stage.commit("Guard the backup")

    stage.say("Later, the same mistake is made in another file, and the build fails with the reason.")
    stage.write("shop/labels.py", 'import subprocess\n\n\ndef print_label(file):\n    subprocess.run(["lp", file])\n')
    stage.run("hardwon guard --diff", exits=1)
    stage.replace("shop/labels.py", "file])", "file], check=True)")
    stage.run("hardwon guard")
