"""What a learning can be relevant to: three built-in types, and the repository's own skills."""

from typing import NamedTuple

from hardwon.documents import instructions
from hardwon.documents.document import Document
from hardwon.documents.summary import opening_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

GENERAL = "general"
BUILT_IN = {
    "test-audit": "Whether tests prove anything: mocks, assertions, fixtures, coverage, test classification.",
    "code-review": "What a review of code should catch and how it is staged: security, standards, type safety.",
    GENERAL: "Skill authoring, prompts, subagents, hooks, workflow, configuration; and whatever fits nothing else.",
}

# Example sentences for each built-in type. The classifier learns from their embeddings what sets the types apart.
EXEMPLARS = {
    "test-audit": (
        "The test mocks the very function that it is supposed to exercise, so it can never fail.",
        "Tests passed against a fake, and the real service behaved differently in production.",
        "Asserting that a spy was called says nothing about the result; assert on observable output.",
        "A test without any real assertion stays green whatever the code does.",
        "The suite was still green after we deleted the implementation.",
        "The expected value was computed by the same code as the actual value, which is a tautology.",
        "Stubbed responses and canned data hide broken integration between components.",
        "This so-called integration test replaces the database and the network, so it is really a unit test.",
        "Classify test files as unit, integration or end-to-end before auditing them for mock violations.",
        "Test fixtures must be realistic, and must not give away the expected answer.",
        "Keep fixtures isolated, and restore them so that one test cannot affect the next.",
        "A flaky test depends on timing, sleeps or the order in which tests run.",
        "Skipped and disabled tests quietly reduce what is verified.",
        "No test covers this error path or its edge cases: a gap in coverage.",
        "Snapshots were regenerated blindly, so the regression became the expected output.",
        "See the regression test fail before the fix, to prove that it detects the bug.",
        "Tests should run the real code through the test runner, with real files and processes.",
        "The test audit reported false positives and missed mocks in some test files.",
        "Add a regression test for the case that broke, covering both the positive and the negative side.",
        "Assert the exact value and the order of events; a loose assertion passes by accident.",
        "Exercise every branch: success, failure, empty input and the boundary.",
        "Pin the contract with a table-driven unit test.",
        "A check that cannot go red verifies nothing, however often it passes.",
        "The double always answers what we expect, so nobody noticed that the real thing had changed.",
        "We only confirmed that the call was made, never that it had any effect.",
        "Prove the behaviour in a real browser or against a real database, not with simulated events.",
        "The specs pass alone and fail together, because they share state.",
        "Full line coverage gave false confidence: the mutants survived.",
    ),
    "code-review": (
        "User input reaches a query or a shell command unescaped, which allows injection.",
        "The endpoint has no authentication or authorization check, so anyone can call it.",
        "A secret, API key or token is hard-coded, logged or stored insecurely.",
        "Never trust data from the client: validate its type and size on the server.",
        "A security vulnerability: cross-site scripting, request forgery, path traversal or denial of service.",
        "A cast to any hides a type error from the compiler; keep types strict.",
        "A value that may be null or undefined is used without a check.",
        "The exception is caught and silently swallowed, so failures go unnoticed.",
        "A connection or handle is never closed, and a cache grows without bound, leaking memory.",
        "A race condition: shared state is changed concurrently without a lock.",
        "Dead code, unused exports and copy-pasted logic should be removed.",
        "The function is too long, badly named, and violates the coding standards and lint rules.",
        "Code review runs in stages: security, type safety, linting, then coding standards.",
        "The reviewer missed the defect in the pull request, because the diff was too large to read.",
        "Review findings are rated by severity and confidence, and critical ones block the merge.",
        "How deeply a change is reviewed should depend on its size and risk.",
        "Check who is permitted to access a record, and that uploads and paths stay within bounds.",
        "An in-memory map, queue or list is unbounded, with no eviction or size limit.",
        "A stream, timer or listener is not cancelled or cleaned up on error.",
        "Each reviewer agent takes one section of the code review, after the type check and the linter have run.",
        "An off-by-one error or a wrong condition, which a careful reading of the change would have found.",
        "A second reviewer of the code catches real issues that the author overlooked.",
        "Catch specific errors, and report them to the caller; never hide a failure behind a default value.",
        "Release resources in a finally block, so that cleanup runs on every path.",
        "Reject unknown or invalid arguments with an explicit error.",
        "Reuse the existing helper, and keep one implementation, instead of duplicating the logic.",
        "Replace magic numbers and hard-coded values with named constants.",
        "Never log credentials or personal data, or leak internal details in an error response.",
        "Treat paths, URLs and content that others control as untrusted, and sanitize them.",
        "Do not suppress the type checker; parse external data into a proper type.",
        "Do not block or hold a lock in asynchronous code, and await every promise.",
        "A query or a request inside a loop is slow; batch the calls.",
        "Handle every variant explicitly, with no catch-all default.",
        "Keep layers apart: core logic must not import from adapters or the user interface.",
        "Explain surprising code in a comment, and name functions for what they do.",
        "Anyone could read another customer's data by changing the id in the address.",
        "Passwords were kept in plain text, and the session cookie could be stolen.",
        "The return value was ignored, so a failed write looked like a success.",
        "Text that a user enters is concatenated into a database statement, a command line or a template, and is run.",
        "What one user posts is shown to others unescaped, and executes as markup in their browsers.",
        "One account can see or edit the records of another, because ownership is never checked.",
        "A logged-out or ordinary user can reach the admin pages and actions.",
        "A session, link or one-time code never expires, and can be replayed after logout.",
        "A crafted file name or archive escapes its folder, and reads or overwrites other files on the server.",
        "Payment details, passwords or private keys ended up in logs, URLs or the repository.",
        "The server fetches any address that it is given, including internal ones.",
        "Nothing limits login attempts or request size, so an attacker can guess passwords or exhaust the server.",
        "Signatures and certificates are not verified, so a forged message is accepted.",
        "Tokens are predictable, or passwords are hashed weakly.",
        "The price or the role comes from the browser, where anyone can tamper with it.",
        "Untrusted bytes are deserialized or evaluated, which lets an outsider run code.",
        "The error page shows stack traces and internals to strangers.",
    ),
    GENERAL: (
        "A skill's description and frontmatter decide when it is loaded and invoked.",
        "Keep a skill's instructions short, with templates and references in separate files.",
        "The model skips steps unless the prompt states them as a mandatory checklist.",
        "Sub-agents start with an empty context, so the orchestrator must pass them what they need.",
        "Run agents in parallel, and have each write its findings to a log.",
        "The pipeline has several stages, and each hands its output to the next.",
        "Hooks fire on tool events, and are configured in the settings file.",
        "Long sessions use up the token budget, so hand off before the context is compacted.",
        "Brainstorm, research and plan with the user before implementing the task.",
        "A critic agent challenges the proposal and its assumptions in a debate of ideas.",
        "The validator checked the skill and the agent against the official documentation.",
        "The user tries the skill by hand in a separate project, in the next session.",
        "Quality gates run the type check, the linter and the tests after each edit to a file.",
        "Manual testing of the feature is pending, blocked or done, and its results are logged.",
        "The validator's run reported a few findings, and some were false alarms.",
        "Which pipeline is suggested depends on the type of file and the size of the edit.",
        "We traced the bug to its root cause, and wrote a debug report on the fix.",
        "An agent stopped early, because it could not see what its teammates were doing.",
        "The task was deferred to a later phase, and the estimate was revised.",
        "An environment variable or a configuration flag changes how the tool behaves.",
        "A shell script broke on another platform because of line endings or paths.",
        "The package is published from its repository, with a manifest and a README.",
        "Commit, sync and push the branch with git.",
        "Project rules and conventions for the agent live in one instruction file.",
        "Files of this kind go in that directory, and were renamed to match.",
        "The component lives in this source file, and is used by these pages.",
        "The layout uses these colours, sizes, fonts and CSS classes.",
        "The panel can be dragged, resized and scrolled, and shows an icon and a message.",
        "Data is fetched with the library's query functions, and kept in these tables.",
        "State is kept in a store, and persisted in the browser or the database.",
        "The API route streams its response, and falls back to another provider.",
        "We chose this architecture over the alternative because it is simpler.",
        "The build and deployment need this dependency at that version.",
        "The CI workflow needs this permission, token and action version.",
        "The sandbox must allow the tool to write to that folder.",
        "Update the documentation and the changelog with each release.",
        "When debugging, read the log first, and add logging to see what happens.",
        "Monitor metrics and health checks in production.",
        "Ask the language model for structured output, and pick the cheapest model that works.",
        "Split long documents into chunks that fit the model's context window.",
        "Run this command after installing or upgrading, to check the setup.",
        "Pass this option to the command-line tool, or it uses the wrong default.",
        "The assistant ignored its instructions until they were reworded and moved to the top.",
        "Delegating the search to a helper keeps the main conversation small.",
    ),
}


class Skill(NamedTuple):
    """A built-in type has a `path` only where the repository has a skill of that name."""

    name: str
    description: str
    path: str = ""


def find_skills(workspace: Workspace) -> dict[str, Skill]:
    """The built-in types and the repository's skills by name, without the skills that hardwon installs."""
    found = {name: Skill(name, description) for name, description in BUILT_IN.items()}
    for name, path in sorted(instructions.skills(workspace).items()):
        if not name or name.startswith("hardwon-"):
            continue
        try:
            document = Document(path, workspace.read(path))
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")
            continue
        description = shorten(one_line(document.front.text("description") or opening_of(document.front.body)), 1024)
        found[name] = Skill(name, f"{BUILT_IN.get(name, '')} {description}".strip(), path)
    return found
