// The live page: fetching screens and their panels, labelling, and building dropped files.
const KEPT_PANELS = 200;
const panels = new Map();
// The labels that have been given and may not be stored yet, and the classes in the keys' order.
const given = new Map();
const classes = [];
let watching = false;
let relating = Promise.resolve();

async function request(path, query = [], options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error(words.offline);
  });
  if (response.ok) return response;
  const { error, hint } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error([error, hint].filter(Boolean).join(": "));
}

async function fetched(at, more = {}) {
  return (await request("page", [...at, ...Object.entries({ speech, ...more })])).text();
}

function prepare() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", dropped);
  addEventListener("change", ({ target }) => {
    if (target.type === "file") upload([...target.files].map((file) => [file, file.name]));
  });
  addEventListener("toggle", ({ target }) => target.open && fillMenu(target), true);
}

async function screenAt(at) {
  at.delete("panel");
  at.delete("menu");
  const html = await fetched(at);
  if (!watching) tell("");
  return html;
}

async function fill(current) {
  if ($("#labelling")) fillLabelBar($("#labelling"));
  if ($("#drop")) watch();
  const talking = $("#talk") ? fillTalk(current) : $("#board") && fillBoard();
  const sections = [...$$("[data-panel]")];
  const late = $("#labelling") && sections.pop();
  await Promise.all([talking, ...sections.map((each) => fillPanel(each, current))]);
  // A long text's related documents take seconds. They are sought for one text at a time, and not
  // for one that was left meanwhile, or they would pile up in the way of the next.
  if (late) await (relating = relating.then(() => current() && fillPanel(late, current)));
}

// A panel is the same for as long as the build is.
async function fillPanel(section, current) {
  const key = [$("main").dataset.build, section.dataset.panel, location.hash].join(" ");
  const body = $(".body", section);
  try {
    const html = panels.get(key) ?? (await fetched(place(), { panel: section.dataset.panel }));
    panels.set(key, html);
    if (panels.size > KEPT_PANELS) panels.delete(panels.keys().next().value);
    if (!html) section.remove();
    body.append(parsed(html));
  } catch (error) {
    body.append(make("p", error.message, { className: "note" }));
  }
  for (const link of $$(".queue .tm a", section.parentNode ?? section)) {
    if (given.has(new URLSearchParams(link.hash.slice(1)).get("id"))) link.parentNode.remove();
  }
  section.removeAttribute("aria-busy");
  settle(section);
  const text = current() && $("#text", section);
  if (text) markHits(text, JSON.parse(text.dataset.hits), JSON.parse(text.dataset.at));
}

async function fillMenu(details) {
  const menu = $(".menu", details);
  if (menu.firstChild) return;
  const html = await fetched(place(), { menu: details.dataset.menu }).catch((error) => {
    tell(error.message, true);
  });
  menu.replaceChildren(parsed(html ?? ""));
  details.classList.toggle("leftward", details.offsetLeft + menu.offsetWidth > innerWidth - 30);
  settle(menu);
}

function submitted(form) {
  const input = $("input", form);
  const text = input.value.trim();
  input.value = "";
  if (text) ({ ask, moves: move, labelling: label })[form.id](text);
}

function fillLabelBar(form) {
  classes.push(...JSON.parse(form.dataset.classes).filter((name) => !classes.includes(name)));
  const own = given.get(form.dataset.id) ?? form.dataset.label;
  // Classes that are digits are their own keys.
  const ratings = classes.every((name) => /^\d$/.test(name));
  (ratings ? classes.toSorted() : classes.slice(0, 9)).forEach((name, at) => {
    const button = make("button", name, { type: "button", ariaPressed: name === own });
    button.dataset.key = ratings ? name : at + 1;
    if (!ratings) button.prepend(make("kbd", at + 1));
    button.onclick = () => label(name);
    $("#classes").append(button);
  });
  $("input", form).dataset.key = "KeyN";
}

// The server stores labels in the background, so the next document opens at once.
async function label(name) {
  const form = $("#labelling");
  if (!form) return;
  const { id, next } = form.dataset;
  form.id = "";
  try {
    await request("label", [], { method: "POST", body: JSON.stringify({ id, label: name }) });
  } catch (error) {
    form.id = "labelling";
    return tell(error.message, true);
  }
  given.set(id, name);
  if (!classes.includes(name)) classes.push(name);
  watch();
  if (!step(1, next)) show();
}

async function dropped(event) {
  event.preventDefault();
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  const loose = [...event.dataTransfer.files].map((file) => [file, file.name]);
  if (!loose.length || !$("#drop")) return;
  upload(entries.every(Boolean) ? (await Promise.all(entries.map(filesOf))).flat() : loose);
}

async function filesOf(entry) {
  const called = (method, owner) => new Promise((done, fail) => owner[method](done, fail));
  if (entry.isFile) return [[await called("file", entry), entry.fullPath]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await called("readEntries", reader)).length; ) found.push(...some);
  return (await Promise.all(found.map(filesOf))).flat();
}

async function upload(files) {
  const body = new FormData();
  for (const [file, name] of files) body.append("files", file, name);
  showBuild({ state: "building", step: words.uploading });
  try {
    await request("upload", [], { method: "POST", body });
    sessionStorage.building = "yes";
    watch();
  } catch (error) {
    showBuild({ state: "failed", error: error.message });
  }
}

async function watch() {
  if (watching) return;
  watching = true;
  try {
    for (let storing = false; ; await new Promise((done) => setTimeout(done, 500))) {
      const news = await (await request("progress")).json();
      const waiting = Object.keys(news.labels).length;
      if (news.uploads || sessionStorage.building) showBuild(news);
      if (waiting) tell(`${words.saving} ${waiting}`);
      else if (storing) tell(news.error ?? words.saved, Boolean(news.error));
      if (storing && !waiting) given.clear();
      if (storing && !waiting && $(".queue")) show();
      storing = waiting > 0;
      if (news.state !== "building") break;
    }
    sessionStorage.removeItem("building");
  } catch (error) {
    tell(error.message, true);
  }
  watching = false;
}

function showBuild({ state, step, done, total, error, hint, skipped = [], notes = [] }) {
  const box = $("#build");
  if (!box || state === "idle") return;
  const [line, bar, ...old] = box.children;
  const remarks = skipped.slice(0, 20).map((each) => `${words.skipped} ${each.id}: ${each.reason}`);
  if (state === "done" && !remarks.length && !notes.length) return go("#screen=overview");
  old.forEach((each) => each.remove());
  box.hidden = false;
  box.className = state;
  bar.hidden = state !== "building";
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
  line.textContent = { building: step ?? words.building, failed: error }[state] ?? "";
  for (const text of [hint, ...remarks, ...notes].filter(Boolean)) {
    box.append(make("p", text, { className: "note" }));
  }
  if (state === "done") box.append(make("a", words.open, { href: "#", className: "button" }));
}
