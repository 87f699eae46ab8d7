// The lists, the header and the keys.
const SHOWN = 100;
const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const state = { tab: queue.length ? "Queue" : "Links", place: 0, items: [], picking: null, verdicts: verdicts() };

// An item is a pair, and the entity whose candidates are offered. One end may be missing.
const unmatched = [...entities.values()].filter((entity) => entity.listed && entity.wanted && !entity.links.length);
const asItem = (pair) => ({ left: pair.left, right: pair.right, own: pair.left });
const tabs = {
  Queue: queue.map(asItem),
  Links: links.filter((link) => link.left.wanted || link.right.wanted).map(asItem),
  Unmatched: unmatched.map((own) => ({ ...pairOf(own, own.candidates.length ? otherEnd(candidatesOf(own)[0], own) : undefined), own })),
  Relations: [],
};
const isPair = (item) => item?.left && item?.right;
const verdictOf = (item) => (isPair(item) ? state.verdicts.get(keyOf(item.left.id, item.right.id)) : undefined);
const verdictWord = (item) => (verdictOf(item)?.isNew ? (verdictOf(item).accepted ? "accepted" : "rejected") : "");
const current = () => state.items[state.place];

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (entity) => (entity ? (entity.words ??= `${entity.id} ${entity.label ?? ""}`.toLowerCase()) : "");
  const matches = (...ends) => words.every((word) => ends.some((end) => textOf(end).includes(word)));
  const own = state.picking?.own;
  state.items = own
    ? [...entities.values()].filter((entity) => entity.right !== own.right && matches(entity)).map((entity) => ({ ...pairOf(own, entity), own }))
    : tabs[state.tab].filter((item) => matches(item.left, item.right));
  state.place = 0;
}

function drawList() {
  const first = Math.max(0, state.place - SHOWN / 2);
  const rows = state.items.slice(first, first + SHOWN).map((item, offset) => {
    const confidence = isPair(item) ? confidenceOf(item) : undefined;
    const classes = `row ${first + offset === state.place ? "on" : ""} ${state.tab === "Links" && confidence * 100 < byId("slider").value ? "below" : ""}`;
    return html("div", { class: classes, click: () => go(first + offset) },
      text(nameOf(item.own)), html("span", { class: "dim" }, confidence?.toFixed(2)),
      text(isPair(item) ? nameOf(otherEnd(item, item.own)) : "no candidate", { class: "dim" }), html("span", { class: verdictWord(item) }, verdictWord(item)));
  });
  const more = state.items.length - first - rows.length;
  byId("list").replaceChildren(...rows, more > 0 ? html("p", {}, html("button", { click: () => go(first + SHOWN) }, `${count(more)} more`)) : "");
  byId("list").querySelector(".on")?.scrollIntoView({ block: "nearest" });
  byId("tabs").replaceChildren(...(state.picking
    ? [html("span", {}, "Pick the counterpart of ", text(nameOf(state.picking.own)), ". Enter takes it, Esc goes back.")]
    : Object.entries(tabs).map(([tab, items]) => html("button", { class: tab === state.tab ? "on" : "", click: () => show(tab) }, items.length ? `${tab} ${count(items.length)}` : tab))));
}

function relationMap() {
  const share = (value) => [html("meter", { value }), ` ${Math.round(value * 100)}%`];
  const rows = rowsOf(data.relations).map((row) => [text(shortName(row.left)), text(shortName(row.right)), [row.direction === "inverse" ? "inverse relation" : row.kind, row.factor && row.factor !== 1 ? ` × ${row.factor}` : ""], count(row.support), share(row.left_share), share(row.right_share)]);
  return [html("h2", {}, "Corresponding relations and properties"), table(["Left", "Right", "Kind", "Support", "Of the left", "Of the right"], rows)];
}

function pairDetail(item) {
  const link = isPair(item) && linkOf(item), confidence = isPair(item) ? confidenceOf(item) : undefined;
  const offers = candidatesOf(item.own).slice(0, 9).map((pair, index) => {
    const other = otherEnd(pair, item.own), taker = other.links.map((taken) => otherEnd(taken, other)).find((end) => end !== item.own);
    return [html("button", { click: () => pick(other) }, String(index + 1)), text(nameOf(other)), pair.confidence.toFixed(2), html("span", { class: "dim" }, taker && ["linked to ", text(nameOf(taker))])];
  });
  return [
    html("div", { class: "pair" }, heading(item.left), heading(item.right)),
    html("div", { class: "verdict" },
      confidence !== undefined && html("strong", {}, `Confidence ${confidence.toFixed(2)}`),
      html("span", { class: "dim" }, link ? `link (${link.origin})` : "not linked"),
      isPair(item) && [html("button", { click: accept }, "Accept"), html("button", { click: reject }, "Reject")],
      html("button", { click: startPicking }, "Pick another"), html("span", { class: verdictWord(item) }, verdictWord(item))),
    link?.group && html("p", {}, "Ambiguous: these cannot be told apart: ", text(JSON.parse(link.group).join(", "))),
    isPair(item) && [section("Evidence for and against", evidenceLine(item)), section("Compared values", agreementTable(item))],
    section("Neighbours", neighbourhoods(item)),
    section("Candidates", offers.length > 0 && table(null, offers)),
    section("All values", (item.left?.values.length || item.right?.values.length) && html("div", { class: "pair" }, valueTable(item.left), valueTable(item.right))) || null,
  ];
}

function draw() {
  drawList();
  const content = state.tab === "Relations" ? relationMap() : current() ? pairDetail(current()) : [html("p", { class: "dim" }, "Nothing here.")];
  byId("detail").replaceChildren(html("div", {}, content.flat(3)));
  const own = [...state.verdicts.values()].filter((verdict) => verdict.isNew), accepted = own.filter((verdict) => verdict.accepted).length;
  byId("answered").textContent = `${count(accepted)} accepted, ${count(own.length - accepted)} rejected${isStored ? "" : " (this browser will not keep them)"}`;
}

function drawThreshold() {
  const threshold = Number(byId("slider").value), bins = summary.histogram, sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const bars = Array.from({ length: 50 }, (_, bar) => sum(bins.slice(2 * bar, 2 * bar + 2))), tallest = Math.max(1, ...bars);
  // Square roots keep the few doubtful links visible beside the many sure ones.
  byId("histogram").replaceChildren(...bars.map((links, bar) => html("div", { class: 2 * bar + 1 < threshold ? "below" : "", title: count(links), style: `height: ${100 * Math.sqrt(links / tallest)}%` })));
  byId("passing").textContent = `${count(sum(bins.slice(threshold)))} of ${count(sum(bins))} found links reach ${(threshold / 100).toFixed(2)}`;
}

function go(place) {
  state.place = Math.max(0, Math.min(place, state.items.length - 1));
  draw();
}

function show(tab, place = 0, search = "") {
  Object.assign(state, { tab, picking: null });
  byId("search").value = search;
  filter();
  go(place);
}

function record(...given) {
  answers.push(given.map(([pair, accepted]) => ({ left: pair.left.id, right: pair.right.id, accepted })));
  remember();
  state.verdicts = verdicts();
  byId("search").blur();
  if (state.picking) show(state.tab, state.picking.place, state.picking.search);
  go(state.place + 1);
}

function pick(other) {
  const item = state.picking ?? current(), chosen = pairOf(item.own, other);
  record(...(isPair(item) && otherEnd(item, item.own) !== other ? [[item, false]] : []), [chosen, true]);
}
function accept() { if (isPair(current())) pick(otherEnd(current(), current().own)); }
function reject() { if (isPair(current()) && !state.picking) record([current(), false]); }

function undo() {
  const [last] = answers.pop() ?? [];
  remember();
  state.verdicts = verdicts();
  const place = state.items.findIndex((item) => item.own.id === (item.own.right ? last?.right : last?.left));
  go(place < 0 ? state.place : place);
}

function startPicking() {
  if (!current() || state.picking) return;
  state.picking = { ...current(), place: state.place, search: byId("search").value };
  byId("search").value = "";
  byId("search").focus();
  filter();
  draw();
}

function download(name, accepted) {
  const pairs = [...state.verdicts.values()].filter((verdict) => verdict.accepted === accepted);
  html("a", { download: name, href: URL.createObjectURL(new Blob([asCsv(pairs)], { type: "text/csv" })) }).click();
}

document.addEventListener("keydown", (event) => {
  const next = () => go(state.place + 1), previous = () => go(state.place - 1);
  const leave = () => { byId("search").blur(); if (state.picking) show(state.tab, state.picking.place, state.picking.search); };
  const always = { ArrowDown: next, ArrowUp: previous, Escape: leave };
  const offered = /^[1-9]$/.test(event.key) && current() && candidatesOf(current().own)[event.key - 1];
  const keys = event.target === byId("search")
    ? { ...always, Enter: state.picking ? accept : leave }
    : { ...always, j: next, k: previous, a: accept, r: reject, u: undo, p: startPicking, "/": () => byId("search").focus(), ...(offered && { [event.key]: () => pick(otherEnd(offered, current().own)) }) };
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
byId("search").addEventListener("input", () => { filter(); draw(); });
byId("slider").addEventListener("input", () => { drawThreshold(); drawList(); });
byId("download-seeds").addEventListener("click", () => download("seeds.csv", true));
byId("download-reject").addEventListener("click", () => download("reject.csv", false));

const counts = summary.counts, listed = [...entities.values()].filter((entity) => entity.listed).length;
byId("summary").append(
  ...["left", "right"].map((side, index) => html("div", {}, html("span", { class: "dim" }, `${side} `), text(summary.inputs[index].split(/[\\/]/).filter(Boolean).pop() ?? ""), `: ${count(summary.graphs[side].entities)} entities, ${count(summary.graphs[side].edges)} edges, ${count(counts[`unmatched_${side}`])} unmatched`)),
  html("div", {}, `${count(counts.links)} links: ${count(counts.found)} found, ${count(counts.links - counts.found)} given, ${count(counts.ambiguous)} ambiguous`),
);
const selection = `This page lists ${count(listed)} of ${count(summary.entities)} entities: the queue, the least sure links and the most promising unmatched ones. The CSV files have all.`;
const cut = "Some edges or values are left out of this page to keep it small. kgweld explain has all.";
byId("notes").append(...[...summary.notes, listed < summary.entities && selection, summary.is_cut && cut].filter(Boolean).map((note) => html("div", {}, note)));
byId("slider").value = Math.round(summary.settings.threshold * 100);
drawThreshold();
show(state.tab, Math.max(0, tabs[state.tab].findIndex((item) => !verdictWord(item))));
