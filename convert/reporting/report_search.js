// Finding cases by what people type: without accents, case or typographic signs.

const PLAIN = { "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "‐": "-", "−": "-" };
const plainSigns = (signs) =>
  signs.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^\0-\x7f]/g, (sign) => PLAIN[sign] ?? sign);
const fold = (text) => text.replace(/[^\0-\x7f]+/g, plainSigns).toLowerCase();
const wordsOf = (query) => fold(query).split(/\s+/).filter(Boolean);

function searchedText(one) {
  const texts = one.rejected
    ? [one.rejected, one.message, one.text]
    : [
        [one.source_id, one.vignette, one.opening, one.question, one.answer, one.accepted_answers, one.labels],
        one.options.map(([, text]) => text),
        one.details.map(([, text]) => text),
        one.facts.map((fact) => fact.text),
        one.findings.map((finding) => finding.message),
      ];
  return fold([one.id, texts].flat(3).join("\n"));
}

// Entries that have every word: first the one whose id it is, then those that have the words as a phrase.
function search(entries, query) {
  const words = wordsOf(query);
  if (!words.length) return entries;
  const phrase = words.join(" ");
  const [named, whole, scattered] = [[], [], []];
  for (const one of entries) {
    if (!words.every((word) => one.searched.includes(word))) continue;
    if (one.names.includes(phrase)) named.push(one);
    else (one.searched.includes(phrase) ? whole : scattered).push(one);
  }
  return [...named, ...whole, ...scattered];
}

function markHits(root, query) {
  const words = wordsOf(query);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (words.length && walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    if (node.parentNode.closest("button, textarea, option, dt, h3, .legend")) continue;
    const folded = fold(node.data);
    if (!words.some((word) => folded.includes(word))) continue;
    // A letter may fold to none or to several, so each folded one remembers its own.
    const letters = Array.from(node.data);
    const owners = letters.flatMap((letter, at) => Array(fold(letter).length).fill(at));
    const isHit = letters.map(() => false);
    for (const word of words) {
      for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + 1)) {
        isHit.fill(true, owners[at], owners[at + word.length] ?? letters.length);
      }
    }
    const runs = [];
    letters.forEach((letter, at) => (at && isHit[at] === isHit[at - 1] ? (runs.at(-1).text += letter) : runs.push({ text: letter, hit: isHit[at] })));
    node.replaceWith(element("span", "", runs.map((run) => (run.hit ? element("mark", "", run.text) : run.text))));
  }
}
