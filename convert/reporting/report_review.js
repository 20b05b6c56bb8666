// The reviewer's work. Each case's `work` is its entry of a corrections file, and is stored in the browser as it changes.

const REVIEWER_KEY = "medconvert reviewer";
const CHANGES = ["answer_key", "answer", "opening", "accepted_answers", "edits"];
let hasUnstoredWork = false;

// Pages that hold the same case share its work. Once a review has been applied, the case starts afresh.
const storageKey = (one) =>
  ["medconvert", one.id, one.options.length ? "with options" : "open", one.review && one.seen, one.review && JSON.stringify(one.review)].join(" ");

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    hasUnstoredWork = true;
    notify("This browser is not keeping your work. Download your corrections before you close or reload the page.");
  }
}

function notify(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
}

function setWork(one, work) {
  one.work = work;
  store(storageKey(one), Object.keys(work).length ? work : null);
}

// A value of undefined takes that change back.
function change(one, changes) {
  const { seen = one.seen, ...work } = JSON.parse(JSON.stringify({ ...one.work, ...changes }));
  setWork(one, Object.keys(work).length ? { ...work, seen } : {});
}

const isCorrected = (work) => CHANGES.some((name) => name in work);
const stateOfWork = (work) => (work.drop ? "dropped" : isCorrected(work) ? "corrected" : work.reviewed ? "accepted" : "");
const stateOf = (one) => stateOfWork(one.work) || (one.review?.outdated ? "" : one.review?.verdict) || "open";

// Typed or pasted text as one line, without the characters that a data file can't hold.
const oneLine = (text) => text.replace(/[\p{Cc}\p{Cs}\s]+/gu, " ").trim();
const linesOf = (text) => text.split("\n").map(oneLine).filter(Boolean);

function quote(one, fact) {
  const letters = (one.letters ??= Array.from(one.vignette));
  return fact.spans.map(([start, end]) => letters.slice(start, end).join("")).join(" ");
}

// What an edit names its fact by.
function anchor(one, fact) {
  const twins = one.facts.filter((other) => oneLine(other.text) === oneLine(fact.text));
  const occurrence = twins.length > 1 ? twins.indexOf(fact) + 1 : undefined;
  return { fact: fact.text, occurrence, source: quote(one, fact).trim() || undefined };
}

// Finds each edit's fact as the converter will: by its text, else by its source, in case the folder was rebuilt.
function editsByFact(one) {
  const found = new Map();
  const edits = (one.work.edits ?? []).filter((edit) => edit.fact);
  for (const [name, textOf] of [["fact", (fact) => fact.text], ["source", (fact) => quote(one, fact)]]) {
    for (const edit of edits.filter((edit) => edit[name] && ![...found.values()].includes(edit))) {
      const facts = one.facts.filter((fact) => oneLine(textOf(fact)) === oneLine(edit[name]));
      const fact = (edit.occurrence ? facts.length > 1 : facts.length === 1) ? facts[(edit.occurrence ?? 1) - 1] : null;
      if (fact && !found.has(fact)) found.set(fact, edit);
    }
  }
  return found;
}

function setEdits(one, edits) {
  const meant = edits.filter((edit) => edit.add || (edit.fact && (edit.to || edit.remove || edit.withhold !== undefined)));
  change(one, { edits: meant.length ? meant : undefined });
}

function editFact(one, fact, changes) {
  const old = editsByFact(one).get(fact);
  const edit = { ...old, ...anchor(one, fact), ...changes };
  const edits = one.work.edits ?? [];
  setEdits(one, old ? edits.map((other) => (other === old ? edit : other)) : [...edits, edit]);
}

function correctionOf(work) {
  if (work.drop) return { reviewed: true, drop: true, reason: work.reason };
  const edits = work.edits
    ?.filter((edit, at) => !edit.add || work.edits.findIndex((other) => other.add === edit.add) === at)
    .map((edit) => (edit.remove ? { ...edit, to: undefined, withhold: undefined } : edit));
  return { ...work, reviewed: Boolean(stateOfWork(work)), edits };
}

function download(cases) {
  const worked = cases.filter((one) => Object.keys(one.work).length);
  const reviewer = oneLine(byId("reviewer").value) || undefined;
  // A new name each time: a browser renames a file that it has saved before, and the command would apply the old one.
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const name = `${["review", ...(fold(reviewer ?? "").match(/[a-z0-9]+/g) ?? []).slice(0, 4), time].join("-")}.json`;
  const command = `convert select . --corrections ${name} --out ../${about.name}`;
  const corrections = Object.fromEntries(worked.map((one) => [one.id, correctionOf(one.work)]));
  const text = JSON.stringify({ format_version: 2, reviewer, apply_with: command, cases: corrections }, null, 2);
  const href = URL.createObjectURL(new Blob([`${text}\n`], { type: "application/json" }));
  Object.assign(element("a"), { href, download: name }).click();
  hasUnstoredWork = false;
  byId("saved-name").textContent = name;
  byId("saved-counts").textContent = `It holds your work on ${number(worked.length)} of the ${number(cases.length)} cases.`;
  byId("command").textContent = command;
  byId("saved").showModal();
}

const isText = (value) => typeof value === "string";
const isTruth = (value) => typeof value === "boolean";
const fits = (shape) => (value) =>
  value?.constructor === Object && Object.entries(value).every(([name, part]) => Object.hasOwn(shape, name) && shape[name](part));
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
const isEdit = fits({ fact: isText, source: isText, to: isText, add: isText, occurrence: Number.isInteger, remove: isTruth, withhold: isTruth });
const isWork = fits({
  ...{ reviewed: isTruth, drop: isTruth, seen: isText, reason: isText, answer_key: isText, answer: isText, opening: isText },
  ...{ accepted_answers: listOf(isText), edits: listOf(isEdit), waive: (value) => listOf(isText)(Object.values(value ?? [0])) },
});

// Takes up a file that this page downloaded, say on another computer. It never overwrites work that is here.
async function load(file, cases) {
  let content = null;
  try {
    content = JSON.parse(await file.text());
  } catch {
    // Reported below.
  }
  if (content?.format_version !== 2 || content.cases?.constructor !== Object || !Object.values(content.cases).every(isWork)) {
    return notify(`${file.name} is not a file that this page downloaded, so nothing was loaded.`);
  }
  const held = cases.filter((one) => Object.hasOwn(content.cases, one.id));
  const written = (work) => JSON.stringify(correctionOf(work));
  const clashing = held.filter((one) => Object.keys(one.work).length && written(one.work) !== written(content.cases[one.id]));
  for (const one of held) if (!Object.keys(one.work).length) setWork(one, content.cases[one.id]);
  if (isText(content.reviewer) && !byId("reviewer").value) store(REVIEWER_KEY, (byId("reviewer").value = content.reviewer));
  const absent = Object.keys(content.cases).length - held.length;
  const notes = [
    `Cases loaded from ${file.name}: ${number(held.length - clashing.length)}.`,
    absent && `Not on this page, and so not in its downloads: ${number(absent)}.`,
    clashing.length && `Reviewed differently here, and left so: ${clashing.map((one) => one.id).join(", ")}.`,
  ];
  if (!hasUnstoredWork) notify(notes.filter(Boolean).join(" "));
}
