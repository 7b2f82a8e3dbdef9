// The saved report. It works nothing out: it looks up what the commands gave, and fills in blanks.
const SHOWN = 100;
const CONTEXT = 80;
// The broken words at the ends of a context that was cut.
const opening = new RegExp(`^(?=.{${CONTEXT}})\\S*\\s`, "su");
const closing = new RegExp(`\\s\\S*$(?<=.{${CONTEXT}})`, "su");
const key = (address) => new URLSearchParams(address.replace(/^#/, "")).toString();
const keyed = (table) => new Map(Object.entries(table).map(([at, value]) => [key(at), value]));
const letters = new Map();
let saved, screens, lists, quotes, entries, documents;

async function prepare() {
  const text = atob($("#data").textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  saved = await new Response(stream).json();
  [screens, lists, quotes] = [saved.screens[speech], saved.lists, saved.quotes].map(keyed);
  const loose = saved.words.map(([word, entry]) => [folded(word), entry]);
  entries = new Map([...loose, ...saved.words]);
  documents = new Map(saved.documents.map((row) => [row[0], row]));
}

function folded(word) {
  return word.toLowerCase().replaceAll("ё", "е").replaceAll("’", "'");
}

function screenAt(at) {
  const blanks = { id: "reader", name: "term", term: "term", where: "documents" };
  const blank = blanks[Object.keys(blanks).find((name) => at.has(name))] ?? "overview";
  return screens.get(`${at}`) ?? screens.get(`screen=${blank}`);
}

function fill() {
  const at = place();
  const term = at.get("name") ?? at.get("term");
  const entry = term && saved.entries[entries.get(term) ?? entries.get(folded(term))];
  if (at.has("id")) fillReader(at, entry);
  else if ($(".lines")) fillLines(term ?? "", entry);
  else if ($(".list")) fillList(at);
  $$("section").forEach(settle);
}

function hitsOf(entry) {
  const flat = entry?.[3] ?? [];
  return Array.from({ length: flat.length / 3 }, (_, at) => flat.slice(3 * at, 3 * at + 3));
}

function fillFigures(section, numbers) {
  $$(".tm-number", section).forEach((cell, at) => {
    cell.textContent = numbers[at].toLocaleString(speech);
  });
}

// Copies a blank row for each item, some at a time.
function repeat(blank, items, fillRow) {
  const [list, section] = [blank.parentNode, blank.closest("section")];
  const more = make("button", words.more);
  let done = 0;
  more.onclick = () => {
    for (const item of items.slice(done, (done += SHOWN))) {
      fillRow(list.appendChild(blank.cloneNode(true)), item);
    }
    more.hidden = done >= items.length;
    settle(section);
  };
  blank.remove();
  section.append(more);
  more.onclick();
}

function note(section, text) {
  section.append(make("p", text, { className: "note" }));
}

function fillLines(term, entry) {
  const section = $(".lines");
  $("h1").textContent = term;
  if (Object.hasOwn(saved.neighbours, term)) {
    if ($(".neighbours")) repeat($(".neighbours tr"), saved.neighbours[term], fillNeighbour);
  } else {
    $(".neighbours")?.remove();
    if (!$(".links")) section.classList.add("wide");
  }
  if (!entry?.[1]) {
    $(".body", section).remove();
    return note(section, entry ? words.no_mentions : words.unlisted);
  }
  const hits = hitsOf(entry);
  fillFigures(section, entry.slice(1));
  repeat($("li", section), hits, (row, [part, start, end]) => {
    const [number, first, , html] = saved.parts[part];
    if (!letters.has(part)) letters.set(part, [...$(".tm-text", parsed(html)).textContent]);
    const cut = (a, b) => letters.get(part).slice(Math.max(a - first, 0), b - first).join("");
    const [id] = saved.documents[number];
    $("a", row).href = `#${new URLSearchParams({ id, at: `${start}-${end}`, term })}`;
    $(".tm-before span", row).textContent = cut(start - CONTEXT, start).replace(opening, "…");
    $("mark", row).textContent = cut(start, end);
    $(".tm-after span", row).textContent = cut(end, end + CONTEXT).replace(closing, "…");
    $("cite", row).textContent = id;
  });
  if (hits.length < entry[1]) note(section, words.some_lines);
}

function fillNeighbour(row, [term, score]) {
  const decimals = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  Object.assign($("a", row), { textContent: term, href: `#${new URLSearchParams({ term })}` });
  if (!entries.has(term)) $("a", row).replaceWith(term);
  $("rect", row).setAttribute("width", `${100 * Math.max(score, 0)}%`);
  $("svg", row).nextSibling.data = score.toLocaleString(speech, decimals);
}

function fillList(at) {
  const section = $(".list");
  const [count, numbers] = lists.get(`${at}`) ?? [0, []];
  if (at.has("where")) $("#heading").append(make("p", at.getAll("where").join(", ")));
  fillFigures(section, [count]);
  repeat($("blockquote", section), numbers, (row, number) => {
    const [id, title] = saved.documents[number];
    $("a", row).href = `#${new URLSearchParams({ id })}`;
    $("p", row).textContent = title;
    $("cite", row).textContent = id;
  });
  if (numbers.length < count) note(section, words.some_documents);
}

function fillReader(at, entry) {
  const id = at.get("id");
  const [, title, values = [], first, count] = documents.get(id) ?? [];
  const span = quotes.get(`${at}`) ?? at.get("at")?.split("-").map(Number);
  const own = title === undefined ? [] : saved.parts.slice(first, first + count);
  const found = own.findIndex(([, start, end]) => !span || (start <= span[0] && span[0] < end));
  $("h1").textContent = title || id;
  $("#heading").append(make("p", id));
  $$(".fields tr").forEach((row, number) => {
    if (values[number]) row.cells[1].textContent = values[number];
    else row.remove();
  });
  if (!$(".fields tr")) $(".fields")?.remove();
  if (found < 0) return note($(".reading"), words.left_out);
  $("#text").append(parsed(own[found][3]));
  const hits = hitsOf(entry).filter(([part]) => part === first + found);
  markHits($("#text"), hits.map((hit) => hit.slice(1)), span ?? [0, 0]);
}

function follow() {
  return false;
}

function submitted(form) {
  const input = $("input", form);
  const term = input.value.trim().replace(/\s+/g, " ");
  input.value = "";
  const named = new URLSearchParams({ name: term });
  if (term) go(`#${screens.has(`${named}`) ? named : new URLSearchParams({ term })}`);
}
