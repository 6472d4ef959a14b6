// The page's data, and what follows from it.

const FACTS = JSON.parse(document.getElementById("facts").textContent);
const LESSONS = FACTS.lessons;

let parsedHtml;
/** Most of the file's weight, so it is not parsed before the first paint. */
const html = () => (parsedHtml ??= JSON.parse(document.getElementById("html").textContent));

const isKnown = (part) => !FACTS.unknown.includes(part);
const violationsOf = (lesson) => lesson.guards.reduce((sum, guard) => sum + (guard.violations ?? 0), 0);
const isInForce = (guard) => guard.state === "holds" || guard.state === "violated";
const hasDrifted = (lesson) => lesson.status === "active" && lesson.drift.length > 0;
const isDue = (lesson) => hasDrifted(lesson) || (lesson.status === "active" && violationsOf(lesson) > 0) || lesson.status === "stale";

/** Every lesson is in just one of the first three. */
const STATES = new Map([
  ["current", { label: "Current", test: (lesson) => lesson.status === "active" && !lesson.drift.length }],
  ["drift", { label: "With drift", test: hasDrifted }],
  ["retired", { label: "Stale or retired", test: (lesson) => lesson.status !== "active" }],
  ["due", { label: "Needs attention", test: isDue }],
  ["guarded", { label: "Guarded", test: (lesson) => lesson.guards.length > 0 }],
  ["violated", { label: "Guard violated", test: (lesson) => violationsOf(lesson) > 0 }],
  ["unplaced", { label: "Cites no file", test: (lesson) => !lesson.places.length }],
]);
const toState = (state) => href("lessons", "", { state });

LESSONS.forEach((lesson, position) => {
  lesson.position = position;
  lesson.states = [...STATES].filter(([, state]) => state.test(lesson)).map(([name]) => name);
});

/** By its name in links. A path works too, and outlasts a second lesson taking the same slug. */
function lessonCalled(name) {
  return LESSONS.find((lesson) => lesson.id === name || lesson.key === name);
}

function badgesOf(lesson) {
  const violations = violationsOf(lesson);
  return [
    lesson.status !== "active" && badge("muted", words(lesson.status)),
    lesson.drift.length && badge("warn", icon("drift"), "Drift"),
    violations && badge("bad", icon("guard"), plural(violations, "violation")),
    !violations && lesson.guards.some(isInForce) && badge("good", icon("guard"), "Guarded"),
  ];
}

function fileLink(path, line) {
  const url = FACTS.links.files + path.split("/").map(encodeURIComponent).join("/") + (line ? `?plain=1#L${line}` : "");
  const name = el("code", line ? `${path}:${line}` : path);
  return FACTS.links.files ? outside(url, name) : name;
}

function commitLink(id) {
  const short = el("code", id.slice(0, 7));
  return FACTS.links.commits ? outside(FACTS.links.commits + id, short) : short;
}

/** A narrow card cuts its text short, so the whole of it shows on hover. */
function row(link, title, detail, badges) {
  const text = el("span.text", el("span.title", withCode(title)), el("span.detail", detail));
  return el("a.row", { href: link, title: `${title}\n${detail}` }, text, el("span.badges", badges));
}

function lessonRow(lesson, detail = [words(lesson.category), day(lesson.date)].filter(Boolean).join(" · ")) {
  return row(href("lessons", lesson.id), lesson.title, detail, badgesOf(lesson));
}

function fixRow(fix) {
  const detail = [fix.commits.map((id) => [commitLink(id), " "]), `· ${[day(fix.date), ...fix.evidence.slice(0, 2)].join(" · ")}`];
  return el(".row", el("span.text", el("span.title", withCode(fix.title)), el("span.detail", detail)));
}
