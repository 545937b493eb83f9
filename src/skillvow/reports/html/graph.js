// The graph, one neighbourhood at a time: all the edges of a real repository at once cannot be read.

const ROW = 29;
const MOST_NEIGHBOURS = 12;
const EDGE_WORDS = { call: "invokes", handoff: "hands off", broken: "broken" };
const KINDS = ["broken", "handoff", "call"];

function nodeClass(id) {
  if (skills.has(id)) return skills.get(id).standing;
  return edgesFrom.has(id) ? "surface" : "missing";
}

// Broken edges and handoffs come first, so that a crowded side never hides them.
function ranked(edges, end) {
  const weight = (edge) => [KINDS.indexOf(edge.kind), skills.has(edge[end]) ? 0 : 1, -edge.places.length];
  return [...edges].sort((a, b) => weight(a).map((value, n) => value - weight(b)[n]).find(Boolean) ?? 0);
}

function side(edges, end, height) {
  const [left, outer, inner] = end === "source" ? [0, 28, 38] : [72, 72, 62];
  const parts = edges.map((edge, number) => {
    const y = height / 2 + (number - (edges.length - 1) / 2) * ROW;
    const middle = (outer + inner) / 2;
    const d = `M${outer} ${y} C${middle} ${y} ${middle} ${height / 2} ${inner} ${height / 2}`;
    const title = [`${edge.source} → ${edge.target}`, ...edge.places.slice(0, 8)].join("\n");
    const id = edge[end];
    const onclick = () => select(id);
    const style = `left:${left}%;top:${y - 12}px`;
    return [
      svg("g", { onclick }, svg("path", { d, class: edge.kind }), svg("path", { d, class: "hit" }), svg("title", {}, title)),
      el("a", { class: `node ${nodeClass(id)}`, style, title, href: hashOf(id) }, id.split("/").slice(-2).join("/").replace(/^\..*?\//, "")),
    ];
  });
  return [parts.map((part) => part[0]), parts.map((part) => part[1])];
}

function graph(id, most = MOST_NEIGHBOURS) {
  const incoming = ranked(edgesTo.get(id) ?? [], "source");
  const outgoing = ranked(edgesFrom.get(id) ?? [], "target");
  const widest = Math.max(incoming.length, outgoing.length);
  const height = Math.max(Math.min(widest, most) * ROW, 40);
  const [lines, nodes] = side(incoming.slice(0, most), "source", height);
  const [moreLines, moreNodes] = side(outgoing.slice(0, most), "target", height);
  const centre = el("span", { class: `node centre ${nodeClass(id)}`, style: `left:38%;top:${height / 2 - 16}px`, title: id }, id);
  const drawing = svg("svg", { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none" }, lines, moreLines);
  const holder = el(
    "div",
    { class: "drawing" },
    el("div", { class: "sides" }, el("span", {}, `Named by ${incoming.length}`), el("span", {}, `Names ${outgoing.length}`)),
    el("div", { class: "graph", style: `height:${height}px` }, drawing, nodes, centre, moreNodes),
    el("div", { class: "legend" }, Object.entries(EDGE_WORDS).map(([kind, text]) => el("span", {}, el("i", { class: kind }), text))),
    widest > most && el("button", { class: "more", onclick: () => holder.replaceWith(graph(id, Infinity)) }, "Show all neighbours"),
  );
  return holder;
}

function edgeRow(edge) {
  const end = (id) => el("a", { href: hashOf(id) }, id);
  const word = pill(edge.kind, EDGE_WORDS[edge.kind]);
  return el("div", {}, el("p", {}, end(edge.source), " ", word, " ", end(edge.target)), edge.places.map((where) => quiet(code(where))));
}

// The drawing shortens long names, and a phone has no room for it, so the same edges are listed too.
function graphPart(id) {
  const edges = ranked([...new Set([...(edgesTo.get(id) ?? []), ...(edgesFrom.get(id) ?? [])])], "source");
  if (!edges.length) return null;
  const list = folded(`${plural(edges.length, "connection")}, with files and lines`, () => rows(edges, edgeRow));
  list.open = narrow.matches || !skills.has(id);
  return [el("h3", {}, "Connections"), graph(id), list];
}
