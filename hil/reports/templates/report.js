const search = document.querySelector("search");
const input = search.querySelector("input");
const buttons = [...search.querySelectorAll("button")];
const cases = [...document.querySelectorAll(".case")];
const theme = document.getElementById("theme");
let texts;
let status = "";

function filter() {
  texts ??= cases.map((one) => one.textContent.toLowerCase());
  const words = input.value.toLowerCase().split(/\s+/);
  cases.forEach((one, index) => {
    const hasStatus = !status || one.classList.contains(status);
    one.hidden = !(hasStatus && words.every((word) => texts[index].includes(word)));
  });
  let shown = 0;
  for (const batch of document.querySelectorAll(".batch")) {
    const count = [...batch.children].filter((one) => !one.hidden).length;
    batch.style.setProperty("--cases", count);
    shown += count;
  }
  search.querySelector("output").value = shown < cases.length ? `${shown} shown` : "";
}

function openLinkedCase() {
  const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (linked) linked.open = true;
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    status = button.dataset.status;
    buttons.forEach((other) => other.setAttribute("aria-pressed", other === button));
    filter();
  });
}
input.addEventListener("input", filter);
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
addEventListener("hashchange", openLinkedCase);
search.hidden = theme.hidden = false;
openLinkedCase();
