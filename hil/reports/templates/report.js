// The address holds the whole view. Each control changes the address, and `show` follows it.
const bar = document.querySelector("search");
const input = bar.querySelector("input");
const feature = bar.querySelector("select");
const only = document.getElementById("only");
const statuses = [...bar.querySelectorAll("[data-status]")];
const cases = [...document.querySelectorAll(".case")];
const facets = cases.map((one) => JSON.parse(one.dataset.facets));
const openAtFirst = cases.filter((one) => one.open).map((one) => one.id);
const theme = document.getElementById("theme");
let texts;
let view;
let isTyping = false;

// `#ID` names a case or a section. Anything else is a query, such as `#status=failed&q=trunk`.
function linkedElement() {
  const id = new URLSearchParams(`id=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`);
  return document.getElementById(id.get("id"));
}

function readAddress() {
  const linked = linkedElement();
  if (cases.includes(linked)) return new URLSearchParams({ case: linked.id });
  if (linked || !location.hash) return new URLSearchParams(openAtFirst.map((id) => ["case", id]));
  return new URLSearchParams(location.hash.slice(1));
}

function searchedText(one) {
  return one.textContent.replace(one.querySelector(".again")?.textContent ?? "", "").toLowerCase();
}

function show() {
  const words = (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length) texts ??= cases.map(searchedText);
  const open = new Set(view.getAll("case"));
  cases.forEach((one, index) => {
    const fits = ([name, values]) => !view.get(name) || values.includes(view.get(name));
    const isFound = words.every((word) => texts[index].includes(word));
    one.hidden = !(isFound && Object.entries(facets[index]).every(fits));
    one.open = open.has(one.id);
  });
  let shown = 0;
  for (const batch of document.querySelectorAll(".batch")) {
    const count = [...batch.children].filter((one) => !one.hidden).length;
    batch.style.setProperty("--cases", count);
    shown += count;
  }
  bar.querySelector("output").value = shown < cases.length ? `${shown} shown` : "";
  for (const button of statuses) {
    button.setAttribute("aria-pressed", button.dataset.status === (view.get("status") ?? ""));
  }
  feature.value = view.get("feature") ?? "";
  input.value = view.get("q") ?? "";
  const subject = ["problem", "requirement"].find((name) => view.get(name));
  only.hidden = !subject;
  only.textContent = subject ? `Only ${subject} ${view.get(subject)} ✕` : "";
}

// A run of keystrokes is one entry in the history.
function change(values, isKeystroke = false) {
  for (const [name, value] of Object.entries(values)) {
    view.delete(name);
    for (const one of [value].flat().filter(Boolean)) view.append(name, one);
  }
  const address = `#${view.toString() || "case="}`;
  history[isKeystroke && isTyping ? "replaceState" : "pushState"](null, "", address);
  isTyping = isKeystroke;
  show();
}

function follow() {
  view = readAddress();
  isTyping = false;
  show();
  const linked = linkedElement();
  if (!location.hash || (linked && !cases.includes(linked))) return;
  const opened = cases.find((one) => one.id === view.getAll("case").at(-1) && !one.hidden);
  (opened ?? document.getElementById("all-cases")).scrollIntoView();
  (opened?.firstElementChild ?? only).focus({ preventScroll: true });
}

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  // A page that is served without TLS has no clipboard. The text is then left selected.
  const copied = navigator.clipboard?.writeText(command.textContent) ?? Promise.reject();
  button.textContent = await copied.then(() => "Copied", () => "Press Ctrl+C");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

addEventListener("click", (event) => {
  const toggled = event.target.closest(".case > summary")?.parentElement;
  if (toggled) {
    event.preventDefault();
    const others = view.getAll("case").filter((id) => id !== toggled.id);
    change({ case: toggled.open ? others : [...others, toggled.id] });
  } else if (statuses.includes(event.target)) {
    change({ status: event.target.dataset.status });
  } else if (event.target.matches(".copy")) {
    copy(event.target);
  }
});
only.addEventListener("click", () => {
  change({ problem: "", requirement: "" });
  input.focus();
});
feature.addEventListener("change", () => change({ feature: feature.value }));
input.addEventListener("input", () => change({ q: input.value }, true));
theme.addEventListener("click", () => {
  const style = document.documentElement.style;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = style.colorScheme ? "" : prefersDark ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
  }
});
document.getElementById("cases").addEventListener("focusin", (event) => {
  const covered = bar.getBoundingClientRect().bottom - event.target.getBoundingClientRect().top;
  if (covered > 0 && event.target.matches(":focus-visible")) scrollBy(0, -covered - 8);
});
addEventListener("hashchange", follow);
bar.hidden = theme.hidden = false;
document.body.classList.add("has-script");
follow();
