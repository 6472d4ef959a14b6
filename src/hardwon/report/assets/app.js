// Routes, keys and the theme.

const main = document.getElementById("main");
const searchBox = document.getElementById("search");
const browser = new LessonsView();
const PAGES = new Map([
  ["overview", overviewView],
  ["map", mapView],
  ["glossary", glossaryView],
  ["proposals", proposalsView],
]);

function route() {
  const [, view, name, query] = location.hash.match(/^#\/(\w*)\/?([^?]*)\??(.*)/) ?? ["", "", "", ""];
  return {
    view: view === "lessons" || PAGES.has(view) ? view : "overview",
    name: new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get("name"), // forgives a stray %
    options: Object.fromEntries(new URLSearchParams(query)),
  };
}

function draw() {
  const place = route();
  let title = "";
  if (place.view === "lessons") {
    if (!browser.node.isConnected) fill(main, browser.node);
    title = browser.show(place);
  } else {
    fill(main, PAGES.get(place.view)(place));
  }
  document.title = `${title || words(place.view)} · ${FACTS.name}`;
  if (searchBox.value !== (place.options.q ?? "")) searchBox.value = place.options.q ?? "";
  for (const tab of document.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.dataset.view === place.view ? "page" : null;
  return place;
}

/** Go to a place without moving the focus. Typing, or stepping from one lesson to the next, adds nothing to the history. */
function go(hash) {
  const { view, name } = route();
  const leavesTheList = !name && hash.startsWith("#/lessons/");
  history[view === "lessons" && !leavesTheList ? "replaceState" : "pushState"](null, "", hash);
  draw();
}

/** After a link was followed, the keyboard goes on from what it led to. */
function arrive(event) {
  const wasReading = browser.node.matches(".reading") && browser.node.isConnected;
  const read = browser.current;
  const { view, name } = draw();
  scrollTo(0, 0);
  if (view === "lessons" && name) browser.pane.querySelector("h1")?.focus({ preventScroll: true });
  else if (view === "lessons" && wasReading) browser.resume(read?.isConnected ? read : null);
  else if (event && !document.activeElement.closest(".top")) main.focus({ preventScroll: true });
  main.querySelector(".target")?.scrollIntoView({ block: "center" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { view, name, options } = route();
  const [target, key] = [event.target, event.key];
  const isTyping = target.matches("input, select");
  const arrow = { ArrowDown: 1, ArrowUp: -1 }[key];
  const letter = { j: 1, k: -1 }[key];
  if (key === "/" && !isTyping) searchBox.select();
  else if (view !== "lessons") return;
  else if (target === searchBox && key === "Enter" && browser.found.length) location.hash = href("lessons", browser.found[0].id, options);
  else if (arrow && (target === searchBox || target.matches(".hit"))) browser.step(arrow);
  else if (letter && !isTyping) browser.step(letter);
  else if (key === "Enter" && target.matches(".hit") && target.hash === location.hash) arrive(event);
  else if (key === "Escape" && name && !isTyping) location.hash = href("lessons", "", options);
  else return;
  event.preventDefault();
}

/** The reader's choice outlasts the page where the browser lets a page store it. */
function theme(choice) {
  try {
    if (choice) localStorage.setItem("hardwon-theme", choice);
    choice ??= localStorage.getItem("hardwon-theme");
  } catch {
    // storage is off
  }
  if (choice) document.documentElement.dataset.theme = choice;
}

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme((document.documentElement.dataset.theme ?? system) === "dark" ? "light" : "dark");
});
document.getElementById("skip").addEventListener("click", () => main.focus());
searchBox.addEventListener("input", () => {
  const { view, options } = route();
  go(href("lessons", "", { ...(view === "lessons" && options), q: searchBox.value }));
  scrollTo(0, 0);
});
addEventListener("keydown", onKey);
addEventListener("hashchange", arrive);
theme();
history.scrollRestoration = "manual";
arrive();
setTimeout(prepareSearch, 200);
