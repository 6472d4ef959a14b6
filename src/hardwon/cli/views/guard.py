"""Guards' violations, proofs and suggestions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.cli import output
from hardwon.cli.views import findings
from hardwon.workspace import one_line, plural, to_json

if TYPE_CHECKING:
    from hardwon.guards import Guard, GuardRun, Proof, Suggestion
    from hardwon.workspace import Change


def show_run(done: "GuardRun", form: str) -> None:
    findings.show(done.findings, form, guards=done.guards, files=done.files)
    if form != "text":
        return
    if not done.guards and not done.findings:
        output.say("No lesson has a guard yet. `hardwon guard --suggest LESSON` draws one from a lesson's fix.")
        return
    invalid = sum(finding.code == "guard-invalid" for finding in done.findings)
    broken = len(done.findings) - invalid
    summary = f"{plural(done.guards, 'guard')} over {plural(done.files, 'file')}: "
    summary += plural(broken, "violation") if broken else "no violations"
    output.say(summary, f", and {plural(invalid, 'guard')} that cannot run." if invalid else ".")
    if any(finding.code in ("guard-pattern", "guard-regex") for finding in done.findings):
        output.note("where one is meant, put the comment `hardwon: ignore` on its line")


def show_proofs(proofs: Sequence["Proof"], form: str) -> None:
    if form != "text":
        failed = [proof.finding() for proof in proofs if proof.verdict != "proved"]
        findings.show(failed, form, proofs=to_json(proofs))
        return
    for proof in proofs:
        colour = "green" if proof.verdict == "proved" else "red"
        output.say(output.styled(proof.verdict.replace("-", " "), fg=colour, bold=True), ": ", *_named(proof.guard))
        output.say(f"  I{proof.reason[1:]}." if proof.reason.startswith("it ") else f"  T{proof.reason[1:]}.")
        if proof.verdict != "proved":
            output.say(output.dim(f"  fix: {proof.finding().fix} It is at {proof.guard.lesson}:{proof.guard.line}."))


def show_suggestions(found: Sequence["Suggestion"], change: "Change | None", form: str, dry_run: bool) -> None:
    from hardwon.documents import id_of

    if form == "json":
        listed = [{"guard": to_json(each.guard), "reason": each.reason, "proof": each.proof.reason} for each in found]
        diff = {"diff": change.diff() if change else ""} if dry_run else {}
        output.say_json({"suggestions": listed, "proposal": change.path if change else None, **diff})
    elif change is None:
        output.say("The fix suggests no new guard. That takes a call replaced or given an argument, or a test added.")
    elif dry_run:
        output.say_diff(change.diff())
    else:
        for each in found:
            output.say(*_named(each.guard))
            output.say(f"  T{each.reason[1:]}. Proved: {each.proof.reason}.")
        output.say("Proposed in ", output.path(change.path))
        output.say(output.dim(f"$ hardwon proposals show {id_of(change.path)}"))


def _named(guard: "Guard") -> tuple[str, ...]:
    where = "" if guard.test_file else f" in {', '.join(guard.paths)}"
    return f"{guard.kind} ", output.bold(one_line(guard.rule)), output.dim(where)
