// The list of lessons with its filters, and the reader beside it.

const FACETS = [
  { key: "state", label: "State", of: (lesson) => lesson.states, name: (state) => STATES.get(state)?.label ?? state },
  { key: "track", label: "Track", of: (lesson) => [lesson.track], name: words },
  { key: "category", label: "Category", of: (lesson) => [lesson.category], name: words },
  { key: "severity", label: "Severity", of: (lesson) => [lesson.severity], name: words },
  { key: "module", label: "Module", of: (lesson) => lesson.modules, name: String },
  { key: "tag", label: "Tag", of: (lesson) => lesson.tags, name: String },
];

/** Whether a lesson passes the filters, `except` one. */
function passes(lesson, options, except) {
  const { path, own, from, to } = options;
  return (
    FACETS.every(({ key, of }) => key === except || !options[key] || of(lesson).includes(options[key])) &&
    (!(path || own) || Boolean(folderAt(path, own)?.lessons.has(lesson))) &&
    (!from || (lesson.date ?? "") >= from) &&
    (!to || (lesson.date ?? "9") <= to)
  );
}

/** Its elements stay while the route changes, so that the list keeps its place and a filter its focus. */
class LessonsView {
  constructor() {
    this.selects = FACETS.map(({ key, label }) =>
      el("select", { "aria-label": label, onchange: (event) => this.filter({ [key]: event.target.value }) }),
    );
    this.status = el("p.detail", { role: "status" });
    this.applied = el("p.chips");
    this.concepts = el("p.chips.defined");
    this.results = el(".results", { onclick: (event) => this.remember(event.target.closest(".hit")) });
    this.pane = el(".pane");
    const head = el(".list-head", el(".filters", this.selects), this.applied, this.status, this.concepts);
    this.node = el(".browser", el("section.list", { "aria-label": "Lessons" }, head, this.results), this.pane);
    this.nearEnd = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.rows.extend());
  }

  filter(changes) {
    go(href("lessons", "", { ...this.options, ...changes }));
  }

  show({ name, options }) {
    const isNewList = href("", "", options) !== (this.options && href("", "", this.options));
    this.options = options;
    if (isNewList) this.list();
    const lesson = name ? lessonCalled(name) : this.found[0];
    this.node.classList.toggle("reading", Boolean(name));
    if (isNewList || lesson !== this.lesson || !lesson) {
      const back = href("lessons", "", options);
      const gone = name && empty("No such lesson", "It may have been renamed or removed. ", el("a", { href: back }, "See them all."));
      fill(this.pane, lesson ? reader(lesson, back, this.marked) : gone).scrollTop = 0;
      for (const link of this.pane.querySelectorAll('a[href^="#/lessons/"]')) link.hash += queryOf(options); // the filters stay
      this.lesson = lesson;
    }
    this.markCurrent();
    if (name) this.current?.scrollIntoView({ block: "nearest" });
    return name && lesson?.title;
  }

  list() {
    const { options } = this;
    const terms = termsOf(options.q ?? "");
    const { found, partly } = search(LESSONS, terms);
    this.marked = worthMarking(terms);
    this.place = null;
    this.found = found.filter((lesson) => passes(lesson, options));
    FACETS.forEach((facet, index) => this.offer(facet, this.selects[index], found));
    const clear = (label, changes) => {
      const attributes = { type: "button", "aria-label": `Remove the filter ${label}`, onclick: () => this.filter(changes) };
      return el("button.chip", attributes, label, icon("close"));
    };
    fill(
      this.applied,
      (options.path || options.own) && clear(options.own ? `${options.path ?? "."}/*` : options.path, { path: "", own: "" }),
      (options.from || options.to) && clear(`${day(options.from) ?? "…"} to ${day(options.to) ?? "…"}`, { from: "", to: "" }),
    );
    const isFiltered = Object.values(options).some(Boolean);
    const count = `${isFiltered ? `${number(this.found.length)} of ` : ""}${plural(LESSONS.length, "lesson")}`;
    const order = !this.found.length ? "" : partly ? ", with some of these words" : terms.length ? ", best first" : ", newest first";
    fill(this.status, el("span", count + order), isFiltered && el("a", { href: href("lessons") }, "Clear"));
    const concepts = searchGlossary(terms).slice(0, 6).map(({ term }) => el("a.chip", { href: href("glossary", term) }, withCode(term)));
    fill(this.concepts, concepts.length && [el("span.detail", "In the glossary:"), concepts]);
    this.rows = paged(this.found, 40, (lesson) => this.row(lesson, this.marked), "hits");
    const nothing = LESSONS.length ? empty("No lesson matches", "Try fewer words or filters.") : empty("No lessons yet");
    fill(this.results, this.found.length ? this.rows : nothing).scrollTop = 0;
    this.nearEnd.disconnect();
    this.nearEnd.observe(this.rows.more);
  }

  /** A filter's choices, each with the number of lessons that it would leave. */
  offer({ key, label, of, name }, select, found) {
    const chosen = this.options[key] ?? "";
    const choices = tally(found.filter((lesson) => passes(lesson, this.options, key)).flatMap(of));
    if (chosen && !choices.some(([value]) => value === chosen)) choices.push([chosen, 0]);
    const option = ([value, count]) => el("option", { value }, `${name(value)} (${number(count)})`);
    fill(select, el("option", { value: "" }, chosen ? `Any ${label.toLowerCase()}` : label), choices.map(option));
    select.value = chosen;
    select.classList.toggle("chosen", Boolean(chosen));
  }

  row(lesson, terms) {
    const mark = (text) => highlighted(text, terms);
    return el(
      "a.hit",
      { href: href("lessons", lesson.id, this.options), "data-position": lesson.position },
      el("span.title", withCode(lesson.title, mark)),
      el("span.excerpt", mark(excerptOf(lesson, terms))),
      el("span.meta", el("span.detail", [words(lesson.category), day(lesson.date)].filter(Boolean).join(" · ")), badgesOf(lesson)),
    );
  }

  get current() {
    return this.results.querySelector(`[data-position="${this.lesson?.position}"]`);
  }

  markCurrent() {
    this.results.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.current?.setAttribute("aria-current", "true");
  }

  /** Note where the reader leaves the list, since the lessons that they go on to may not be in it. */
  remember(link) {
    if (link) this.place = { link, pageTop: scrollY, listTop: this.results.scrollTop };
  }

  /** Back at the list, which is as it was left. `read` is the row of the lesson that was open, if it has one. */
  resume(read) {
    if (!this.place) return (read ?? main).focus();
    this.place.link.focus({ preventScroll: true });
    this.results.scrollTop = this.place.listTop;
    scrollTo(0, this.place.pageTop);
  }

  /** Move the keyboard through the list. Where the reader is beside it, that follows. */
  step(by) {
    const focused = document.activeElement.closest(".hit") ?? (this.node.matches(".reading") ? this.current : null);
    const index = focused ? this.found.indexOf(LESSONS[focused.dataset.position]) + by : 0;
    if (index < 0) return searchBox.focus();
    if (index >= this.rows.list.children.length) this.rows.extend();
    const link = this.rows.list.children[index]?.firstChild;
    if (link && this.pane.offsetParent) go(link.hash);
    link?.focus();
    this.remember(link);
  }
}
