// The first view: how much has been learned, how much of it holds, and what to do next.

const ROWS = 5; // of a card's list

/** The whole card is a link, and each of its `details`, as `[text, link]`, is one to just what it counts. */
function figure(link, name, label, value, details, tone = "") {
  const parts = details.filter(Boolean).map(([text, to], index) => [index && ", ", to ? el("a", { href: to }, text) : text]);
  return el(".card.figure", el("a.label", { href: link }, icon(name), label), el("strong", value), el(`span.detail.${tone}`, parts));
}

function figures() {
  const withState = (state) => LESSONS.filter((lesson) => lesson.states.includes(state)).length;
  const from = daysAfter(FACTS.date, -89);
  const recent = LESSONS.filter((lesson) => lesson.date >= from).length;
  const latest = recent ? [`${number(recent)} in the last 90 days`, href("lessons", "", { from })] : DATED.length && [`Latest on ${day(DATED[0].date)}`];
  const [drifted, retired] = [withState("drift"), withState("retired")];
  const outdated = [
    drifted && [`${number(drifted)} with drift`, toState("drift")],
    retired && [`${number(retired)} stale or retired`, toState("retired")],
    !drifted && !retired && ["No drift found"],
  ];
  const guards = LESSONS.flatMap((lesson) => lesson.guards).filter(isInForce).length;
  const violations = LESSONS.reduce((sum, lesson) => sum + violationsOf(lesson), 0);
  const busiest = tilesOf(FOLDERS, 12).sort((a, b) => b.fixes.size - a.fixes.size)[0];
  const known = (part, ...shown) => (isKnown(part) ? shown : ["–", [["Not checked"]]]);
  return el(
    ".figures",
    figure(href("lessons"), "lessons", "Lessons", number(LESSONS.length), [latest]),
    figure(
      toState("current"),
      "check",
      "Current",
      ...known("drift", `${Math.floor((100 * withState("current")) / LESSONS.length)}%`, outdated, drifted ? "warn" : ""),
    ),
    figure(
      toState("guarded"),
      "guard",
      "Guards",
      ...known(
        "guards",
        number(guards),
        [violations ? [plural(violations, "violation"), toState("violated")] : [guards ? "No violations" : "None in force"]],
        violations ? "bad" : "",
      ),
    ),
    figure(
      href("map"),
      "fix",
      "Undocumented fixes",
      ...known(
        "fixes",
        number(FACTS.fixes.length),
        [busiest.fixes.size ? [`Most in ${busiest.path.split("/").slice(-2).join("/") || "the top level"}`, linkTo(busiest)] : ["In git history"]],
      ),
    ),
  );
}

/** Lessons that no longer hold, then proposals, then the fixes most worth a lesson. */
function attention() {
  const byUrgency = (lesson) => 1000 * violationsOf(lesson) + lesson.drift.length;
  const due = LESSONS.filter(isDue).sort((a, b) => byUrgency(b) - byUrgency(a));
  const why = (lesson) =>
    lesson.guards.find((guard) => guard.violations)?.places[0] ?? lesson.drift[0]?.message ?? lesson.stale_reason;
  const proposals = FACTS.proposals.length;
  const shown = due.slice(0, proposals ? ROWS - 1 : ROWS);
  const toReview = row(href("proposals"), `${plural(proposals, "proposal")} to review`, FACTS.proposals[0]?.title, badge("muted", "Review"));
  const toWrite = (fix) => {
    const detail = [`Fixed on ${day(fix.date)}`, fix.places[0]].filter(Boolean).join(" in ");
    return row(href("map", fix.places[0]), fix.title, detail, badge("muted", icon("fix"), "No lesson"));
  };
  const rows = [
    ...shown.map((lesson) => lessonRow(lesson, why(lesson))),
    ...(proposals ? [toReview] : []),
    ...FACTS.fixes.slice(0, ROWS).map(toWrite),
  ].slice(0, ROWS);
  const isChecked = isKnown("drift") && isKnown("guards");
  return card(
    "Needs attention",
    due.length > shown.length && el("a.aside", { href: toState("due") }, `See all ${plural(due.length, "lesson")}`),
    rows.length
      ? el("ul.rows.brief", rows.map((each) => el("li", each)))
      : isChecked
        ? empty("Nothing", "No drift, no violated guard and no open proposal.")
        : empty("Not everything was checked", command("hardwon report"), " says why when it runs."),
  );
}

function topics() {
  const categories = tally(LESSONS.map((lesson) => lesson.category)).slice(0, 6);
  const tags = tally(LESSONS.flatMap((lesson) => lesson.tags)).slice(0, 10);
  const bar = ([category, count]) =>
    el(
      "a.bar",
      { href: href("lessons", "", { category }) },
      el("span.title", words(category)),
      el("span.track", el("i", { style: { width: percent(count, categories[0][1]) } })),
      el("span.detail", number(count)),
    );
  return card(
    "What they are about",
    null,
    categories.length || tags.length ? el(".bars", categories.map(bar)) : empty("No categories or tags yet"),
    el("p.chips", tags.map(([tag, count]) => tagChip(tag, el("span.detail", number(count))))),
  );
}

/** Counted on the machine that made the page, and so absent from one that CI made. */
function outcomes() {
  const { since, failures, findings, feedback, characters, conversations } = FACTS.outcomes ?? {};
  const verdicts = Object.entries(feedback ?? {}).filter(([, count]) => count);
  if (!since && !verdicts.length) return null;
  const rows = [
    failures.given && [`${number(failures.passed)} of ${plural(failures.given, "failure")}`, "passed after a lesson was given"],
    findings.given && [`${number(findings.mended)} of ${plural(findings.given, "finding")}`, "mended after it was shown"],
    verdicts.length && [verdicts.map(([verdict, count]) => `${number(count)} ${verdict}`).join(", "), "in feedback"],
    conversations && [plural(characters, "character"), `put into ${plural(conversations, "conversation")}`],
  ];
  const line = ([count, meaning]) => el("li", el(".row", el("span.text", el("span.title", count), el("span.detail", meaning))));
  const where = el("span.aside", `On one machine${since ? `, since ${day(since.slice(0, 10))}` : ""}`);
  return card("What came of them", where, el("ul.rows", rows.filter(Boolean).map(line)));
}

const tagChip = (tag, ...more) => el("a.chip", { href: href("lessons", "", { tag }) }, tag, more);

function shallowNotice() {
  const advice = ["Undocumented fixes were not looked for, and drift may be missed. Run ", command("git fetch --unshallow"), " first."];
  return FACTS.shallow && notice("warn", "drift", "Made from a shallow clone", el("p.hint", advice));
}

function overviewView() {
  const asOf = el("p.lead", `As of ${day(FACTS.date)}`, FACTS.commit && [", at commit ", commitLink(FACTS.commit)]);
  const heading = el("header.hero", el("h1", `What ${FACTS.name} learned the hard way`), asOf, shallowNotice());
  const map = card(
    "Where they cluster",
    el("a.aside", { href: href("map") }, "Open the map"),
    weightOf(FOLDERS) ? treemap(FOLDERS, 12000, (rest) => el("a", { href: href("map") }, `${plural(rest.length, "more folder")} on the map`)) : emptyMap(),
  );
  if (!LESSONS.length) {
    const advice = [command("hardwon capture"), " writes the first, and ", command("hardwon candidates"), " suggests which."];
    return el(".page", heading, el(".card", empty("No lessons yet", advice)), weightOf(FOLDERS) && map, FACTS.audits.length && health());
  }
  const latest = el("ul.rows.brief", LESSONS.slice(0, ROWS).map((lesson) => el("li", lessonRow(lesson))));
  return el(
    ".page",
    heading,
    figures(),
    el(
      ".grid",
      map,
      attention(),
      timeline(),
      health(),
      card("Latest lessons", el("a.aside", { href: href("lessons") }, "See all"), latest),
      topics(),
      outcomes(),
    ),
    el("footer.detail", "Made by hardwon from the Markdown files in this repository."),
  );
}
