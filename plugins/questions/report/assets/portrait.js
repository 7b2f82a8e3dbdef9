
// The portrait graph: a ring for each level.
const WIDTH = 3;
const trail = [];

// The terms under place `parent` of a root's tree; the root itself is at -1.
function branches(root, weight, depth, parent = -1) {
  if (!depth) return [];
  const first = WIDTH * (parent + 1);
  return (data.trees[root] ?? [])
    .slice(first, first + WIDTH)
    .map(([term, share], n) => ({ term, weight: (weight * share) / 100, below: branches(root, weight, depth - 1, first + n) }))
    .filter((branch) => branch.weight > 0);
}

function showPortrait(subject) {
  if (subject) trail.push(subject);
  const { name, terms, term } = trail.at(-1);
  const depth = +byId("depth").value;
  const roots = terms
    ? terms.map(([term, weight]) => ({ term, weight, below: branches(term, weight, depth) }))
    : branches(term, 100, Math.max(depth, 1));
  const flat = (nodes, level) => nodes.flatMap((node) => [Object.assign(node, { level }), ...flat(node.below, level + 1)]);
  const all = flat(roots, 0);
  const leaves = all.filter((node) => !node.below.length);
  leaves.forEach((leaf, n) => (leaf.angle = 2 * Math.PI * ((n + 0.5) / leaves.length - 0.25)));
  for (const node of [...all].reverse()) {
    if (node.below.length) node.angle = (node.below[0].angle + node.below.at(-1).angle) / 2;
  }
  const radii = [[230], [150, 320], [100, 205, 325]][Math.max(0, ...all.map((node) => node.level))];
  const heaviest = Math.max(1, ...roots.map((root) => root.weight));
  const lines = [], nodes = [];

  function draw(node, shade, fromX, fromY) {
    const [cos, sin, share] = [Math.cos(node.angle), Math.sin(node.angle), node.weight / heaviest];
    const [x, y] = [1.2 * radii[node.level] * cos, radii[node.level] * sin];
    const [left, size, text] = [cos < 0, 2.5 + 6 * share, data.terms[node.term]];
    const crowded = node.level && leaves.length > 30;
    const beside = +(Math.abs(cos) < 0.7 && Math.abs(cos) > 0.01); // Labels at the top and the foot would meet.
    const label = crowded
      ? { x: (size + 4) * (left ? -1 : 1), dy: "0.35em", "text-anchor": left ? "end" : "start", transform: `rotate(${(node.angle * 180) / Math.PI + 180 * left})` }
      : { y: sin > 0.01 ? size + 15 : -size - 6, x: beside && (left ? 10 : -10), "text-anchor": beside ? (left ? "end" : "start") : "middle" };
    lines.push(make("line", { x1: fromX, y1: fromY, x2: x, y2: y, stroke: shade, "stroke-width": 0.7 + 3 * share, opacity: 0.3 }));
    for (const next of node.below) draw(next, shade, x, y);
    nodes.push(make("g", { ...pressable(() => openTerm(node.term)), transform: `translate(${x} ${y})` },
      make("title", {}, `${text}: ${(node.weight / 100).toFixed(2)}`),
      make("circle", { r: size, fill: shade }),
      make("text", { ...label, "font-size": crowded ? 11.5 : 14, "font-weight": node.level ? 400 : 650 }, clipped(text, crowded ? 16 + 3 * node.level : 22))));
  }

  roots.forEach((root, n) => draw(root, colour(n), 0, 0));
  const middle = make("text", { "text-anchor": "middle", dy: "0.35em", "font-size": 17, "font-weight": 700 }, clipped(name, 22));
  byId("graph").replaceChildren(...lines, ...nodes, middle);
  byId("back").hidden = trail.length < 2;
  byId("mentions").hidden = Boolean(terms);
  byId("mentions").textContent = `Documents with “${name}”`;
}

function openTerm(term) {
  showPortrait({ name: data.terms[term], term });
  goTo("portrait");
}

const subjects = [
  ...data.subjects.map((subject) => ({ ...subject, name: data.subjects.length > 1 ? subject.name : data.where || "Corpus" })),
  ...data.groups,
];
function chooseSubject(place) {
  byId("subject").value = place;
  trail.length = 0;
  showPortrait(subjects[place]);
}
byId("subject").append(...subjects.map((subject, value) => make("option", { value }, clipped(subject.name, 50))));
byId("subject").onchange = (event) => chooseSubject(event.target.value);
byId("depth").onchange = () => showPortrait();
byId("back").onclick = () => trail.pop() && showPortrait();
byId("mentions").onclick = () => searchFor(trail.at(-1).name);
chooseSubject(0);
