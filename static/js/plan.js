// The plan page: its sheet, the gameweek in view, progress, and handing a question to the chat.

import { handOver } from "./hand-over.js";

const byId = (id) => document.getElementById(id);
const sheet = byId("sheet");

sheet.addEventListener("htmx:after:settle", ({ target }) => {
  if (target !== sheet) return;
  // One sheet can lead to another, and what had the focus has then gone.
  if (sheet.open) sheet.querySelector("button").focus();
  else sheet.showModal();
  const awaited = sheet.querySelector("[data-events]");
  if (awaited) followEvents(awaited);
});
sheet.addEventListener("submit", ({ target }) => target.matches("[hx-post]") && sheet.close());

// The first half of a double tap closes the sheet, and the second would land on what was under it.
function ignoreSecondTap(event) {
  if (event.detail < 2 || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}
document.addEventListener("click", ignoreSecondTap, { capture: true });

// The server sends progress, and then HTML to take its place. Closing the sheet stops the work.
function followEvents(box) {
  const events = new EventSource(box.dataset.events);
  const on = (name, listener) => events.addEventListener(name, listener);
  on("progress", ({ data }) => (box.querySelector("progress").value = Number(data)));
  on("answer", ({ data }) => {
    events.close();
    box.innerHTML = JSON.parse(data);
  });
  on("error", () => {
    events.close();
    box.textContent = "That did not work. Check your connection and try again.";
  });
  sheet.addEventListener("close", () => events.close(), { once: true });
}

function markWeekInView() {
  const board = byId("board");
  if (!board) return;
  const tabs = [...document.querySelectorAll("[data-week]")];
  const share = board.scrollLeft / (board.scrollWidth - board.clientWidth || 1);
  const current = tabs[Math.round(share * (tabs.length - 1))];
  for (const tab of tabs) tab.ariaCurrent = tab === current ? "true" : null;
}
byId("plan").addEventListener("scroll", markWeekInView, { capture: true });
document.addEventListener("htmx:after:settle", markWeekInView);
markWeekInView();

function showWeek(tab) {
  const board = byId("board");
  board.scrollTo({ left: byId(tab.hash.slice(1)).offsetLeft - board.firstElementChild.offsetLeft });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-week], [data-minutes], [data-dismiss], [data-ask]");
  if (!button) return;
  const { week, minutes, ask, call } = button.dataset;
  if (week !== undefined) {
    event.preventDefault(); // Following the link would also scroll the page.
    showWeek(button);
  } else if (minutes) button.form.elements.minutes.value = minutes;
  else if (ask) handOver(ask, call);
  else byId("outcome").replaceChildren();
});
