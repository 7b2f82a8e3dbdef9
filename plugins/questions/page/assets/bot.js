// The bot: questions, their completion, and the game.
const KEPT_ANSWERS = 12;
const random = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const stored = (name, otherwise) => JSON.parse(sessionStorage[name] ?? "null") ?? otherwise;
let completing = 0;

function store(name, value) {
  try {
    sessionStorage[name] = JSON.stringify(value);
  } catch {
    sessionStorage.removeItem(name); // It is too long to outlast a reload.
  }
}

// A line that the user did not type or choose may only read the workspace.
async function replyTo(line, conversation, typed, where = place().getAll("where")) {
  const query = Object.entries({ speech, conversation, ...(typed ? { typed } : {}) });
  query.push(...where.map((condition) => ["where", condition]));
  return (await request("page/ask", query, { method: "POST", body: line })).text();
}

function addressOf(line) {
  const where = place().getAll("where").map((condition) => ["where", condition]);
  return `#${new URLSearchParams([["line", line], ...where])}`;
}

function ask(line) {
  complete("");
  go(addressOf(line), { typed: line });
}

// The newest answer is on top. Its place in the history keeps it, with those before it.
async function fillTalk(current) {
  const state = history.state ?? {};
  const line = state.typed ?? place().get("line");
  let talk = state.talk ?? stored("talk", []);
  const draw = (...exchanges) => {
    $("#talk").replaceChildren(
      ...exchanges.map(([question, html]) => {
        const section = make("section", "", { ariaBusy: html ? null : "true" });
        section.append(question ? make("h2", question) : "", make("div", "", { className: "body" }));
        section.lastChild.append(parsed(html));
        settle(section);
        return section;
      }),
    );
  };
  if (!state.talk && (line || !talk.length)) {
    if (!state.typed || !sessionStorage.conversation) store("conversation", random());
    remember({ typed: null }); // A reload must not run it again with the owner's rights.
    draw([line, ""], ...talk);
    const html = await replyTo(line ?? words.hello, stored("conversation"), Boolean(state.typed));
    talk = [[line, html], ...talk].slice(0, KEPT_ANSWERS);
    store("talk", talk);
    if (!current()) return;
    // A follow-up means nothing by itself, so the address has the command that it stood for.
    const understood = line && $(".answer", parsed(html)).dataset.line;
    const address = understood && !understood.includes("...") ? addressOf(understood) : "";
    history.replaceState({ talk }, "", address || location.hash);
  }
  draw(...talk);
}

function follow(link, target) {
  if (!target.has("line") || !link.closest("main")) return false;
  (link.closest("#board") ? move : ask)(target.get("line"));
  return true;
}

async function move(line) {
  if (!sessionStorage.game) store("game", random());
  const typing = document.activeElement.closest("#moves");
  const chosen = $$("#board a").indexOf(document.activeElement);
  try {
    const html = await replyTo(line, stored("game"), true, []);
    // What is no move leaves the board as it was.
    if (!$("table", parsed(html))) return tell(parsed(html).querySelector(".tm").textContent, true);
    tell("");
    store("board", html);
    if (!$("#board")) return;
    await fillBoard();
    if (!typing && chosen >= 0) ($$("#board a")[chosen] ?? $("#moves input")).focus();
  } catch (error) {
    tell(error.message, true);
  }
}

function fillBoard() {
  for (const button of $$("[data-move]")) button.onclick = () => move(button.dataset.move);
  if (!sessionStorage.board) return move($$("[data-move]").at(-1).dataset.move);
  $("#board").replaceChildren(parsed(stored("board")));
}

async function complete(line) {
  const mine = ++completing;
  const [input, list] = [$("#ask input"), $("#completions")];
  const asking = line.trim() && request("complete", { line }).then((response) => response.json());
  const { completions = [] } = await Promise.resolve(asking).catch(() => ({}));
  if (mine !== completing) return;
  const fresh = completions.filter((each) => [...line].slice(each.start).join("") !== each.text);
  const items = fresh.slice(0, 8).map(({ text, start, about }, number) => {
    const item = make("li", text, { role: "option", id: `completion-${number}` });
    item.append(make("small", about));
    item.onmousedown = (event) => {
      event.preventDefault();
      input.value = [...line].slice(0, start).join("") + text + (text.endsWith("=") ? "" : " ");
      complete(text.endsWith("=") ? input.value : "");
    };
    return item;
  });
  list.replaceChildren(...items);
  list.hidden = !items.length;
  Object.assign(input, { role: "combobox", ariaExpanded: !list.hidden });
}

addEventListener("input", ({ target }) => target.closest("#ask") && complete(target.value));
addEventListener("focusout", ({ target }) => target.closest("#ask") && complete(""));
addEventListener(
  "keydown",
  (event) => {
    const items = event.target.closest("#ask") ? $$("#completions li") : [];
    const at = items.findIndex((item) => item.ariaSelected);
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!items.length) return;
    if (by) {
      const chosen = items.at(at < 0 ? Math.min(by, 0) : (at + by) % items.length);
      for (const item of items) item.ariaSelected = item === chosen ? "true" : null;
      event.target.setAttribute("aria-activedescendant", chosen.id);
    } else if ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && at >= 0)) {
      items[Math.max(at, 0)].onmousedown(event);
    } else if (event.key === "Escape") {
      complete("");
    } else {
      return;
    }
    event.preventDefault();
  },
  true,
);
