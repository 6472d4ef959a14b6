"""A fix becomes a guard, which then stops the same mistake elsewhere."""

from stage import Stage

PRINTING = '''
    """Address labels."""

    import subprocess


    def print_label(file):
        subprocess.run(["lp", file])
'''
DRAFT = """
    title: A jammed label printer goes unnoticed
    route: guard
    problem_type: logic_error
    module: labels
    severity: high
    root_cause: wrong_api
    resolution_type: code_fix
    symptoms: [Parcels are marked as labelled though nothing was printed]
    solution: Pass `check=True`, since `subprocess.run` ignores the exit status.
    commits: ["{fix}"]
"""


def play(stage: Stage) -> None:
    stage.heading("A fix becomes a guard")
    stage.write("shop/labels.py", PRINTING)
    stage.commit("Print labels")
    stage.replace("shop/labels.py", "file])", "file], check=True)")
    stage.write("../guard.yaml", DRAFT.format(fix=stage.commit("Fail when lp fails")))
    stage.run("hardwon capture ../guard.yaml")
    [proposal] = (stage.root / ".hardwon/proposals").glob("guard-a-jammed-*.md")
    stage.run(f"hardwon proposals approve {proposal.stem} --yes")
    stage.commit("Guard the printing")

    stage.say("Later, the same mistake is made in another file, and the build fails with the reason.")
    stage.write("shop/photos.py", 'import subprocess\n\n\ndef shrink(file):\n    subprocess.run(["optipng", file])\n')
    stage.run("hardwon guard --diff", exits=1)
    stage.replace("shop/photos.py", "file])", "file], check=True)")
    stage.run("hardwon guard")
