// Building the page. Case text reaches it through text nodes only, never as markup.

const byId = (id) => document.getElementById(id);
const about = JSON.parse(byId("about").textContent);
const canReview = Boolean(byId("review"));

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

// `name` lets the focus find the button again after the case is drawn anew.
function button(text, name, onClick, style = "") {
  const node = element("button", `button ${style}`, text);
  node.dataset.name = name;
  node.addEventListener("click", onClick);
  return node;
}

const chip = (text, style = "", title = "") => Object.assign(element("span", `chip ${style}`, text), { title });
const quiet = (...children) => element("span", "quiet", children);
const number = (count) => count.toLocaleString("en");
const percent = (share) => `${Math.floor(share * 1000 + 1e-6) / 10}%`;

// A list is one stop for the Tab key, and the arrow keys move within it. `nodes` gives its items.
function walkWithArrows(list, nodes) {
  const enter = (active) => {
    for (const node of nodes()) {
      for (const stop of [node, ...node.querySelectorAll("button")]) stop.tabIndex = node === active ? 0 : -1;
      node.classList.toggle("active", node === active && list.contains(document.activeElement));
    }
  };
  list.addEventListener("focusin", (event) => {
    const active = nodes().find((node) => node.contains(event.target));
    if (active) enter(active);
  });
  list.addEventListener("keydown", (event) => {
    const all = nodes();
    const at = all.indexOf(event.target);
    const to = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: all.length - 1 };
    if (at < 0 || event.altKey || !(event.key in to)) return;
    event.preventDefault();
    all[to[event.key]]?.focus();
  });
  enter(nodes()[0]);
}

// Scrolls the pane alone: scrollIntoView would also move the page from under the pointer.
function reveal(node, pane = node.closest(".pane")) {
  const above = node.offsetTop < pane.scrollTop;
  const below = node.offsetTop + node.offsetHeight > pane.scrollTop + pane.clientHeight;
  if (above || below) pane.scrollTop = node.offsetTop - pane.clientHeight / 3;
}
