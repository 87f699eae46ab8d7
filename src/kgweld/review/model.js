// The run's data, and the reviewer's answers.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const summary = data.summary;

function rowsOf(table) {
  const names = Object.keys(table);
  const columns = names.map((name) => table[name].codes?.map((code) => table[name].texts[code]) ?? table[name]);
  return columns[0].map((_, index) => {
    const row = {};
    names.forEach((name, column) => (row[name] = columns[column][index]));
    return row;
  });
}

const entities = new Map();
for (const row of rowsOf(data.entities)) {
  entities.set(row.number, Object.assign(row, { edges: [], values: [], candidates: [], links: [] }));
}
const withEnds = (pair) => Object.assign(pair, { left: entities.get(pair.left), right: entities.get(pair.right) });
const links = rowsOf(data.links).map(withEnds).sort((a, b) => a.confidence - b.confidence);
const queue = rowsOf(data.queue).map(withEnds);
const agreements = Map.groupBy(rowsOf(data.agreements), (row) => `${row.left} ${row.right}`);
for (const link of links) [link.left, link.right].forEach((end) => end.links.push(link));
for (const pair of rowsOf(data.candidates).map(withEnds)) [pair.left, pair.right].forEach((end) => end.candidates.push(pair));
for (const row of rowsOf(data.values)) entities.get(row.entity).values.push(row);
for (const edge of rowsOf(data.edges)) [edge.head, edge.tail].forEach((end) => entities.get(end).edges.push(edge));

const nameOf = (entity) => entity.label ?? entity.id;
const shortName = (name) => name.replace(/\/$/, "").replace(new RegExp(data.summary.namespace), "$1");
const otherEnd = (pair, entity) => (pair.left === entity ? pair.right : pair.left);
const pairOf = (one, other) => (one.right ? { left: other, right: one } : { left: one, right: other });
const candidatesOf = (entity) => entity.candidates.toSorted((a, b) => b.confidence - a.confidence);
const linkOf = (pair) => pair.left.links.find((link) => link.right === pair.right);
const weighed = (pair) => pair.left.candidates.find((candidate) => candidate.right === pair.right);
const confidenceOf = (pair) => (linkOf(pair) ?? weighed(pair))?.confidence;

// Answers are kept in the order given. A later one overrules those that it contradicts.
const storageKey = `kgweld-${summary.key}`;
let answers = [];
let isStored = true;
try {
  answers = JSON.parse(localStorage.getItem(storageKey)) ?? [];
} catch {
  isStored = false;
}

function remember() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(answers));
  } catch {
    isStored = false;
  }
}

const keyOf = (left, right) => JSON.stringify([left, right]);

function verdicts() {
  const result = new Map(summary.seeds.map(([left, right]) => [keyOf(left, right), { left, right, accepted: true }]));
  for (const [left, right] of summary.rejected) result.set(keyOf(left, right), { left, right, accepted: false });
  const partners = { left: new Map(), right: new Map() };
  const claim = (answer) => {
    for (const side of ["left", "right"]) {
      const shared = summary.settings.many && summary.settings.many !== side;
      const rival = partners[side].get(answer[side]);
      if (!shared && result.get(rival)?.accepted) result.delete(rival);
      partners[side].set(answer[side], keyOf(answer.left, answer.right));
    }
  };
  [...result.values()].filter((given) => given.accepted).forEach(claim);
  for (const answer of answers.flat()) {
    if (answer.accepted) claim(answer);
    result.set(keyOf(answer.left, answer.right), { ...answer, isNew: true });
  }
  return result;
}

function asCsv(pairs) {
  // As in links.csv, text that a spreadsheet would run gets an apostrophe, which kgweld removes.
  const cell = (text) => `"${(/^'*\s*(?:=|[+-].*[^\d.,]|@.*[(|!])/s.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  return ["left,right", ...pairs.map((pair) => `${cell(pair.left)},${cell(pair.right)}`), ""].join("\n");
}
