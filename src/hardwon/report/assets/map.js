// The code's folders as a treemap. A tile's area is its lessons and undocumented fixes together.

/** A folder's own files stand together, under its child without a name. */
function folderTree() {
  const branch = (path, isFiles) => ({ path, isFiles, children: new Map(), lessons: new Set(), fixes: new Set() });
  const root = branch("");
  for (const [kind, items] of [["lessons", LESSONS], ["fixes", FACTS.fixes]]) {
    for (const item of items) {
      for (const place of item.places) {
        const folders = place.split("/");
        const file = folders.pop();
        let node = root;
        node[kind].add(item);
        for (const name of file ? [...folders, "", file] : folders) {
          if (!node.children.has(name)) node.children.set(name, branch([node.path, name].filter(Boolean).join("/"), !name));
          node = node.children.get(name);
          node[kind].add(item);
        }
      }
    }
  }
  return root;
}

const FOLDERS = folderTree();
const weightOf = (node) => node.lessons.size + node.fixes.size;
const isLeaf = (node) => !node.children.size;
const holdsFilesAlone = (node) => node.isFiles || (node.children.size === 1 && node.children.has(""));

const linkTo = (node) => href("map", node.path, { own: node.isFiles && "1" });

/** The folder or file at `path`, or with `own` just that folder's own files. */
function folderAt(path = "", own = false) {
  const names = path.split("/").filter(Boolean);
  const folder = names.reduce((node, each) => node?.children.get(each) ?? node?.children.get("")?.children.get(each), FOLDERS);
  return own ? folder?.children.get("") : folder;
}

/** What to draw. Folders are opened while there is room, and down to their files only where one would fill the map. */
function tilesOf(top, room) {
  let tiles = [top];
  for (;;) {
    const total = tiles.reduce((sum, tile) => sum + weightOf(tile), 0);
    const isWorthOpening = (tile) =>
      holdsFilesAlone(tile)
        ? weightOf(tile) > total / 2
        : weightOf(tile) > total / 3 || tiles.length + tile.children.size <= room + 1;
    const next = tiles.find((tile) => !isLeaf(tile) && isWorthOpening(tile));
    if (!next) return tiles;
    tiles = [...tiles.filter((tile) => tile !== next), ...next.children.values()];
    tiles.sort((a, b) => weightOf(b) - weightOf(a));
  }
}

/** Squarified: rows are laid along the shorter side for as long as that makes their tiles squarer. */
function layOut(weights, width, height) {
  const scale = (width * height) / weights.reduce((sum, weight) => sum + weight, 0);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  let [x, y] = [0, 0];
  while (boxes.length < areas.length) {
    const isColumn = width - x > height - y;
    const side = isColumn ? height - y : width - x;
    const row = (count) => areas.slice(boxes.length, boxes.length + count);
    const depth = (count) => row(count).reduce((sum, area) => sum + area, 0) / side;
    const worst = (count) => Math.max(...row(count).flatMap((area) => [area / depth(count) ** 2, depth(count) ** 2 / area]));
    let count = 1;
    while (boxes.length + count < areas.length && worst(count + 1) <= worst(count)) count++;
    const thickness = depth(count);
    let offset = 0;
    for (const area of row(count)) {
      const length = area / thickness;
      boxes.push(isColumn ? [x, y + offset, thickness, length] : [x + offset, y, length, thickness]);
      offset += length;
    }
    [x, y] = isColumn ? [x + thickness, y] : [x, y + thickness];
  }
  return boxes;
}

function tile(node, top) {
  const parts = node.path.slice(top.path.length).split("/").filter(Boolean);
  const saysLittle = /^(src|lib|source|app|tests?)$/.test(parts.at(-1)); // each package has one
  const name = parts.splice(saysLittle ? -2 : -1).join("/") || top.path.split("/").pop() || "top level";
  const hasNamesakes = node.isFiles && node.path;
  const counts = [plural(node.lessons.size, "lesson"), isKnown("fixes") && plural(node.fixes.size, "undocumented fix", "undocumented fixes")];
  const label = `${node.path || "Top level"}${hasNamesakes ? " (its own files)" : ""}: ${counts.filter(Boolean).join(", ")}`;
  const count = (name, size, one, many) => size && el("span", icon(name), number(size), el("i", size === 1 ? one : many));
  const share = node.fixes.size / weightOf(node);
  return el(
    `a.tile.${share > 0.6 ? "gap" : share < 0.4 ? "covered" : "mixed"}`,
    { href: linkTo(node), title: label, "aria-label": label },
    el(
      "span.inner",
      el("span.name", hasNamesakes ? `${name}/*` : name),
      el("span.above", parts.length ? `${parts.join("/")}/` : ""),
      el(
        "span.counts",
        count("lessons", node.lessons.size, "lesson", "lessons"),
        count("fix", node.fixes.size, "fix", "fixes"),
      ),
    ),
  );
}

/** It is laid out for its own size, and again whenever that changes. `area` is the room that a tile should have, and
 * `showRest` is given the folders for which there is none. */
function treemap(top, area, showRest) {
  const tiles = el(".treemap");
  const rest = el(".detail");
  const observer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!tiles.isConnected) return observer.disconnect();
    const room = Math.max(4, Math.floor((width * height) / area));
    const all = tilesOf(top, room);
    const mostFixes = all.reduce((best, node) => (node.fixes.size > best.fixes.size ? node : best));
    const shown = all.indexOf(mostFixes) < room ? all.slice(0, room) : [...all.slice(0, room - 1), mostFixes];
    // Tiles are to be wider than high, to hold a name.
    const boxes = layOut(shown.map(weightOf), 100, (160 * height) / width);
    fill(tiles, shown.map((node, index) => {
      const [x, y, across, down] = boxes[index].map((value, axis) => `${axis % 2 ? (value * width) / (1.6 * height) : value}%`);
      const link = tile(node, top);
      Object.assign(link.style, { left: x, top: y, width: across, height: down });
      return link;
    }));
    fill(rest, all.length > room && showRest(all.filter((node) => !shown.includes(node))));
  });
  observer.observe(tiles);
  const key = legend(["covered", "Mostly lessons"], ["mixed", "Both"], ["gap", "Mostly undocumented fixes"]);
  return [tiles, el(".map-key", key, rest)];
}

function smallerFolders(nodes) {
  const chip = (node) => el("a.chip", { href: linkTo(node) }, node.isFiles ? `${node.path || "."}/*` : node.path, el("span.detail", number(weightOf(node))));
  return el("details", el("summary", plural(nodes.length, "smaller folder")), el("p.chips", nodes.map(chip)));
}

const emptyMap = () => empty("Nothing to map yet", "A folder shows here once a lesson cites a file in it, or a fix changes one.");

function mapView({ name, options }) {
  const names = name.split("/").filter(Boolean);
  const node = folderAt(name, options.own);
  const heading = el("h1", "Where the lessons are, and where they are missing");
  if (!(weightOf(FOLDERS) || FACTS.fixes.length)) return el(".page", heading, shallowNotice(), el(".card", emptyMap()));
  if (!node) {
    const above = names.map((_, depth) => names.slice(0, depth).join("/")).findLast((path) => folderAt(path)) ?? "";
    const onward = el("a", { href: href("map", above) }, above ? `See ${above}.` : "See the whole map.");
    return el(".page", heading, el(".card", empty(`${name} is not on the map`, "No lesson cites it, and no undocumented fix changed it. ", onward)));
  }
  const trail = [FACTS.name, ...names].map((each, depth) => {
    const isHere = depth === names.length && !options.own;
    return el("a", { href: href("map", names.slice(0, depth).join("/")), "aria-current": isHere && "location" }, each);
  });
  const lessons = [...node.lessons];
  const fixes = node === FOLDERS ? FACTS.fixes : [...node.fixes];
  const unplaced = LESSONS.length - lessons.length;
  const aside = node === FOLDERS
    ? unplaced && el("a.aside", { href: toState("unplaced") }, `and ${number(unplaced)} citing no file`)
    : lessons.length && el("a.aside", { href: href("lessons", "", { path: name, own: options.own }) }, "Search these");
  return el(
    ".page",
    heading,
    el("p.lead", "Each tile is a folder or a file, sized by the lessons that cite it and the fixes in its history that have none."),
    shallowNotice(),
    el(
      `section.card.${isLeaf(node) ? "" : "full-map"}`,
      el("nav.trail", { "aria-label": "Folder" }, trail, options.own && el("span", "its own files")),
      !isLeaf(node) && treemap(node, 16000, smallerFolders),
    ),
    el(
      ".grid.even",
      card(
        plural(lessons.length, "lesson"),
        aside,
        lessons.length ? paged(lessons, 8, (lesson) => lessonRow(lesson)) : empty("No lesson cites it"),
      ),
      card(
        isKnown("fixes") ? plural(fixes.length, "undocumented fix", "undocumented fixes") : "Undocumented fixes",
        fixes.length && el("span.aside", "Most worth a lesson first"),
        fixes.length ? paged(fixes, 8, fixRow) : empty(isKnown("fixes") ? "None found in the history" : "Not checked: it takes the whole git history"),
        fixes.length && el("p.hint", command("hardwon capture --from-git COMMIT"), " starts a lesson from one. Repeat the flag for each of its commits."),
      ),
    ),
  );
}
