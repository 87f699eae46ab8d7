// One pair in full. Users' text only ever becomes text nodes.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const text = (content, attributes = {}) => html("bdi", attributes, content);
const table = (header, rows) => html("table", {}, header && html("tr", {}, header.map((cell) => html("th", {}, cell))), rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))));
const section = (title, content) => content && [html("h3", {}, title), content];
const signed = (number) => html("span", { class: number > 0 ? "for" : "against" }, (number > 0 ? "+" : "") + number.toFixed(1));
const clipped = (content, most) => ([...content].length > most ? [...content].slice(0, most - 1).join("") + "…" : content);

const heading = (entity) => html("div", {}, entity ? [html("h2", {}, text(nameOf(entity))), entity.label && text(entity.id, { class: "dim" })] : html("h2", { class: "dim" }, "No candidate"));
const valueTable = (entity) => html("div", {}, entity && table(null, entity.values.slice(0, 40).map((row) => [text(shortName(row.property), { class: "dim" }), text(row.value)])));

function evidenceLine(pair) {
  const { left, right, confidence, ...parts } = weighed(pair) ?? {};
  const kinds = Object.entries(parts).filter(([, part]) => Math.abs(part) >= 0.05).sort((a, b) => b[1] - a[1]);
  return kinds.length > 0 && html("div", {}, kinds.map(([kind, part]) => [`${kind} `, signed(part), " \u2003"]));
}

function agreementTable(pair) {
  const held = (entity, names) => entity.values.filter((row) => row.property === names || names.split(", ").includes(row.property)).map((row) => row.value).join(", ");
  const cells = (entity, names) => [text(shortName(names), { class: "dim" }), text(clipped(held(entity, names), 90))];
  const rows = (agreements.get(`${pair.left.number} ${pair.right.number}`) ?? []).toSorted((a, b) => b.log_odds - a.log_odds);
  return rows.length > 0 && table(null, rows.map((row) => [...cells(pair.left, row.left_property), html("nobr", {}, signed(row.log_odds)), ...cells(pair.right, row.right_property)]));
}

function neighboursOf(entity) {
  const found = new Map();
  for (const edge of entity.edges) {
    const isHead = edge.head === entity.number;
    const neighbour = entities.get(isHead ? edge.tail : edge.head);
    if (neighbour !== entity) found.set(neighbour, [...(found.get(neighbour) ?? []), (isHead ? "" : "^") + shortName(edge.relation) + (edge.values ? ` (${edge.values})` : "")]);
  }
  return found;
}

// Matched neighbours come first, level with each other. Red ones are linked to an entity that the other lacks.
function neighbourhoods(pair) {
  const MOST = 10, STEP = 32, WIDTH = 900;
  const sides = [pair.left, pair.right].map((entity) => (entity ? neighboursOf(entity) : new Map()));
  const shared = [...sides[0].keys()].flatMap((neighbour) => neighbour.links.filter((link) => sides[1].has(link.right)).slice(0, 1));
  const columns = sides.map((side, index) => {
    const first = shared.map((link) => (index ? link.right : link.left));
    return [...first, ...[...side.keys()].filter((neighbour) => !first.includes(neighbour))];
  });
  const count = Math.min(MOST, Math.max(...columns.map((column) => column.length)));
  if (!count) return null;
  const y = (row) => 22 + row * STEP, middle = y((count - 1) / 2);
  const shapes = shared.slice(0, MOST).map((_, row) => svg("path", { class: "shared", d: `M 400 ${y(row)} H 500` }));
  columns.forEach((column, index) => {
    const x = (offset) => (index ? WIDTH - offset : offset), anchor = index ? "start" : "end";
    column.slice(0, MOST).forEach((neighbour, row) => {
      const state = row < shared.length ? "shared" : neighbour.links.length ? "missed" : "";
      shapes.push(
        svg("path", { d: `M ${x(12)} ${middle} C ${x(90)} ${middle} ${x(60)} ${y(row)} ${x(150)} ${y(row)} H ${x(400)}` }),
        svg("circle", { class: state, cx: x(400), cy: y(row), r: 5 }),
        svg("text", { x: x(390), y: y(row) - 5, "text-anchor": anchor }, clipped(nameOf(neighbour), 34), svg("title", {}, neighbour.id)),
        svg("text", { class: "relation", x: x(390), y: y(row) + 11, "text-anchor": anchor }, clipped(sides[index].get(neighbour).join(", "), 40), svg("title", {}, sides[index].get(neighbour).join(", "))),
      );
    });
    shapes.push(svg("circle", { class: "centre", cx: x(12), cy: middle, r: 9 }));
  });
  const caption = `${shared.length} matched (green), of ${columns[0].length} and ${columns[1].length}. Red: linked, but not to a neighbour of the other. Grey: unlinked. ^ is an incoming edge.`;
  return html("div", {}, svg("svg", { viewBox: `0 0 ${WIDTH} ${y(count)}`, role: "img", "aria-label": caption }, shapes), html("div", { class: "dim" }, caption));
}
