// Searching the lessons' whole text. A query is words and "quoted phrases", and never a syntax error.

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };
const WEIGHTS = [12, 6, 3, 1]; // of a term in each of `fieldsOf`
const MOST_TERMS = 40;

/** Without case or accents. Each character stays one, so that a position holds in the original text too. */
function fold(text) {
  const plain = (letter) => letter.normalize("NFD")[0];
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, plain).toLowerCase();
}

function plainText(markup) {
  const text = markup.replace(/<[^>]*>/g, "").replace(/\s{2,}|\n/g, " ");
  return text.replace(/&(?:lt|gt|quot|#x27|amp);/g, (entity) => ENTITIES[entity]);
}

function fieldsOf(lesson) {
  return (lesson.fields ??= [
    lesson.title,
    [...lesson.tags, lesson.module, lesson.category].join(" "),
    [lesson.about, lesson.summary, lesson.path, ...lesson.files].join(" "),
    plainText(html().lessons[lesson.position]),
  ].map(fold));
}

/** In small steps after the first paint, so that the first keystroke finds it done. */
function prepareSearch(start = 0) {
  LESSONS.slice(start, start + 50).forEach(fieldsOf);
  if (start + 50 < LESSONS.length) setTimeout(prepareSearch, 0, start + 50);
}

/** Each term as its spellings: `flushWriteQueue` also finds `flush_write_queue`, and the other way round. */
function termsOf(query) {
  const typed = [...query.matchAll(/"([^"]+)"|\S+/g)].map((match) => match[1] ?? match[0]);
  return [...new Set(typed)].slice(0, MOST_TERMS).map((term) => {
    const bare = term.replace(/^[("'`[]+|[)"'`\].,:;?!]+$/g, "") || term;
    const parts = bare.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[^\W_])[-_](?=[^\W_])/);
    return [...new Set([bare, ...["_", "-", "", " "].map((joint) => parts.join(joint))].map(fold))];
  });
}

/** Those with every term, best first. Where none has them all, those with the rarest, and `partly` is set. */
function search(lessons, terms) {
  if (!terms.length) return { found: lessons, partly: false };
  const weights = lessons.map((lesson) =>
    terms.map((term) => WEIGHTS[fieldsOf(lesson).findIndex((text) => term.some((form) => text.includes(form)))] ?? 0),
  );
  const holders = terms.map((_, index) => weights.filter((row) => row[index]).length);
  const rarity = holders.map((count) => Math.log(1 + lessons.length / (count || 1)));
  const partly = !weights.some((row) => row.every(Boolean));
  const scored = lessons.flatMap((lesson, position) => {
    const row = weights[position];
    if (row.filter(Boolean).length < (partly ? terms.length / 2 : terms.length)) return [];
    const score = row.reduce((sum, weight, index) => sum + (partly ? weight ** 0.25 : weight) * rarity[index], 0);
    return [{ lesson, score: lesson.status === "active" ? score : score / 2 }];
  });
  return { found: scored.sort((a, b) => b.score - a.score).map((each) => each.lesson), partly };
}

function patternOf(terms) {
  const forms = terms.flat().sort((a, b) => b.length - a.length);
  return new RegExp(forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|") || "(?!)", "g");
}

function highlighted(text, terms) {
  const parts = [];
  let end = 0;
  for (const match of fold(text).matchAll(patternOf(terms))) {
    parts.push(text.slice(end, match.index));
    end = match.index + match[0].length;
    parts.push(el("mark", text.slice(match.index, end)));
  }
  return [...parts, text.slice(end)];
}

/** The summary, or where only the body explains the match, the words around it. */
function excerptOf(lesson, terms) {
  const shown = fold(`${lesson.title} ${lesson.summary.slice(0, 90)}`);
  const unexplained = terms.filter((term) => !term.some((form) => shown.includes(form)));
  const at = unexplained.length ? fieldsOf(lesson)[3].search(patternOf(unexplained)) : -1;
  if (at < 0) return lesson.summary;
  const text = plainText(html().lessons[lesson.position]);
  return at < 40 ? text.slice(0, 200) : `…${text.slice(at - 40, at).replace(/^\S* /, "")}${text.slice(at, at + 160)}`;
}
