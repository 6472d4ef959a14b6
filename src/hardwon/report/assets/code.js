// A little colour for code blocks: comments, strings and common keywords, and the lines of a diff.

const HASH_COMMENTS = /^(?:py|python|sh|bash|zsh|shell|rb|ruby|ya?ml|toml|dockerfile|makefile|elixir|nix|powershell)$/;
const SLASH_COMMENTS = /^(?:[cm]?[jt]sx?|javascript|typescript|jsonc?|go|rs|rust|java|kotlin|swift|c|cpp|cs|csharp|php|dart)$/;
const KEYWORDS =
  "async await break case catch class const continue def defer elif else enum except export false False fi finally fn " +
  "for from func function if impl import in interface let match mut new nil None not null pub raise return struct " +
  "switch then throw true True try type use var while with yield";

function colouredCode(text, language) {
  if (language === "diff" || language === "patch") return colouredDiff(text);
  const comment = HASH_COMMENTS.test(language) ? /(?<!\S)#.*/ : SLASH_COMMENTS.test(language) ? /(?<!:)\/\/.*|\/\*[^]*?\*\// : null;
  if (!comment || text.length > 20000) return text;
  const string = /"(?:[^"\\\n]|\\.)*"|(?<![\w&<])'(?:[^'\\\n]|\\.)*'/;
  const keyword = `(?<![\\w./-])(?:${KEYWORDS.replaceAll(" ", "|")})(?![\\w:=-])`;
  const kinds = ["", "comment", "string", "keyword"];
  const parts = text.split(new RegExp(`(${comment.source})|(${string.source})|(${keyword})`));
  return parts.map((part, index) => (part && index % 4 ? el(`span.${kinds[index % 4]}`, part) : part));
}

function colouredDiff(text) {
  const kindOf = (line) => (/^(?:@@|\+\+\+ |--- )/.test(line) ? "comment" : ({ "+": "added", "-": "removed" }[line[0]] ?? ""));
  return text.split(/(?<=\n)/).slice(0, 5000).map((line) => el(`span.line.${kindOf(line)}`, line));
}

/** Colours the blocks in rendered prose, and lets the keyboard scroll those that are too wide. */
function polished(prose) {
  for (const code of prose.querySelectorAll("pre > code")) {
    fill(code, colouredCode(code.textContent, code.className.replace("language-", "").toLowerCase()));
  }
  for (const block of prose.querySelectorAll("pre, table")) block.tabIndex = 0;
  return prose;
}
