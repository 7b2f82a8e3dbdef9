
// The entity network.
function drawNetwork({ nodes, edges }) {
  const most = Math.max(...nodes.map((node) => node[2]));
  const strongest = Math.max(1, ...edges.map((edge) => edge[2]));
  const points = nodes.map(([, , , x, y]) => [90 + 940 * x, 30 + 570 * y]);
  const lines = edges.map(([a, b, count, kind]) =>
    make("line", {
      x1: points[a][0], y1: points[a][1], x2: points[b][0], y2: points[b][1],
      stroke: kind ? "#51607a" : "#ccd3dc", "stroke-width": 1 + 3 * Math.sqrt(count / strongest),
    }, make("title", {}, `${nodes[a][0]} – ${kind || "named with"} – ${nodes[b][0]}`)));
  const dots = nodes.map(([name, type, count], place) => {
    const r = 4 + 11 * Math.sqrt(count / most);
    return make("g", { ...pressable(() => choose(place)), transform: `translate(${points[place]})` },
      make("title", {}, `${name}: ${counted(count, "document")}`),
      make("circle", { r, fill: typeColour(type), stroke: "#fff" }),
      make("text", { y: r + 13, "text-anchor": "middle", "font-size": 12.5 }, clipped(name, 24)));
  });
  let chosen = null;

  function choose(place) {
    chosen = place === chosen ? null : place;
    const own = edges.filter(([a, b]) => a === chosen || b === chosen);
    const near = new Set([chosen, ...own.flatMap(([a, b]) => [a, b])]);
    dots.forEach((dot, n) => dot.classList.toggle("faint", chosen !== null && !near.has(n)));
    lines.forEach((line, n) => line.classList.toggle("faint", chosen !== null && !own.includes(edges[n])));
    if (chosen === null) return byId("ties").replaceChildren();
    const name = nodes[chosen][0];
    byId("ties").replaceChildren(
      make("button", { click: () => searchFor(name) }, `Documents with “${name}”`),
      ...own.map(([a, b, count, kind]) => make("small", {},
        kind ? `${nodes[a][0]} → ${kind} → ${nodes[b][0]}` : `with ${nodes[a + b - chosen][0]} in ${counted(count, "sentence")}`)));
  }

  byId("network").replaceChildren(...lines, ...dots);
  const names = { PERSON: "People", ORG: "Organisations", PLACE: "Places" };
  byId("entity-types").append(...Object.entries(names).map(([type, name]) => make("span", tinted(typeColour(type), "dot"), name)));
}

if (data.network.nodes.length) drawNetwork(data.network);
else byId("network").parentNode.replaceChildren("The documents name no people, organisations or places.");
