// Searching the lessons' whole text. A query is words and "quoted phrases", and never a syntax error.

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };
const WEIGHTS = [12, 6, 3, 1]; // of a term in each of `fieldsOf`
const MAX_TERMS = 80; // the last ones count, since a log ends with its error
const USUAL_LENGTH = 4000; // characters of a lesson
const [STOPWORDS, COMMON_WORDS] = [FACTS.stopwords, FACTS.common_words].map((stems) => new Set(stems));

/** Without case or accents. Each character stays one, so that a position holds in the original text too. */
function fold(text) {
  const plain = (letter) => letter.normalize("NFD")[0];
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, plain).toLowerCase();
}

function plainText(markup) {
  const text = markup.replace(/<[^>]*>/g, "").replace(/\s{2,}|\n/g, " ");
  return text.replace(/&(?:lt|gt|quot|#x27|amp);/g, (entity) => ENTITIES[entity]);
}

const searchable = (text) => ({ text, folded: fold(text) });

function fieldsOf(lesson) {
  return (lesson.fields ??= [
    lesson.title,
    [...lesson.tags, lesson.module, lesson.category].join(" "),
    [lesson.about, lesson.summary, lesson.path, ...lesson.files].join(" "),
    plainText(html().lessons[lesson.position]),
  ].map(searchable));
}

/** In small steps after the first paint, so that the first keystroke finds it done. */
function prepareSearch(start = 0) {
  LESSONS.slice(start, start + 50).forEach(fieldsOf);
  if (start + 50 < LESSONS.length) setTimeout(prepareSearch, 0, start + 50);
}

/** What `retries`, `retried` and `retry` all start with. */
function stemOf(word) {
  const stem = word.replace(/(?<=[a-z]{3})(?:ie[sd]|ing|ed|(?<!s)s)$/, "").replace(/(?<=[a-z]{4})[ey]$/, "");
  return stem === word ? word : stem.replace(/([bdgmnpt])\1$/, "$1");
}

/** The lists hold the Snowball stems that `hardwon recall` uses, which end a little differently. */
const isListed = (stems, word) => [word, stemOf(word), word.replace(/y$/, "i"), word.replace(/e$/, "")].some((each) => stems.has(each));

/** A word's spellings: `flushWriteQueue` also finds `flush_write_queue`, and `/app/shop/db.py` finds `db.py`. */
function spellingsOf(word) {
  const parts = word.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[^\W_])[-_](?=[^\W_])/);
  if (/^\p{L}+$/u.test(word) && parts.length === 1) return [stemOf(fold(word))];
  const last = word.match(/^(?:\w:)?[/\\].*[/\\](.{4,}?)(?::\d+)*$|\.([A-Z]\w+)$/);
  return [...new Set([word, ...["_", "-", "", " "].map((joint) => parts.join(joint)), last?.[1] ?? last?.[2] ?? word].map(fold))];
}

/** Words such as `the` are left out, unless there are no others. Quotes around one word, as in a traceback, make no phrase. */
function termsOf(query) {
  const straight = query.replace(/[“”„«»]/g, '"').replace(/[‘’]/g, "'");
  const typed = [...straight.matchAll(/"([^\s"]+ [^"]+)"|[^\s"]+/g)].map((match) => match[1] ?? match[0]);
  const bare = typed.map((word) => word.replace(/^[('`[<]+|[)'`\]>.,:;?!]+$/g, "") || word);
  const terms = [...new Set(bare.reverse())].map((word) => ({
    spellings: word.includes(" ") ? [fold(word)] : spellingsOf(word),
    isStopword: isListed(STOPWORDS, fold(word).replace("'", "")),
    isCommon: isListed(COMMON_WORDS, fold(word)) || !/\p{L}{2}/u.test(word),
  }));
  const meaningful = terms.filter((term) => !term.isStopword);
  return (meaningful.length ? meaningful : terms).slice(0, MAX_TERMS);
}

/** Each `[start, end]` at which a word begins with the term: `hang` is in `hangs` and `onHang`, and not in `change`. */
function* placesOf(term, { text, folded }) {
  for (const spelling of term.spellings) {
    for (let at = folded.indexOf(spelling); at >= 0; at = folded.indexOf(spelling, at + 1)) {
      if (at && /[a-z]{2}/.test(folded.slice(at - 1, at + 1)) && !/[a-z][A-Z]|[A-Z]{2}[a-z]/.test(text.slice(at - 1, at + 2))) continue;
      const end = at + spelling.length;
      yield [at, end + text.slice(end, end + 20).match(/^[a-z]*/)[0].length];
    }
  }
}

const hasTerm = (field, term) => !placesOf(term, field).next().done;

/** Those with every term, best first. Where none has them all, those with most of the rare ones, and `partly` is set. */
function search(lessons, terms) {
  if (!terms.length) return { found: lessons, partly: false };
  const weights = lessons.map((lesson) => terms.map((term) => WEIGHTS[fieldsOf(lesson).findIndex((field) => hasTerm(field, term))] ?? 0));
  const rarity = terms.map((term, index) => {
    const holders = weights.filter((row) => row[index]).length;
    return Math.log(1 + lessons.length / (holders || 1)) * (term.isCommon ? 0.2 : 1);
  });
  const partly = !weights.some((row) => row.every(Boolean));
  const needed = Math.max(1, Math.min(terms.filter((term) => !term.isCommon).length / 2, 2));
  const scored = lessons.flatMap((lesson, position) => {
    const row = weights[position];
    const matches = partly ? row.filter((weight, index) => weight && !terms[index].isCommon).length >= needed : row.every(Boolean);
    if (!matches) return [];
    const score = row.reduce((sum, weight, index) => sum + (partly ? weight ** 0.25 : weight) * rarity[index], 0);
    const length = partly ? Math.max(1, fieldsOf(lesson)[3].text.length / USUAL_LENGTH) ** 0.25 : 1; // a long text has words by chance
    return [{ lesson, score: score / length / (lesson.status === "active" ? 1 : 2) }];
  });
  scored.sort((a, b) => b.score - a.score);
  return { found: scored.filter(({ score }) => !partly || score >= scored[0].score / 2).map((each) => each.lesson), partly };
}

/** The concepts whose name, synonyms or definition have every term. */
function searchGlossary(terms) {
  return FACTS.concepts.filter((concept, position) => {
    concept.field ??= searchable([concept.term, ...concept.avoid, plainText(html().concepts[position])].join(" "));
    return terms.length && terms.every((term) => hasTerm(concept.field, term));
  });
}

function placesIn(text, terms) {
  const field = searchable(text);
  return terms.flatMap((term) => [...placesOf(term, field)]).sort((a, b) => a[0] - b[0] || b[1] - a[1]);
}

function highlighted(text, terms) {
  const parts = [];
  let done = 0;
  for (const [start, end] of placesIn(text, terms)) {
    if (start < done) continue;
    parts.push(text.slice(done, start), el("mark", text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** Marks the terms in all the text under `node`. */
function highlight(node, terms) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (terms.length && walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) text.replaceWith(...highlighted(text.data, terms));
}

/** The summary, or where only the body explains the match, the words around it. */
function excerptOf(lesson, terms) {
  const shown = searchable(`${lesson.title} ${lesson.summary.slice(0, 90)}`);
  const unexplained = terms.filter((term) => !hasTerm(shown, term));
  if (!unexplained.length) return lesson.summary;
  const { text } = fieldsOf(lesson)[3];
  const [at] = placesIn(text, unexplained)[0] ?? [];
  if (at === undefined) return lesson.summary;
  return at < 40 ? text.slice(0, 200) : `…${text.slice(at - 40, at).replace(/^\S* /, "")}${text.slice(at, at + 160)}`;
}

/** Of a pasted log, only the words that say something are marked. */
function worthMarking(terms) {
  return terms.length > 4 ? terms.filter((term) => !term.isCommon) : terms;
}
