
// The map of documents. Each language has its own space, and so its own panel.
const canvas = byId("dots");
const panel = canvas.width / data.languages.length;
const pointOf = ({ lang, at }) => [panel * lang + 60 + (panel - 120) * at[0], 70 + (canvas.height - 110) * at[1]];
const radius = Math.max(3.5, Math.min(12, 250 / Math.sqrt(data.documents.length)));
let singled = null;

function drawMap() {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.lineWidth = radius / 2.5;
  for (const item of data.documents) {
    pen.globalAlpha = singled === null || item.groups.includes(singled) ? 0.8 : 0.06;
    pen.fillStyle = pen.strokeStyle = colour(item.groups[0]);
    pen.beginPath();
    pen.arc(...pointOf(item), radius, 0, 2 * Math.PI);
    if (item.guess) pen.stroke();
    else pen.fill();
  }
  Object.assign(pen, { globalAlpha: 1, fillStyle: "#5f6b7a", font: "28px system-ui, sans-serif" });
  data.languages.forEach(({ name }, n) => {
    if (data.languages.length > 1) pen.fillText(name, n * panel + 20, 40);
    if (n) pen.fillRect(n * panel, 20, 1, canvas.height);
  });
  [...byId("legend").children].forEach((key, n) => key.classList.toggle("faint", singled !== null && singled !== n));
}

function dotAt(event) {
  const scale = canvas.width / canvas.clientWidth;
  let [nearest, least] = [null, 3 * radius + 10];
  for (const item of data.documents) {
    const [x, y] = pointOf(item);
    const distance = Math.hypot(x - scale * event.offsetX, y - scale * event.offsetY);
    if (distance < least && (singled === null || item.groups.includes(singled))) [nearest, least] = [item, distance];
  }
  return nearest;
}

canvas.onmousemove = (event) => {
  const [item, tip] = [dotAt(event), byId("tip")];
  tip.hidden = !item;
  canvas.style.cursor = item ? "pointer" : "";
  if (!item) return;
  tip.textContent = `${item.id} · ${groupsOf(item)}\n${clipped(item.text, 140)}`;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - 360)}px`;
  tip.style.top = `${event.clientY + 14}px`;
};
canvas.onmouseleave = () => (byId("tip").hidden = true);
canvas.onclick = (event) => {
  const item = dotAt(event);
  if (!item) return;
  openDocument(item);
  goTo("documents");
};
byId("legend").append(...data.groups.map((group, n) => make("button", {
  ...tinted(colour(n), "link dot"),
  click() {
    singled = singled === n ? null : n;
    drawMap();
  },
}, clipped(group.name, 40))));
drawMap();
