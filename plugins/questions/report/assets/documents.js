
// The list of documents, its search, and the open document.
const PAGE = 100;
let matching = [], wanted = [], searched = null, opened = null;

function search() {
  const query = folded(byId("search").value.trim());
  const group = byId("filter").value;
  wanted = query.split(/[\s…]+/).filter(Boolean);
  // A text is also found by the dictionary forms of its significant terms.
  if (query) searched ??= data.documents.map(({ id, text, terms }) => folded([id, ...terms.map(([t]) => data.terms[t]), text].join("\n")));
  const weight = ({ terms }) => terms.find(([term]) => folded(data.terms[term]).includes(query))?.[1] ?? 0;
  matching = data.documents
    .filter((item, n) => (!group || item.groups.includes(+group)) && wanted.every((word) => searched[n].includes(word)))
    .map((item) => [query ? weight(item) : 0, item])
    .sort((a, b) => b[0] - a[0])
    .map(([, item]) => item);
  byId("found").textContent = counted(matching.length, "document");
  byId("list").replaceChildren();
  byId("list").scrollTop = 0;
  listMore();
  if (matching.length) openDocument(matching[0]);
  else byId("document").replaceChildren(make("p", {}, "No document matches."));
}

function listMore() {
  const shown = byId("list").children.length;
  byId("list").append(...matching.slice(shown, shown + PAGE).map((item) =>
    make("button", { class: item === opened ? "open" : "", click: () => openDocument(item) },
      make("span", tinted(colour(item.groups[0]), "dot"), clipped(item.text, 120)),
      make("small", {}, `${item.id} · ${item.terms.slice(0, 4).map(([term]) => data.terms[term]).join(", ")}`))));
}

function searchFor(text, group = "") {
  byId("search").value = text;
  byId("filter").value = group;
  search();
  goTo("documents");
}

function withHits(text) {
  if (!wanted.length) return [text];
  const words = wanted.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("е", "[её]"));
  return text.split(new RegExp(`(${words.join("|")})`, "i")).map((part, n) => (n % 2 ? make("span", { class: "hit" }, part) : part));
}

function marked({ text, marks }) {
  const letters = Array.from(text); // Offsets count code points, and strings here do not.
  const piece = (start, end) => withHits(letters.slice(start, end).join(""));
  const parts = [];
  let done = 0;
  for (const [start, end, place] of marks) {
    if (start < done) continue;
    const type = data.types[place];
    parts.push(piece(done, start), make("mark", { ...tinted(typeColour(type), ""), title: type }, piece(start, end)));
    done = end;
  }
  return [...parts, piece(done)].flat();
}

function openDocument(item) {
  opened = item;
  [...byId("list").children].forEach((row, n) => row.classList.toggle("open", matching[n] === item));
  const { id, terms, guess, cut } = item;
  const predicted = guess ? ` · predicted, ${Math.round(100 * guess[0])}%: ${guess[1].join(", ")}` : "";
  const types = [...new Set(item.marks.map((mark) => data.types[mark[2]]))];
  const termLink = (term) => link(data.terms[term], () => openTerm(term));
  const asGraph = () => {
    showPortrait({ name: id, terms });
    goTo("portrait");
  };
  byId("document").replaceChildren(
    make("h3", {}, id),
    make("p", tinted(colour(item.groups[0]), "dot"), groupsOf(item) + predicted),
    make("div", { class: "text" }, marked(item), cut ? make("small", {}, ` … (cut from ${number(cut)} characters)`) : ""),
    make("div", { class: "tools" }, types.map((type) => make("small", tinted(typeColour(type), "dot"), type.toLowerCase()))),
    make("h4", { class: "tools" }, "Portrait", make("button", { click: asGraph }, "Show as a graph")),
    make("table", {}, terms.map(([term, weight]) => make("tr", {},
      make("td", {}, termLink(term)),
      make("td", { title: (weight / 100).toFixed(2) }, make("span", { class: "bar", style: `width: ${(70 * weight) / terms[0][1]}px` })),
      make("td", {}, joined(branches(term, 100, 1).map((branch) => termLink(branch.term))))))));
  byId("document").scrollTop = 0;
}

let typing;
byId("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, 120);
};
byId("filter").append(make("option", { value: "" }, "All groups"), ...data.groups.map(({ name }, value) => make("option", { value }, clipped(name, 40))));
byId("filter").onchange = search;
byId("list").onscroll = ({ target }) => target.scrollTop + 2 * target.clientHeight > target.scrollHeight && listMore();
search();
