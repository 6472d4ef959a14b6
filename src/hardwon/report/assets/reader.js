// One lesson, with its drift, its guards and the lessons related to it.

const GUARD_STATES = {
  holds: ["good", "Holds"],
  violated: ["bad", "Violated"],
  unmatched: ["warn", "Covers no file"],
  invalid: ["warn", "Cannot run"],
  off: ["muted", "Off"],
};

function notice(tone, name, title, ...content) {
  return el(`section.notice.${tone}`, icon(name), el("", el("h2", title), content));
}

function driftNotice(lesson) {
  const item = (drift) => el("li", drift.message, drift.subject && el("span.detail", drift.subject));
  const advice = el("p.hint", command(`hardwon refresh ${lesson.line ? lesson.key : lesson.id}`), " suggests what to do.");
  return notice("warn", "drift", "Some of what it cites no longer holds", el("ul", lesson.drift.map(item)), advice);
}

function guardPanel(guard) {
  const [tone, label] = GUARD_STATES[guard.state];
  const unlisted = guard.violations - guard.places?.length;
  const rule = [`${words(guard.kind ?? "")} `, el("code", guard.rule), guard.language && ` in ${guard.language}`];
  return el(
    ".guard",
    el("p.head", el("span", withCode(guard.message)), badge(tone, icon("guard"), label)),
    guard.rule && el("p.detail", rule, guard.paths.length && [", over ", guard.paths.map((glob) => [el("code", glob), " "])]),
    guard.violations && el("ul.places", guard.places.map((place) => el("li", place)), unlisted && el("li", `and ${number(unlisted)} more`)),
  );
}

function copyButton(lesson) {
  const label = el("span", { "aria-live": "polite" }, "Copy link");
  const copy = async () => {
    const url = new URL(href("lessons", lesson.id), location.href).href;
    try {
      await navigator.clipboard.writeText(url);
      label.textContent = "Copied";
    } catch {
      prompt("The link to this lesson", url); // pages served without HTTPS have no clipboard
    }
  };
  return el("button.button", { type: "button", onclick: copy }, icon("link"), label);
}

function body(lesson) {
  const prose = polished(rendered(html().lessons[lesson.position]));
  const key = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  prose.addEventListener("click", (event) => {
    const wanted = event.target.closest("[data-heading]")?.dataset.heading;
    if (wanted === undefined) return;
    event.preventDefault();
    [...prose.querySelectorAll("h1, h2, h3, h4, h5, h6")].find((each) => key(each.textContent) === key(wanted))?.scrollIntoView();
  });
  return prose;
}

function reader(lesson, backTo, terms) {
  const part = (title, items, content) => items.length && el("section.part", el("h2", title), content);
  const list = (title, items) => part(title, items, el("ul.points", items.map((item) => el("li", withCode(item)))));
  const filter = (key, value, label = value) => value && el("a", { href: href("lessons", "", { [key]: value }) }, label);
  const facts = [
    lesson.date && day(lesson.date),
    lesson.updated && lesson.updated !== lesson.date && `Updated ${day(lesson.updated)}`,
    filter("severity", lesson.severity, `${words(lesson.severity)} severity`),
    ...lesson.modules.map((module) => filter("module", module)),
  ];
  const related = lesson.related.map(([position, reason]) => el("li", lessonRow(LESSONS[position], reason)));
  const retirement = `This lesson is ${lesson.status}`;
  const article = el(
    "article.lesson",
    el(
      ".tools",
      el("a.button.back", { href: backTo }, icon("back"), "Lessons"),
      el("p.eyebrow", filter("category", lesson.category, words(lesson.category))),
      copyButton(lesson),
    ),
    el("h1", { tabindex: -1 }, withCode(lesson.title)),
    el("p.facts", facts.filter(Boolean).map((fact) => el("span", fact))),
    el("p.chips", badgesOf(lesson), lesson.tags.map((tag) => tagChip(tag))),
    lesson.status !== "active" && notice("muted", "drift", retirement, lesson.stale_reason && el("p", withCode(lesson.stale_reason))),
    lesson.drift.length && driftNotice(lesson),
    part("Guards", lesson.guards, lesson.guards.map(guardPanel)),
    list("Symptoms", lesson.symptoms),
    list("Applies when", lesson.applies_when),
    body(lesson),
    el(
      "footer",
      part("Related lessons", related, el("ul.rows", related)),
      part("Files that it cites", lesson.files, el("p.files", lesson.files.map(fileLink))),
      el("p.detail", "Source: ", fileLink(lesson.path, lesson.line)),
    ),
  );
  for (const part of article.querySelectorAll(":scope > h1, .points, .prose")) highlight(part, terms);
  return article;
}
