// One case, with the controls that review it.

const MARK_STYLES = { "judge: unsupported": "error", "no source": "error", "in the opening": "opening" };
const KEYS_HELP = "Keys: A accepts, D drops, J and K go to the next and the previous case, / searches. On a fact, E edits, W withholds and R removes.";

const labelChip = (one, label) => chip(label, one.serious.includes(label) ? "error" : "warning", about.meanings[label]);
const stateChip = (one) => canReview && stateOf(one) !== "open" && chip(stateOf(one), stateOf(one));
const warning = (text) => element("span", "caution", text);
const wasBefore = (text) => text && element("del", "quiet", text);

// Puts a text box in place of `node`'s content. Every keystroke is saved, so no way of leaving it loses anything.
function openEditor(node, { label, text, save, name, lines = false }) {
  const box = Object.assign(element("textarea"), { value: text, ariaLabel: label, placeholder: label, rows: lines ? 3 : 2 });
  const close = () => redraw(name);
  const cancel = () => (save(text), close());
  box.addEventListener("input", () => (save(box.value), redrawProgress()));
  box.addEventListener("keydown", (event) => {
    const action = event.isComposing ? null : { Escape: cancel, Enter: lines ? null : close }[event.key];
    if (action) (event.preventDefault(), action());
  });
  node.classList.add("editing");
  node.replaceChildren(box, button("Done", "done", close, "primary"), button("Cancel", "cancel", cancel));
  box.focus();
}

// A row of the case's head whose text can be changed. `read` gives the value to store, or undefined for no change.
function editable(one, field, { label, shown, text, read, lines, verb = "Edit" }) {
  const node = element("div", "", shown);
  const save = (typed) => change(one, { [field]: read(typed) });
  const undo = () => (change(one, { [field]: undefined }), redraw(field));
  if (canReview) node.append(button(verb, field, () => openEditor(node, { label, text, save, name: field, lines }), "small"));
  if (field in one.work) node.append(button("Undo", `undo ${field}`, undo, "small"));
  return node;
}

const ifChanged = (original) => (typed) => (oneLine(typed) && oneLine(typed) !== oneLine(original ?? "") ? oneLine(typed) : undefined);

function newNumbers(one, text) {
  const numbers = (said) => said.match(/\d+(?:[.,]\d+)*/g) ?? [];
  const known = new Set(numbers(one.vignette));
  const unknown = numbers(text ?? "").filter((value) => !known.has(value));
  return unknown.length > 0 && warning(`Not in the source: ${unknown.join(", ")}.`);
}

function openingRow(one) {
  const { opening: changed, answer_key: key, answer = one.options.find(([own]) => own === key)?.[1] ?? one.answer } = one.work;
  const text = changed ?? one.opening;
  const leaks = (changed || answer !== one.answer) && answer?.length > 3 && fold(text).includes(fold(answer));
  const shown = [changed ? [element("ins", "", text), wasBefore(one.opening)] : text, newNumbers(one, changed), leaks && warning("It names the answer.")];
  return editable(one, "opening", { label: "What the doctor is told at the start", shown, text, read: ifChanged(one.opening) });
}

function answerRow(one) {
  const origin = one.answer_origin && quiet(` (${one.answer_origin})`);
  if (!one.options.length) {
    const text = one.work.answer ?? one.answer ?? "";
    const effect = quiet(" In a case report, facts that give it away will be withheld too.");
    const shown = one.work.answer ? [element("ins", "", text), effect, wasBefore(one.answer)] : [text ? element("b", "right", text) : quiet("Not known"), origin];
    return editable(one, "answer", { label: "The right answer", shown, text, read: ifChanged(one.answer) });
  }
  const chosen = one.work.answer_key ?? one.answer_key;
  const options = one.options.map(([key, text]) => {
    const was = key === one.answer_key && key !== chosen && quiet(" (the key so far)");
    return element("span", key === chosen ? "option right" : "option", `${key}. ${text}${key === chosen ? " ✓" : ""}`, was);
  });
  const node = element("div", "", options, !chosen && one.answer && element("b", "right", one.answer), origin);
  const choose = () => {
    const choices = one.options.map(([key, text]) => {
      const pick = () => (change(one, { answer_key: key === one.answer_key ? undefined : key }), redraw("answer_key"));
      return button(`${key}. ${text}`, `key ${key}`, pick, key === chosen ? "primary" : "");
    });
    node.replaceChildren(element("div", "choices", quiet("Which is right?"), choices));
    (node.querySelector(".primary") ?? choices[0]).focus();
  };
  if (canReview) node.append(button("Change", "answer_key", choose, "small"));
  return node;
}

function acceptedRow(one) {
  const answers = one.work.accepted_answers ?? one.accepted_answers;
  const read = (typed) => (linesOf(typed).join("\n") === one.accepted_answers.join("\n") ? undefined : [...new Set(linesOf(typed))]);
  const shown = element(one.work.accepted_answers ? "ins" : "span", "", answers.join("; "));
  const label = "Other answers that count as right, one on each line";
  const verb = answers.length ? "Edit" : "Add";
  return (canReview || answers.length > 0) && editable(one, "accepted_answers", { label, shown, text: answers.join("\n"), read, lines: true, verb });
}

function noteRow(one) {
  const text = one.work.reason ?? "";
  const read = (typed) => linesOf(typed).join("\n") || undefined;
  const label = "Your note. It is stored in the data set.";
  return canReview && editable(one, "reason", { label, shown: element("span", "prose", text), text, read, lines: true, verb: text ? "Edit" : "Add" });
}

function findingRow(one, finding) {
  const { severity, check, message, source, waived, position } = finding;
  const parts = [
    chip(check, waived ? "" : severity),
    position !== null && `Fact ${position}: `,
    message,
    source && quiet(` Source: “${source}”`),
    waived && element("b", "", ` Waived: ${waived}`),
  ];
  if (!canReview || waived || severity !== "error") return [waived ? "waived" : severity, parts];
  const { [check]: reason = "", ...others } = one.work.waive ?? {};
  const node = element("div", "", parts, reason && element("ins", "", ` To be waived: ${reason}`));
  const save = (typed) => {
    const waive = oneLine(typed) ? { ...others, [check]: oneLine(typed) } : others;
    change(one, { waive: Object.keys(waive).length ? waive : undefined });
  };
  const edit = () => openEditor(node, { label: "Why this finding is no fault", text: reason, save, name: check });
  node.append(button(reason ? "Edit" : "Waive", check, edit, "small"));
  return [severity, node];
}

function reviewRows({ review, work, seen }) {
  const by = review?.reviewers.length ? ` by ${review.reviewers.join(" and ")}` : "";
  return [
    ["Reviewed", review?.verdict && `${review.verdict}${by}`],
    ["Earlier note", review?.note && element("span", "prose", review.note)],
    ...(review?.unapplied ?? []).map((message) => ["Not applied", warning(message)]),
    ...(review?.departures ?? []).map(({ message }) => ["Unlike the source", message]),
    ["Changed", work.seen && work.seen !== seen && warning("The facts have changed since you read them. Read them again, and accept the case.")],
  ];
}

function verdictButtons(one) {
  const { drop, reviewed } = one.work;
  const accept = () => (change(one, { reviewed: true, drop: undefined, seen: one.seen }), advance("accept"));
  const dropIt = () => (change(one, { drop: drop ? undefined : true }), drop ? redraw("drop") : advance("drop"));
  const undo = () => {
    const holdsTyping = isCorrected(one.work) || one.work.reason;
    if (!holdsTyping || confirm("Take back all your changes to this case?")) (setWork(one, {}), redraw("accept"));
  };
  // The second click of a double click would land on the next case.
  const once = (action) => (event) => event.detail < 2 && action();
  return element(
    "div",
    "verdict",
    Object.keys(one.work).length > 0 && button("Reset", "reset", undo),
    button(drop ? "Keep" : "Drop", "drop", once(dropIt), "danger"),
    button(reviewed && !drop ? "Next" : "Accept", "accept", once(accept), "primary"),
  );
}

function caseHead(one) {
  const checks = one.findings.map((finding) => finding.check);
  const explained = one.labels.filter((label) => ![...checks, "waived", "correction_unapplied"].includes(label));
  const rows = [
    // A warning about one fact is shown on that fact alone.
    ...one.findings.filter((found) => found.severity === "error" || found.waived || found.position === null).map((found) => findingRow(one, found)),
    ...explained.map((label) => ["Flag", [labelChip(one, label), about.meanings[label]]]),
    ["Opening", openingRow(one)],
    ["Question", one.question],
    ["Answer", answerRow(one)],
    ["Also right", acceptedRow(one)],
    ...one.details,
    ...reviewRows(one),
    ["Note", noteRow(one)],
  ].filter(([, value]) => value);
  return element("section", "head", element("dl", "", rows.map(([name, value]) => [element("dt", "", name), element("dd", "", value)])));
}

function factRow(label, body, aside, actions, name) {
  const row = element("li", "", quiet(label), body, element("span", "quiet section", aside), canReview && element("span", "actions", actions));
  row.dataset.name = name;
  return row;
}

function storedFactRow(one, fact, position, edit = {}) {
  const name = `fact ${position}`;
  const withheld = edit.withhold ?? Boolean(fact.withheld);
  const isStillTold = fact.marks?.includes("in the opening") && (edit.to || edit.remove || withheld) && !one.work.opening;
  const text = edit.remove ? element("del", "", fact.text) : edit.to ? element("ins", "", edit.to) : fact.text;
  const chips = [
    withheld && !edit.remove && chip("withheld", "warning", "The doctor is never told this."),
    edit.withhold === false && chip("no longer withheld", "corrected"),
    (fact.marks ?? []).map((mark) => chip(mark, MARK_STYLES[mark])),
    fact.unsourced && !edit.to && chip(`not in the source: ${fact.unsourced.join(", ")}`, "warning"),
    ["time", "test"].map((part) => fact[part] && chip(`${part}: ${fact[part]}`)),
    one.findings.filter((found) => found.position === position).map((found) => chip(found.check, found.waived ? "" : found.severity, found.message)),
  ];
  const cautions = [edit.to && !edit.remove && wasBefore(fact.text), newNumbers(one, edit.to), isStillTold && warning("The opening still says this. Change it too.")];
  const body = element("div", "fact", element("span", "text", text), chips, cautions, element("q", "quiet", quote(one, fact)));
  const act = (changes) => () => (editFact(one, fact, changes), redraw(name));
  const save = (typed) => editFact(one, fact, { to: ifChanged(fact.text)(typed) });
  const actions = [
    !edit.remove && button("Edit", "e", () => openEditor(body, { label: "The fact", text: edit.to ?? fact.text, save, name }), "small"),
    !edit.remove && button(withheld ? "Let be asked" : "Withhold", "w", act({ withhold: "withhold" in edit ? undefined : !withheld }), "small"),
    button(edit.remove ? "Restore" : "Remove", "r", act({ remove: edit.remove ? undefined : true }), "small"),
    edit.to && !edit.remove && button("Undo", "u", act({ to: undefined }), "small"),
  ];
  return factRow(String(position), body, fact.section !== "other" && fact.section.replaceAll("_", " "), actions, name);
}

// Gives a function that replaces one of the case's edits, or adds one, as often as it is called.
function editSetter(one, edit) {
  let last = edit;
  return (changes) => {
    const edits = [...(one.work.edits ?? [])];
    const at = edits.findIndex((other) => JSON.stringify(other) === JSON.stringify(last));
    last = edits[at < 0 ? edits.length : at] = changes ? { ...edit, ...changes } : {};
    setEdits(one, edits);
  };
}

function addedFactRow(one, edit) {
  const set = editSetter(one, edit);
  const name = `added ${one.work.edits.indexOf(edit)}`;
  const body = element("div", "fact", element("ins", "text", edit.add), edit.withhold && chip("withheld", "warning"), newNumbers(one, edit.add));
  const save = (typed) => set({ add: oneLine(typed) });
  const actions = [
    button("Edit", "e", () => openEditor(body, { label: "The new fact", text: edit.add, save, name }), "small"),
    button(edit.withhold ? "Let be asked" : "Withhold", "w", () => (set({ withhold: !edit.withhold || undefined }), redraw(name)), "small"),
    button("Remove", "r", () => (set(null), redraw("add")), "small"),
  ];
  return factRow("+", body, "added", actions, name);
}

function lostEditRow(one, edit) {
  const body = element("div", "fact", warning(`You changed “${edit.fact}”${edit.to ? ` to “${edit.to}”` : ""}, but the case no longer has that fact.`));
  return factRow("!", body, "", [button("Discard", "r", () => (editSetter(one, edit)(null), redraw("add")), "small")], "lost");
}

function factsPane(one, rows, placed) {
  const others = (one.work.edits ?? []).filter((edit) => !placed.includes(edit));
  const items = [...rows.values(), ...others.map((edit) => (edit.add ? addedFactRow : lostEditRow)(one, edit))];
  const list = element("ol", "facts", items);
  walkWithArrows(list, () => items);
  const adder = element("div", "adder");
  const add = () => {
    const set = editSetter(one, null);
    openEditor(adder, { label: "One statement that is clear on its own", text: "", save: (typed) => set({ add: oneLine(typed) }), name: "add" });
  };
  adder.append(button("Add a fact", "add", add));
  const help = "The doctor gets a fact by asking for it, and never gets a withheld one. ";
  const controls = canReview && [adder, element("p", "quiet legend", help, element("span", "keys", KEYS_HELP))];
  return element("section", "pane", element("h3", "", `Facts (${one.facts.length})`, canReview && quiet("Click one to change it")), list, controls);
}

function caseTitle(one, figures, ...controls) {
  const link = Object.assign(element("a", "", one.id), { href: `#${new URLSearchParams({ case: one.id })}`, title: "A link to this case" });
  return element("div", "title", element("h2", "id", link), quiet(figures), controls);
}

function caseView(one) {
  const edits = editsByFact(one);
  const rows = new Map(one.facts.map((fact, position) => [fact, storedFactRow(one, fact, position, edits.get(fact))]));
  const figures = `${one.source} · ${one.split} · source id ${one.source_id} · coverage ${percent(one.coverage)} · grounding ${percent(one.grounding)}`;
  const title = caseTitle(one, figures, stateChip(one), canReview && verdictButtons(one));
  return [title, caseHead(one), sourcePane(one, rows), factsPane(one, rows, [...edits.values()])];
}

function rejectedView(row) {
  const rows = [
    ["Rejected", [chip(row.rejected, "warning"), about.reasons[row.rejected]]],
    ["Cause", row.message],
    ["Text", row.text ? element("p", "source", row.text) : quiet("It is not kept with the data set. Look the row up in the source.")],
  ];
  const list = element("dl", "", rows.map(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
  return [caseTitle(row, row.split), element("section", "head whole", list)];
}
