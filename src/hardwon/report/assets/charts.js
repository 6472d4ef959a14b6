// Lessons over time, and the audit's health.

const MAX_BARS = 30;
const monthsAfter = (iso, months) => {
  const date = new Date(iso);
  date.setUTCMonth(date.getUTCMonth() + months);
  return date.toISOString().slice(0, 10);
};
const quarterOf = (iso) => Math.ceil(iso.slice(5, 7) / 3);
const PERIODS = [
  {
    name: "week",
    start: (iso) => daysAfter(iso, -((new Date(iso).getUTCDay() + 6) % 7)),
    move: (iso, steps) => daysAfter(iso, 7 * steps),
    label: day,
  },
  { name: "month", start: (iso) => `${iso.slice(0, 7)}-01`, move: monthsAfter, label: month },
  {
    name: "quarter",
    start: (iso) => monthsAfter(`${iso.slice(0, 4)}-01-01`, 3 * quarterOf(iso) - 3),
    move: (iso, steps) => monthsAfter(iso, 3 * steps),
    label: (iso) => `Q${quarterOf(iso)} ${iso.slice(0, 4)}`,
  },
  {
    name: "year",
    start: (iso) => `${iso.slice(0, 4)}-01-01`,
    move: (iso, steps) => monthsAfter(iso, 12 * steps),
    label: (iso) => iso.slice(0, 4),
  },
];

/** Newest first. A date far from today is a slip of the keys, and would flatten the chart. */
const DATED = LESSONS.filter(({ date }) => date > daysAfter(FACTS.date, -365 * 25) && date < daysAfter(FACTS.date, 366));

function legend(...items) {
  return el("p.legend", items.map(([tone, label]) => el("span", el(`i.swatch.${tone}`), label)));
}

function timeline() {
  if (!DATED.length) return card("Lessons over time", null, empty("No dated lessons yet"));
  const [first, last] = [DATED.at(-1).date, [DATED[0].date, FACTS.date].sort()[1]];
  const period = PERIODS.find((each) => each.move(each.start(first), MAX_BARS) > last);
  const bars = new Map();
  for (let steps = 0; steps < 6 || period.move(period.start(last), 1 - steps) > first; steps++) {
    bars.set(period.move(period.start(last), -steps), { bug: 0, knowledge: 0 });
  }
  for (const lesson of DATED) bars.get(period.start(lesson.date))[lesson.track]++;
  const tallest = Math.max(...[...bars.values()].map((bar) => bar.bug + bar.knowledge));
  const columns = [...bars].reverse().map(([from, { bug, knowledge }]) => {
    const total = bug + knowledge;
    if (!total) return el("span.column", el("span.stack.none"));
    const label = `${period.name === "week" ? "Week of " : ""}${period.label(from)}: ${plural(total, "lesson")}`;
    const parts = [["knowledge", knowledge], ["bug", bug]].filter(([, count]) => count);
    return el(
      "a.column",
      { href: href("lessons", "", { from, to: daysAfter(period.move(from, 1), -1) }), title: label, "aria-label": label },
      el(
        "span.stack",
        { style: { height: percent(total, tallest) } },
        el("span.value", number(total)),
        parts.map(([track, count]) => el(`i.${track}`, { style: { flexGrow: count } })),
      ),
    );
  });
  const starts = [...bars.keys()].reverse();
  const undated = LESSONS.length - DATED.length;
  return card(
    "Lessons over time",
    legend(["bug", "Bugs"], ["knowledge", "Knowledge"]),
    el(`.columns.${columns.length > 14 ? "dense" : ""}`, columns),
    axis(period.label(starts[0]), `by ${period.name}${undated ? `, less ${undated} undated` : ""}`, period.label(starts.at(-1))),
  );
}

const axis = (...labels) => el("p.axis", labels.map((label) => el("span", label)));

function health() {
  const audits = FACTS.audits;
  if (!audits.length) {
    const advice = ["Each ", command("hardwon audit"), " adds a point to this trend."];
    return card("Docs health", null, isKnown("audits") ? empty("No audits yet", advice) : unreadable("audit history"));
  }
  const [first, last] = [audits[0], audits.at(-1)];
  const floor = Math.max(0, Math.floor((Math.min(...audits.map((audit) => audit.score)) - 10) / 10) * 10);
  const points = audits.map((audit, index) => [
    audits.length > 1 ? (100 * index) / (audits.length - 1) : 50,
    (100 * (100 - audit.score)) / (100 - floor),
  ]);
  const dots = audits.map((audit, index) => {
    const style = { left: `${points[index][0]}%`, top: `${points[index][1]}%` };
    return el("i.dot", { style, title: `${day(audit.date)}: ${audit.score}` });
  });
  const change = last.score - first.score;
  const trend = change ? `${change > 0 ? "Up" : "Down"} ${Math.abs(change)}` : "Level";
  const faults = ["orphans", "duplicates", "stale", "uncovered"].filter((name) => last[name]);
  const said = (name) => (name.endsWith("s") ? plural(last[name], name.slice(0, -1)) : `${last[name]} ${name}`);
  return card(
    "Docs health",
    audits.length > 1 && badge(change < 0 ? "warn" : "good", `${trend} since ${day(first.date)}`),
    el("p.score", el("strong", `${last.score}`), el("span", "/ 100"), el("span.detail", faults.map(said).join(" · "))),
    el(
      `.trend.${audits.length > 20 ? "dense" : ""}`,
      { role: "img", "aria-label": `Health scores, oldest first: ${audits.map((audit) => audit.score).join(", ")}` },
      el("span.tick.high", "100"),
      el("span.tick.low", `${floor}`),
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("polygon", { points: [[points[0][0], 100], ...points, [points.at(-1)[0], 100]].join(" ") }),
        svg("polyline", { points: points.join(" ") }),
      ),
      dots,
    ),
    axis(day(first.date), plural(audits.length, "audit"), day(last.date)),
  );
}

function unreadable(part) {
  return empty(`The ${part} could not be read`, command("hardwon report"), " says why when it runs.");
}
