// The box that a question is typed in: its keys, its height and its menu of commands.

const COMMAND = /^\s*\/(\w*)(.*)/s;

const form = document.getElementById("composer");
const box = form.elements.question;
const menu = document.getElementById("commands");
const usage = document.getElementById("usage");
const touchScreen = matchMedia("(pointer: coarse)");

export const typed = () => box.value;

export function fill(text, { focus = true } = {}) {
  box.value = text;
  if (focus) box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

const offered = () => [...menu.querySelectorAll("li:not([hidden])")];
const selected = () => menu.querySelector("[aria-selected=true]");

function select(option) {
  selected()?.removeAttribute("aria-selected");
  option?.setAttribute("aria-selected", "true");
  option?.scrollIntoView({ block: "nearest" });
  if (option) box.setAttribute("aria-activedescendant", option.id);
  else box.removeAttribute("aria-activedescendant");
}

// Null closes the menu.
function offer(letters) {
  for (const option of menu.children) {
    option.hidden = letters === null || !option.dataset.command.includes(letters);
  }
  menu.hidden = !offered().length;
  const starting = offered().filter(({ dataset }) => dataset.command.startsWith(`/${letters}`));
  select(starting[0] ?? offered()[0]);
}

export function toggleCommands() {
  offer(menu.hidden ? "" : null);
  if (!touchScreen.matches) box.focus();
}

function choose({ dataset: { command, usage } }) {
  const words = box.value.replace(/^\s*\/\S*/, "").trim();
  fill(`${command} ${words}`, { focus: Boolean(usage) || !touchScreen.matches });
  if (!usage && !words) form.requestSubmit();
}

function steerMenu({ key }) {
  const options = offered();
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const isTypedOut = selected().dataset.command === box.value.trim().toLowerCase();
  if (step) select(options.at((options.indexOf(selected()) + step) % options.length));
  else if (key === "Escape") offer(null);
  else if (key === "Tab" || (key === "Enter" && !isTypedOut)) choose(selected());
  else return false;
  return true;
}

// Once the menu has closed, what the command takes stays in sight.
function hint(letters) {
  const option = letters ? document.getElementById(`command-${letters}`) : null;
  usage.hidden = !option?.dataset.usage;
  usage.textContent = option ? `${option.dataset.command} ${option.dataset.usage}` : "";
}

box.addEventListener("input", () => {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
  const [, letters, rest] = box.value.toLowerCase().replaceAll("-", "_").match(COMMAND) ?? [];
  offer(rest === "" ? letters : null);
  hint(rest && letters);
});

// FPL's my-team JSON fits in a question only without its indentation.
box.addEventListener("paste", (event) => {
  const pasted = event.clipboardData.getData("text");
  if (!pasted.includes('"element"')) return;
  event.preventDefault();
  const compact = pasted.replace(/([[{,:])\s+(?=[\w"{[])|\n\s*(?=[\]}])/g, "$1");
  box.setRangeText(compact, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

box.addEventListener("keydown", (event) => {
  // Safari ends a composition before its Enter arrives, and marks that Enter with 229.
  if (event.isComposing || event.keyCode === 229 || event.shiftKey) return;
  if (!menu.hidden && steerMenu(event)) {
    event.preventDefault();
  } else if (event.key === "Enter" && (!touchScreen.matches || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});

document.addEventListener("click", ({ target }) => {
  const option = target.closest("[data-command]");
  if (option) choose(option);
  else if (!form.contains(target)) offer(null);
});

// On a phone the keyboard would cover the answer.
export function rest() {
  if (touchScreen.matches) box.blur();
  else box.focus();
}

rest();
