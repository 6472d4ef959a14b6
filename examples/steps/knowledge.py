"""Beyond lessons: the glossary, the catalog and its audit, and a change that waits for a person."""

from stage import Stage

REFUNDS = """
    # Refunds

    Money goes back to the card that paid, through `shop/payments.py`, and never as store credit.
"""
SKILL = """
    ---
    name: deploy
    description: Release the shop.
    ---

    Tag the release, then restart the workers.
"""
DRAFT = """
    route: skill
    target: deploy
    title: Migrate before the workers restart
    problem: New workers crashed on a column that did not exist yet.
    solution: Apply the migrations and wait for them to finish.
    related: [docs/solutions/conventions/add-a-column-in-three-releases.md]
"""


def play(stage: Stage) -> None:
    stage.heading("One definition for each of the project's words")
    stage.run('hardwon concept add Waybill "The paper that travels with a parcel." --avoid Docket --cluster Shipping')
    stage.run('hardwon concept add dockets "The carrier\'s label."', exits=1)
    stage.run('hardwon concept add Cache "Where shop/pricing.py keeps totals for 5 minutes."', exits=1)

    stage.heading("Other docs are recalled through a catalog, which an audit keeps honest")
    stage.write("docs/refunds.md", REFUNDS)
    stage.write(".claude/skills/deploy/SKILL.md", SKILL)
    stage.run("hardwon catalog init docs")
    stage.run('hardwon recall "refund as store credit"')
    stage.commit("Add a glossary, a catalog and a deploy skill")
    stage.run("git mv docs/refunds.md docs/returns.md && hardwon audit")
    stage.run("hardwon catalog init")

    stage.heading("A skill changes only with a person's approval")
    stage.write("../skill-edit.yaml", DRAFT)
    stage.run("hardwon capture ../skill-edit.yaml")
    stage.say("At a terminal, approve asks. Here --yes stands for the answer.")
    stage.run("hardwon proposals approve migrate-before --yes")
    stage.commit("Migrate before the workers restart")
