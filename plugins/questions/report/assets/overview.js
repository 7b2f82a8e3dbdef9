
// The overview, and a link in the header to every section that the page has.
const total = (name) => data.languages.reduce((sum, language) => sum + (language[name] ?? 0), 0);
const figures = [
  [number(data.documents.length), `documents in ${data.languages.map(({ name }) => name).join(", ")}`],
  [number(total("words")), "words"],
  [number(total("terms")), "distinct terms"],
  [number(data.network.names), "named entities"],
  [number(total("duplicates")), "duplicates"],
  ...data.languages.filter(({ accuracy }) => accuracy).map(({ accuracy, name }) =>
    [`${Math.round(100 * accuracy)}%`, `held-out accuracy${data.languages.length > 1 ? `, ${name}` : ""}`]),
];
byId("figures").append(...figures.map(([value, name]) => make("div", {}, make("b", {}, value), name)));

const largest = Math.max(...data.groups.map(({ size }) => size));
const kinds = new Set(data.groups.map(({ cluster }) => data.by ?? (cluster ? "Theme" : "Class")));
byId("groups").append(
  make("tr", {}, [[...kinds].join(" or "), "Documents", "Significant terms"].map((name) => make("th", {}, name))),
  ...data.groups.map(({ name, size, terms }, n) => make("tr", tinted(colour(n), ""),
    make("td", { class: "dot" }, link(clipped(name, 30), () => {
      chooseSubject(data.subjects.length + n);
      goTo("portrait");
    })),
    make("td", {}, make("span", { class: "bar", style: `width: ${(110 * size) / largest}px` }), link(number(size), () => searchFor("", n))),
    make("td", {}, joined(terms.slice(0, 7).map(([term]) => link(data.terms[term], () => openTerm(term))))))));

if (data.where) Object.assign(byId("where"), { hidden: false, textContent: `Only the documents with ${data.where}.` });
byId("fields").parentNode.hidden = !data.fields.length;
byId("fields").append(
  make("tr", {}, ["Field", "Kind", "Documents", "Values"].map((name) => make("th", {}, name))),
  ...data.fields.map((cells) => make("tr", {}, cells.map((cell) => make("td", {}, number(cell))))));

document.querySelector("nav").append(...[...document.querySelectorAll("main > section")].map((section) =>
  make("a", { href: `#${section.id}` }, section.querySelector("h2").textContent)));
