// The source text, tied to the facts that were cut from it.

// Cut wherever a span starts or ends. Spans count code points, where a string's indices count UTF-16 units.
function sourcePieces(one) {
  const letters = (one.letters ??= Array.from(one.vignette));
  const owned = [
    ...one.facts.flatMap((fact) => fact.spans.map((span) => [span, fact])),
    ...["asking", "missing", "doubted"].flatMap((kind) => one[kind].map((span) => [span, kind])),
  ];
  const inside = (at) => Math.min(Math.max(at, 0), letters.length);
  const cuts = [...new Set([0, letters.length, ...owned.flatMap(([span]) => span.map(inside))])].sort((a, b) => a - b);
  const places = new Map(cuts.map((cut, at) => [cut, at]));
  const pieces = cuts.slice(1).map((end, at) => ({ node: element("span", "", letters.slice(cuts[at], end).join("")), facts: [] }));
  for (const [[start, end], owner] of owned) {
    for (const piece of pieces.slice(places.get(inside(start)), places.get(inside(end)))) {
      if (typeof owner === "string") piece.node.classList.add(owner);
      else piece.facts.push(owner);
    }
  }
  return pieces;
}

// While the pointer or the focus is on `node`, it and its partners in the other pane are lit.
function link(node, partners) {
  const light = (on) => {
    for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
    if (!on) return;
    for (const lit of [node, ...partners]) lit.classList.add("lit");
    if (partners.length) reveal(partners.at(-1));
  };
  for (const event of ["mouseenter", "focusin"]) node.addEventListener(event, () => light(true));
  for (const event of ["mouseleave", "focusout"]) node.addEventListener(event, () => light(false));
}

// `rows` maps each fact to its row in the other pane.
function sourcePane(one, rows) {
  const pieces = sourcePieces(one);
  const sourced = pieces.filter((piece) => piece.facts.length);
  const sources = new Map(one.facts.map((fact) => [fact, []]));
  for (const { node, facts } of sourced) {
    link(node, facts.map((fact) => rows.get(fact)));
    for (const fact of facts) sources.get(fact).push(node);
  }
  for (const [fact, row] of rows) link(row, sources.get(fact));
  const text = element("p", "source", pieces.map((piece) => piece.node));
  walkWithArrows(text, () => sourced.map((piece) => piece.node));
  const legend = [
    one.missing.length > 0 && [element("span", "missing", "Marked so"), ": words that no fact has. "],
    one.doubted.length > 0 && [element("span", "doubted", "Marked so"), ": the judge finds part of it in no fact. "],
    "Point at a fact to see its source, or the reverse.",
  ];
  const reasoning = one.reasoning && element("details", "", element("summary", "", "The source's explanation"), element("p", "prose", one.reasoning));
  return element("section", "pane", element("h3", "", "Source"), text, element("p", "quiet legend", legend), reasoning);
}
