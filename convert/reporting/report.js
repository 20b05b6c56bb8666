// The list of cases: loading, filters, the address and the keyboard.

const PAGE = 50;
const FILTERS = ["search", "show", "state"];
const cases = [];
const rejectedRows = [];
let listed = [];
let pageStart = 0;
let current = null;
let isLoaded = false;

async function unpack(pack) {
  const packed = atob(pack.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  pack.remove();
  for (const line of text.split("\n").filter(Boolean)) {
    const one = JSON.parse(line);
    one.searched = searchedText(one);
    one.names = [one.id, one.source_id ?? ""].map((name) => wordsOf(name).join(" "));
    one.work = (canReview && !one.rejected && stored(storageKey(one))) || {};
    one.kinds = kindsOf(one);
    (one.rejected ? rejectedRows : cases).push(one);
  }
}

// The values of the filter under which an entry is listed.
function kindsOf(one) {
  if (one.rejected) return ["rejected", `rejected:${one.rejected}`];
  const traits = [one.rare && "has:a rare disease", one.facts.some((fact) => fact.withheld) && "has:withheld facts"];
  return ["", ...one.labels.map((label) => `label:${label}`), ...traits.filter(Boolean), `source:${one.source}`, `split:${one.split}`];
}

function fillFilter() {
  const counts = new Map();
  for (const one of [...cases, ...rejectedRows]) for (const kind of one.kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const option = (kind, name) => new Option(`${name} (${number(counts.get(kind) ?? 0)})`, kind);
  const groups = Object.entries({ label: "Flagged", has: "With", source: "Source", split: "Split", rejected: "Rejected" }).map(([prefix, label]) => {
    const kinds = [...counts.keys()].filter((kind) => kind.startsWith(`${prefix}:`)).sort();
    const isIdle = kinds.length < (["source", "split"].includes(prefix) ? 2 : 1);
    return !isIdle && Object.assign(element("optgroup", "", kinds.map((kind) => option(kind, kind.slice(prefix.length + 1)))), { label });
  });
  byId("show").replaceChildren(...[option("", "All cases"), rejectedRows.length && option("rejected", "Rejected rows"), ...groups].filter(Boolean));
  for (const bar of document.querySelectorAll("[data-show]")) bar.disabled = !counts.has(bar.dataset.show);
}

function filter(wanted = current) {
  const [query, kind, state] = FILTERS.map((name) => byId(name).value);
  const isInState = (one) => !state || one.rejected || (state === "noted" ? one.work.reason || one.review?.note : stateOf(one) === state);
  // Whoever searches for a row needn't know that it was rejected.
  const isOfKind = (one) => one.kinds.includes(kind) || (!kind && !state && query.trim());
  listed = search([...cases, ...rejectedRows].filter((one) => isOfKind(one) && isInState(one)), query);
  select(listed.includes(wanted) ? wanted : listed[0]);
}

function select(one) {
  current = one ?? null;
  pageStart = Math.floor(Math.max(0, listed.indexOf(current)) / PAGE) * PAGE;
  drawCase();
  drawList();
  const hit = byId("case").querySelector(".source mark");
  if (hit?.closest(".pane")) reveal(hit);
  if (isLoaded) writeAddress();
}

function drawCase() {
  const nothing = element("p", "quiet", "Nothing on this page matches.");
  byId("case").replaceChildren(...(current ? (current.rejected ? rejectedView : caseView)(current) : [nothing]));
  byId("case").classList.toggle("is-dropped", Boolean(current?.work.drop));
  markHits(byId("case"), byId("search").value);
}

function listRow(one) {
  const summary = one.rejected ? one.text || one.message : (one.work.opening ?? one.opening) || one.vignette;
  const chips = one.rejected ? chip(`rejected: ${one.rejected}`) : [stateChip(one), one.labels.map((label) => labelChip(one, label))];
  const entry = element("button", "", element("p", "id", one.id), element("p", "quiet", summary.slice(0, 200)), chips);
  entry.tabIndex = one === current ? 0 : -1;
  entry.addEventListener("click", () => {
    select(one);
    if (matchMedia("(max-width: 860px)").matches) byId("case").scrollIntoView();
  });
  return Object.assign(element("li", "", entry), { ariaCurrent: one === current ? "true" : null });
}

function drawList() {
  const list = byId("list");
  const hadFocus = list.contains(document.activeElement);
  const page = listed.slice(pageStart, pageStart + PAGE);
  list.replaceChildren(...page.map(listRow));
  const range = listed.length > PAGE ? `${number(pageStart + 1)}–${number(pageStart + page.length)} of ` : "";
  byId("count").textContent = isLoaded ? `${range}${number(listed.length)} listed` : "Loading…";
  byId("earlier").disabled = pageStart === 0;
  byId("later").disabled = pageStart + PAGE >= listed.length;
  const row = list.querySelector("[aria-current]");
  if (row) reveal(row, list);
  if (hadFocus) row?.firstChild.focus({ preventScroll: true });
  redrawProgress();
}

function redrawProgress() {
  if (!canReview || !isLoaded) return;
  const counts = { open: 0, accepted: 0, corrected: 0, dropped: 0 };
  for (const one of cases) counts[stateOf(one)] += 1;
  const { open, ...done } = counts;
  const parts = Object.entries(done).map(([state, count]) => `${number(count)} ${state}`);
  byId("progress").replaceChildren(element("b", "", `${number(cases.length - open)} of ${number(cases.length)} reviewed `), quiet(parts.join(", ")));
  byId("download").disabled = byId("clear").disabled = !cases.some((one) => one.work.seen || stateOfWork(one.work) || one.work.reason);
}

const control = (name) => [...byId("case").querySelectorAll("[data-name]")].find((node) => node.dataset.name === name);

// Draws the same case again after a change, as far scrolled as it was, with the focus on the control of that name.
function redraw(name) {
  const scrolled = [...byId("case").children].map((part) => part.scrollTop);
  drawCase();
  drawList();
  [...byId("case").children].forEach((part, at) => (part.scrollTop = scrolled[at]));
  control(name)?.focus({ preventScroll: true });
}

function step(by) {
  select(listed[Math.min(Math.max(listed.indexOf(current) + by, 0), listed.length - 1)]);
}

function advance(name) {
  step(1);
  control(name)?.focus({ preventScroll: true });
  if (byId("case").getBoundingClientRect().top < 0) byId("case").scrollIntoView();
}

function writeAddress() {
  const parts = [["case", current?.id], ...FILTERS.map((name) => [name, byId(name).value])].filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(parts)}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const wanted = [...cases, ...rejectedRows].find((one) => one.id === address.get("case"));
  const usual = { show: (wanted?.rejected && !address.has("search")) || !cases.length ? "rejected" : "" };
  for (const name of FILTERS) {
    byId(name).value = address.get(name) ?? usual[name] ?? "";
    if (byId(name).selectedIndex < 0) byId(name).selectedIndex = 0;
  }
  // A case that this page lacks must not be taken for the first one.
  if (address.has("case") && !wanted) byId("search").value = address.get("case");
  filter(wanted);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  const inList = byId("list").contains(event.target);
  const listKeys = { arrowdown: 1, arrowup: -1, pagedown: PAGE, pageup: -PAGE, end: listed.length, home: -listed.length };
  const key = event.key.toLowerCase();
  const by = { j: 1, k: -1, ...(inList && listKeys) }[key];
  const ofFact = event.target.closest(".facts li:not(:has(.editing))")?.querySelector(`[data-name="${CSS.escape(key)}"]`);
  // A key that is held down must not pass a verdict on cases that nobody saw.
  const pressed = !event.repeat && (ofFact ?? control({ a: "accept", d: "drop" }[key]));
  if (by) step(by);
  else if (pressed) pressed.click();
  else if (key === "/") byId("search").focus();
  else return;
  event.preventDefault();
}

function goToCases() {
  document.querySelector("main").scrollIntoView();
  byId("list").querySelector("[aria-current] button")?.focus({ preventScroll: true });
}

function connectReview() {
  byId("reviewer").value = stored(REVIEWER_KEY) ?? "";
  byId("reviewer").addEventListener("input", () => store(REVIEWER_KEY, byId("reviewer").value));
  byId("download").addEventListener("click", () => download(cases));
  byId("load").disabled = false;
  byId("load").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", async () => {
    await load(byId("file").files[0], cases);
    byId("file").value = "";
    filter();
  });
  byId("clear").addEventListener("click", () => {
    if (!confirm("Delete your work on all cases of this page from this browser? Files that you downloaded stay.")) return;
    for (const one of cases) if (Object.keys(one.work).length) setWork(one, {});
    filter();
  });
  // Another tab has changed the work.
  addEventListener("storage", (event) => {
    const one = cases.find((one) => storageKey(one) === event.key);
    if (one) (one.work = stored(event.key) ?? {}), one === current ? redraw() : drawList();
  });
  addEventListener("beforeunload", (event) => hasUnstoredWork && event.preventDefault());
}

async function start() {
  const isLinked = location.hash.length > 1;
  byId("start")?.addEventListener("click", goToCases);
  for (const pack of document.querySelectorAll(".pack")) {
    await unpack(pack);
    if (!current && !isLinked) filter();
  }
  isLoaded = true;
  fillFilter();
  if (isLinked || !cases.length) readAddress();
  else filter();
  if (isLinked) goToCases();
  if (canReview) connectReview();
  for (const name of FILTERS) byId(name).addEventListener("input", () => filter(name === "search" && byId(name).value ? null : current));
  for (const bar of document.querySelectorAll("[data-show]")) {
    bar.addEventListener("click", () => {
      for (const name of FILTERS) byId(name).value = name === "show" ? bar.dataset.show : "";
      filter(null);
      goToCases();
    });
  }
  byId("earlier").addEventListener("click", () => select(listed[pageStart - PAGE]));
  byId("later").addEventListener("click", () => select(listed[pageStart + PAGE]));
  addEventListener("hashchange", readAddress);
  addEventListener("keydown", onKey);
  document.body.classList.add("loaded");
}

start().catch((error) => {
  byId("case").replaceChildren(warning(`The cases can't be shown (${error.message}). The file may be cut short, or the browser older than 2023.`));
});
