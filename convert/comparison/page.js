"use strict";

const [search, setting, differing, count] = ["search", "setting", "differing", "count"].map((id) =>
  document.getElementById(id),
);
const entries = [...document.querySelectorAll(".entry")].map((node) => ({ node, text: node.textContent.toLowerCase() }));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const inSetting = entries.filter(({ node }) => node.dataset.setting === setting.value);
  const shown = new Set(
    inSetting.filter(
      ({ node, text }) => (!differing.checked || "differs" in node.dataset) && words.every((word) => text.includes(word)),
    ),
  );
  for (const entry of entries) entry.node.hidden = !shown.has(entry);
  count.textContent = `${shown.size} of ${inSetting.length}`;
}

for (const control of [search, setting, differing]) control.addEventListener("input", filter);
filter();
