// The page that fasdag.graphs.pages writes. Names reach the screen only as
// `textContent` or as Cytoscape's labels on a canvas, so none is ever read as markup.
"use strict";

const MOST_MATCHES = 12;
const MOST_ZOOM = 1.5; // when fitting, so that two nodes do not fill the window
const PADDING = 40; // pixels
const REACH = 170; // from a chosen dot to its gathered neighbours
const SPACE = 8; // between those

const byId = (id) => document.getElementById(id);
const scene = JSON.parse(byId("scene").textContent);
const slider = byId("slider");
let chosen = null; // the node whose neighbourhood is shown

function element(tag, text = "", ...children) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.append(...children);
  return made;
}

// The graph

const STYLES = {
  node: {
    label: "data(label)",
    width: "data(width)",
    height: "data(height)",
    shape: "round-rectangle",
    "background-color": "data(colour)",
    "border-width": 0.7,
    "border-color": "#666",
    "font-family": "DejaVu Sans, Verdana, sans-serif",
    "font-size": scene.fontSize,
    "min-zoomed-font-size": 5,
    "text-valign": "center",
    "text-wrap": "wrap",
  },
  "node[mark = 'oval']": { shape: "ellipse" },
  "node[mark = 'dotted']": { "border-style": "dotted" },
  "node.dot": {
    width: 18,
    height: 18,
    "border-width": 4,
    "text-valign": "bottom",
  },
  "node[mark = 'band']": {
    shape: "rectangle",
    events: "no",
    color: "#666",
    "border-width": 0,
    "text-halign": "left",
    "text-margin-x": -4,
    "z-compound-depth": "bottom",
  },
  edge: {
    width: "data(width)",
    "line-color": "data(colour)",
    "target-arrow-color": "data(colour)",
    "curve-style": "bezier",
    "control-point-step-size": 24,
    "arrow-scale": 0.8,
    events: "no",
  },
  "edge:loop": {
    "loop-direction": "90deg",
    "loop-sweep": "-25deg",
    "control-point-step-size": (arc) => arc.source().data("width") / 2.8 + 20,
  },
  "edge[?oriented]": { "target-arrow-shape": "triangle" },
  "edge[!oriented]": { "line-style": "dashed" },
  "edge[lag > 0]": {
    label: "data(lag)",
    "font-size": scene.fontSize,
    "min-zoomed-font-size": 5,
    "text-background-color": "white",
    "text-background-opacity": 0.9,
  },
  "edge[along]": {
    "curve-style": "unbundled-bezier",
    "edge-distances": "node-position",
    "control-point-weights": "data(along)",
    "control-point-distances": "data(across)",
  },
  ".doubtful": { display: "none" },
  ".far": { opacity: scene.inRows ? 0.2 : 0.05 },
  ".near": { "z-index": 2, "z-index-compare": "manual" },
  "node.near": { "z-index": 3 },
  "node.chosen": { "background-color": scene.focusColour },
};

const cy = cytoscape({
  container: byId("graph"),
  elements: {
    nodes: [...scene.nodes, ...scene.bands].map(({ x, y, ...data }, id) => ({
      data: { ...data, id },
      position: { x, y },
      classes: data.dot ? "dot" : "",
    })),
    edges: scene.arcs.map((data, id) => ({ data: { ...data, id: `arc${id}` } })),
  },
  style: Object.entries(STYLES).map(([selector, style]) => ({ selector, style })),
  layout: { name: "preset" },
  autoungrabify: true,
  autounselectify: true,
  boxSelectionEnabled: false,
  textureOnViewport: !scene.inRows, // moves a snapshot while the user pans or zooms
  minZoom: 0.01,
  maxZoom: 8,
});
const nodes = cy.nodes("[name]");

function fit(elements) {
  cy.fit(elements, PADDING);
  cy.zoom(Math.min(cy.zoom(), MOST_ZOOM));
  cy.center(elements);
}

// A neighbourhood

function describe(arc) {
  const { kind, oriented, lag, weight, confidence } = arc.data();
  const facts = [
    weight === null ? "" : `weight ${Number(weight.toPrecision(3))}`,
    ["", "positive", "negative"].includes(kind) ? "" : kind,
    confidence === null ? "" : `confidence ${confidence.toFixed(2)}`,
    oriented && lag ? `lag ${lag}` : "",
  ];
  return facts.filter(Boolean).join(", ");
}

function link(node, detail = "") {
  const button = element("button", node.data("name"));
  button.addEventListener("click", () => choose(node));
  return element("li", "", button, element("small", detail));
}

function listArcs(node, arcs) {
  const decided = arcs.filter("[?oriented]");
  const groups = {
    Parents: decided.filter((arc) => arc.target().same(node)),
    Children: decided.filter((arc) => !arc.target().same(node)),
    "Direction undecided": arcs.not(decided),
  };
  const other = (arc) => (arc.source().same(node) ? arc.target() : arc.source());
  const parts = [element("h2", node.data("name"))];
  for (const [title, group] of Object.entries(groups)) {
    const items = group.map((arc) => link(other(arc), describe(arc)));
    if (items.length) parts.push(element("h3", title), element("ul", "", ...items));
  }
  if (arcs.empty()) parts.push(element("p", "No arcs here."));
  byId("chosen").replaceChildren(...parts);
}

// Among thousands of dots the neighbours are far apart. So they are fetched, as boxes:
// the sources of the arcs to a column on the left, and the targets to one on the right.
function gather(node, arcs) {
  const sources = arcs.sources().not(node);
  const targets = arcs.targets().not(node).not(sources);
  const { x, y } = node.position();
  for (const [side, column] of [[-1, sources], [1, targets]]) {
    const heights = column.map((other) => other.data("height") + SPACE);
    const total = heights.reduce((sum, height) => sum + height, 0);
    let top = y - total / 2;
    column.forEach((other, i) => {
      other.position({ x: x + side * (REACH + total / 4), y: top + heights[i] / 2 });
      top += heights[i];
    });
  }
}

function putBack(node) {
  const { x, y } = scene.nodes[node.id()];
  node.position({ x, y });
}

function highlight() {
  cy.batch(() => {
    cy.nodes(".near[?dot]").addClass("dot").forEach(putBack);
    cy.elements(".near").removeClass("near chosen");
    byId("chosen").replaceChildren();
    if (!chosen) return void cy.elements(".far").removeClass("far");
    const arcs = chosen.connectedEdges().not(".doubtful");
    const near = arcs.union(arcs.connectedNodes()).union(chosen);
    nodes.union(cy.edges()).not(near).not(".far").addClass("far");
    near.removeClass("far dot").addClass("near");
    chosen.addClass("chosen");
    listArcs(chosen, arcs);
    if (!scene.inRows) gather(chosen, arcs);
  });
}

function choose(node) {
  chosen = node;
  byId("search").value = "";
  search();
  highlight();
  if (node) fit(cy.elements(".near"));
}

// The controls

function search() {
  const wanted = byId("search").value.trim().toLowerCase();
  const name = (node) => node.data("name").toLowerCase();
  const start = (node) => name(node).indexOf(wanted);
  const found = nodes
    .filter((node) => wanted !== "" && name(node).includes(wanted))
    .sort((a, b) => start(a) - start(b) || name(a).length - name(b).length);
  const items = found.slice(0, MOST_MATCHES).map((node) => link(node));
  const rest = found.length - items.length;
  if (rest) items.push(element("li", `and ${rest.toLocaleString("en")} more`));
  if (wanted && found.empty()) items.push(element("li", "No node has such a name."));
  byId("matches").replaceChildren(...items);
}

function filter() {
  const least = Number(slider.value);
  const doubtful = cy.edges().filter((arc) => (arc.data("confidence") ?? 1) < least);
  cy.batch(() => {
    cy.edges(".doubtful").not(doubtful).removeClass("doubtful");
    doubtful.addClass("doubtful");
  });
  const all = scene.arcs.length;
  const shown = (all - doubtful.length).toLocaleString("en");
  byId("least").textContent = least.toFixed(2);
  byId("count").textContent = `${shown} of ${all.toLocaleString("en")} arcs`;
  highlight();
}

function showAll() {
  choose(null);
  fit(cy.elements());
}

for (const { label, mark, colour } of scene.legend) {
  const sample = element("i");
  sample.className = mark;
  sample.style.color = colour;
  byId("legend").append(element("li", "", sample, label));
}
byId("summary").textContent = scene.summary;
byId("doubt").hidden = scene.arcs.every((arc) => arc.confidence === null);
byId("whole").addEventListener("click", showAll);
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", ({ key }) => {
  if (key === "Enter") byId("matches").querySelector("button")?.click();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && showAll());
slider.addEventListener("input", filter);
cy.on("tap", ({ target }) => choose(target === cy ? null : target));
cy.on("resize", () => fit(cy.elements(chosen ? ".near" : "*")));
filter();
showAll();
