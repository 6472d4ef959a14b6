"""The code moves on, and the lessons follow."""

from stage import Stage

SUCCESSOR = """
    title: Let the gateway's SDK verify webhooks
    problem_type: integration_issue
    module: webhooks
    severity: high
    root_cause: wrong_api
    resolution_type: code_fix
    symptoms: ["`SignatureError: webhook signature does not match` for genuine events"]
    problem: Genuine events were rejected once their JSON had been parsed and written out again.
    solution: Hand the raw body to `read_event` in `shop/webhooks.py`, which leaves the check to the SDK.
"""


def play(stage: Stage) -> None:
    stage.heading("The code moves on, and the lessons are found out")
    stage.git("mv", "shop/catalog_import.py", "shop/suppliers.py")
    stage.commit("Name the import after the suppliers")
    stage.write(
        "shop/webhooks.py",
        '''
        """What the payment gateway tells us."""


        def read_event(gateway, raw_body, headers):
            return gateway.webhooks.verified(raw_body, headers)
        ''',
    )
    stage.commit("Leave webhook signatures to the gateway's SDK")
    stage.run('hardwon recall "webhook signature does not match" --limit 1')
    stage.run("hardwon refresh")

    stage.heading("What is safe is done, and the rest waits for a decision")
    stage.run("hardwon refresh --apply --headless --commit")
    stage.write("../successor.yaml", SUCCESSOR)
    lesson = "webhook-signatures-fail-after-the-body-is-parsed"
    stage.run(f"hardwon refresh {lesson} --outcome replace --successor ../successor.yaml --commit")
    stage.run("hardwon refresh")
