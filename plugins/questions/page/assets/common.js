// Moving between screens. The screens themselves come as HTML, from the server or from the file.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const asked = navigator.languages.map((code) => code.slice(0, 2).toLowerCase());
const speech = asked.find((code) => code in WORDING) ?? "en";
const words = WORDING[speech];
const place = () => new URLSearchParams(location.hash.slice(1));
const remember = (more) => history.replaceState({ ...history.state, ...more }, "");
// Anything with more links than this is one stop of the Tab key, and the arrows move inside it.
const FEW_LINKS = 6;
let visit = 0;

function make(name, text, attributes = {}) {
  return Object.assign(document.createElement(name), { textContent: text }, attributes);
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function tell(text, failed = false) {
  Object.assign($("#status"), { textContent: text, className: failed ? "failed" : "" });
}

function go(address, state = {}) {
  remember({ scroll: scrollY, focus: document.activeElement?.getAttribute("href") });
  history.pushState(state, "", address);
  return show();
}

async function show() {
  const mine = ++visit;
  const state = history.state ?? {};
  const current = () => mine === visit;
  document.body.setAttribute("aria-busy", "true");
  try {
    const html = await screenAt(place());
    if (!current()) return;
    const old = $("#ask input:focus");
    $("#page").replaceChildren(parsed(html));
    $("nav [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
    scrollTo(0, 0);
    if (mine > 1) $("h1").focus({ preventScroll: true });
    if (old && (old.value || place().has("line"))) {
      Object.assign($("#ask input"), { value: old.value }).focus();
    }
    showSteps(state.queue);
    const filling = fill(current);
    document.title = `${$("h1").textContent} · ${$("#brand").textContent}`;
    await filling;
    if (!current()) return;
    if (state.scroll) scrollTo(0, state.scroll);
    const left = $$("main a").find((link) => link.getAttribute("href") === state.focus);
    if (left && document.activeElement === $("h1")) left.focus({ preventScroll: true });
  } catch (error) {
    if (current()) tell(error.message, true);
  }
  if (current()) document.body.removeAttribute("aria-busy");
}

function settle(root) {
  const links = $$("a", root);
  if (links.length <= FEW_LINKS) return;
  root.dataset.roving = "";
  for (const link of links) link.setAttribute("tabindex", -1);
  for (const group of [root, ...$$(".tm-wheel, .tm-outline", root)]) {
    $("a", group)?.setAttribute("tabindex", 0);
  }
  for (const button of $$("a.button", root)) button.removeAttribute("tabindex");
}

function rove(group, key) {
  const links = $$("a", group).filter((link) => link.getClientRects().length);
  const at = links.indexOf(document.activeElement);
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  const to = { Home: 0, End: links.length - 1 }[key] ?? at + steps[key];
  if (at < 0 || Number.isNaN(to)) return false;
  if (links[to]) {
    links[at].setAttribute("tabindex", -1);
    links[to].setAttribute("tabindex", 0);
    links[to].focus();
  }
  return true;
}

// The reader. Offsets count code points, as Python's do.
function markHits(root, hits, at) {
  const text = $(".tm-text", root);
  const first = Number($("[data-first]", root).dataset.first);
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let start = first;
  for (const node of nodes) {
    const letters = [...node.data];
    const end = start + letters.length;
    const inside = [at, ...hits].filter(([a, b]) => a < end && b > start && a < b);
    const cuts = [start, end, ...inside.flat().filter((cut) => start < cut && cut < end)];
    const pieces = [...new Set(cuts)].sort((a, b) => a - b).map((from, number, all) => {
      const piece = letters.slice(from - start, (all[number + 1] ?? end) - start).join("");
      const span = piece && inside.find(([a, b]) => a <= from && from < b);
      return span ? make("mark", piece, { className: span === at ? "hit here" : "hit" }) : piece;
    });
    if (inside.length) node.replaceWith(...pieces);
    start = end;
  }
  const here = $(".here", text);
  if (here?.getBoundingClientRect().bottom > innerHeight - 80) here.scrollIntoView({ block: "center" });
}

function showSteps(queue) {
  const at = queue?.indexOf(location.hash) ?? -1;
  if (at < 0 || queue.length < 2 || !$("#position")) return;
  $("#position").textContent = `${at + 1} / ${queue.length}`;
  for (const button of $$("[data-step]")) {
    button.hidden = false;
    button.disabled = !queue[at + Number(button.dataset.step)];
  }
}

// Reading on takes the present document's place in the history, so that Back leads to the list.
function step(by, otherwise) {
  const { queue = [], list } = history.state ?? {};
  const at = queue.indexOf(location.hash);
  const next = at < 0 ? otherwise : (queue[at + by] ?? list);
  if (!next) return;
  history.replaceState({ queue, list }, "", next);
  return show();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const button = event.target.closest("button");
  for (const menu of $$("details[open]")) if (!menu.contains(event.target)) menu.open = false;
  if (button?.id === "skip") $("h1").focus();
  if (button?.dataset.step) step(Number(button.dataset.step));
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = link.getAttribute("href");
  if (follow(link, new URLSearchParams(address.slice(1)))) return;
  const beside = $$("a[href^='#id=']", link.closest("section, .answer") ?? link);
  const queue = [...new Set(beside.map((other) => other.getAttribute("href")))];
  const staying = link.hasAttribute("data-stay") ? { scroll: scrollY } : {};
  go(address, link.closest(".parts") ? {} : { queue, list: location.hash || "#", ...staying });
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (key === "Escape") {
    const menu = $("details[open]");
    if (menu) menu.open = false;
    (menu ? $("summary", menu) : target.matches("input") && $("h1"))?.focus?.({ preventScroll: true });
  }
  if (target.matches("input")) return;
  const group = target.closest("[data-roving]");
  // A letter's key is known by its place, so that it works in any layout.
  const keys = [key, event.code];
  const keyed = $$("[data-key]").find((each) => !each.hidden && keys.includes(each.dataset.key));
  if (group && rove(group, key)) event.preventDefault();
  else if (key === "/" || event.code === "Slash") $("#ask input").focus(), event.preventDefault();
  else if (keyed && !event.repeat) keyed.focus(), keyed.click(), event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (!form.dataset.go) return submitted(form);
  const address = new URLSearchParams(new FormData(form));
  for (const input of $$("[data-prefix]", form)) {
    if (input.value.trim()) address.append("where", input.dataset.prefix + input.value.trim());
  }
  go(`#${address}`);
});

async function start() {
  document.documentElement.lang = speech;
  history.scrollRestoration = "manual";
  addEventListener("popstate", show);
  addEventListener("scrollend", () => remember({ scroll: scrollY }));
  document.body.setAttribute("aria-busy", "true");
  await prepare();
  show();
}
