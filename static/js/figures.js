// A figure in an answer shows where it came from, on a tap or when the keyboard reaches it.

const MARGIN_PX = 12;

const thread = document.getElementById("thread");
const source = document.getElementById("source");
let shownFor = null;

function show(figure) {
  shownFor?.removeAttribute("aria-describedby");
  shownFor = figure;
  source.hidden = !figure;
  if (!figure) return;
  figure.setAttribute("aria-describedby", source.id);
  source.textContent = figure.dataset.source;
  const [box, frame] = [figure.getBoundingClientRect(), thread.getBoundingClientRect()];
  const centred = box.left - frame.left + (box.width - source.offsetWidth) / 2;
  const rightmost = thread.clientWidth - source.offsetWidth - MARGIN_PX;
  const above = box.top - frame.top - source.offsetHeight - 6;
  source.style.left = `${Math.max(MARGIN_PX, Math.min(centred, rightmost))}px`;
  source.style.top = `${thread.scrollTop + (above < 0 ? box.bottom - frame.top + 6 : above)}px`;
}

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => show(target.closest("[data-source]")));
}
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") show(null);
  if (!["Enter", " "].includes(event.key) || !event.target.matches("[data-source]")) return;
  event.preventDefault();
  show(shownFor ? null : event.target);
});
