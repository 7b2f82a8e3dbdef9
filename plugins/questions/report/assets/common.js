"use strict";
// Users' text reaches the page only as text nodes, through `make`.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PALETTE = ["#2f6fba", "#e07b25", "#2e9662", "#cf4450", "#8560b8", "#1c9aa8", "#c2539b", "#8f9422", "#8c6248", "#51607a"];
const SVG_TAGS = new Set(["g", "line", "path", "circle", "text", "title"]);
const TYPE_COLOURS = { PERSON: PALETTE[0], ORG: PALETTE[1], PLACE: PALETTE[2] };

const colour = (n) => PALETTE[n] ?? `hsl(${(n * 137.5) % 360} 55% ${n % 2 ? 38 : 62}%)`;
const typeColour = (type) => TYPE_COLOURS[type] ?? colour(3 + data.types.indexOf(type));
const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const clipped = (text, most) => (text.length > most ? text.slice(0, most - 1).trimEnd() + "…" : text);
const folded = (text) => text.toLowerCase().replaceAll("ё", "е");
const tinted = (shade, name) => ({ class: name, style: `--colour: ${shade}` });

function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

// The attributes of a drawn node that answers to the mouse and to the keyboard.
const pressable = (click) => ({
  class: "node", tabindex: 0, role: "button", click, keydown: (event) => event.key === "Enter" && click(),
});
const link = (text, click) => make("button", { class: "link", click }, text);
const groupsOf = (item) => item.groups.map((n) => data.groups[n].name).join(", ");
const joined = (items) => items.flatMap((item, place) => (place ? [" ", item] : [item]));
const goTo = (id) => byId(id).scrollIntoView();
