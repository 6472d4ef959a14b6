// The glossary and the open proposals.

function glossaryView({ name }) {
  const heading = el("h1", "Glossary");
  if (!FACTS.concepts.length) {
    const advice = [command("hardwon concept add TERM DEFINITION"), " starts one."];
    return el(".page", heading, el(".card", isKnown("glossary") ? empty("No glossary yet", advice) : unreadable("glossary")));
  }
  const isNamed = ({ term, avoid }) => [term, ...avoid].some((each) => fold(each) === fold(name));
  const target = FACTS.concepts.find(({ term }) => term === name) ?? FACTS.concepts.find(isNamed);
  const inLessons = el("a", { href: href("lessons", "", { q: name }) }, "Search the lessons for it.");
  const unknown = name && !target && notice("muted", "glossary", `The glossary has no “${name}”`, el("p", "It may have been renamed or removed. ", inLessons));
  const clusters = new Map();
  FACTS.concepts.forEach(({ term, cluster, avoid }, position) => {
    const entry = el(
      `.card.concept.${term === target?.term ? "target" : ""}`,
      el("h3", el("a", { href: href("glossary", term) }, withCode(term))),
      rendered(html().concepts[position]),
      avoid.length && el("p.detail", "Avoid: ", avoid.join(", ")),
      el("a.aside", { href: href("lessons", "", { q: `"${term.replace(/[`"]| \(.*/g, "")}"` }) }, "Lessons that mention it"),
    );
    clusters.set(cluster, [...(clusters.get(cluster) ?? []), entry]);
  });
  const groups = [...clusters].map(([cluster, entries]) => el("section.cluster", el("h2", cluster || "Concepts"), el(".concepts", entries)));
  const notes = ["Relationships", "Flagged ambiguities"].map(
    (title, index) => html().notes[index] && el("section.cluster", el("h2", title), el(".card", rendered(html().notes[index]))),
  );
  const status = el("p.lead", { role: "status" }, plural(FACTS.concepts.length, "concept"));
  const narrow = (event) => {
    const wanted = fold(event.target.value.trim());
    for (const entry of [...clusters.values()].flat()) {
      entry.hidden = ![...entry.children].slice(0, -1).some((part) => fold(part.textContent).includes(wanted));
    }
    for (const group of groups) group.hidden = !group.querySelector(".concept:not([hidden])");
    status.textContent = plural(page.querySelectorAll(".concept:not([hidden])").length, "concept");
  };
  const filter = el("input.narrow", { type: "search", placeholder: "Find a concept", "aria-label": "Find a concept", oninput: narrow });
  const page = el(".page", el("header.hero", el("", heading, status), filter), unknown, groups, notes);
  return page;
}

function proposalCard(proposal, position) {
  const advice = [command(`hardwon proposals approve ${proposal.id}`), " applies it."];
  return el(
    "article.card.proposal",
    el("header", el("h2", withCode(proposal.title)), badge("muted", words(proposal.kind))),
    el("p.detail", "For ", el("code", proposal.target)),
    polished(rendered(html().proposals[position])),
    el(".prose", el("pre", { tabindex: 0 }, el("code", colouredDiff(proposal.diff)))),
    proposal.problem ? notice("warn", "drift", "It cannot be approved as it is", el("p", proposal.problem)) : el("p.hint", advice),
  );
}

function proposalsView() {
  const none = isKnown("proposals") ? empty("No open proposals") : unreadable("proposals");
  return el(
    ".page.slim",
    el("h1", "Open proposals"),
    el("p.lead", "Changes that wait for a person's approval."),
    FACTS.proposals.length ? FACTS.proposals.map(proposalCard) : el(".card", none),
  );
}
