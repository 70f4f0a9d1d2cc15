// What every signed-in page does: open a chat's options, own up to failures, and copy text.

// Plain HTTP on a home network is no secure context, so it has no service worker or Clipboard API.
navigator.serviceWorker?.register("/sw.js").catch(console.warn);

const options = document.getElementById("options");
options.addEventListener("htmx:after:settle", ({ target }) => target === options && options.showModal());
options.addEventListener("submit", () => options.close());

// A search is kept in the address, for Back and reload to return to.
document.querySelector("form[role=search]")?.addEventListener("input", ({ currentTarget }) => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(currentTarget))}`);
});

// A fragment asked for after a sign-out would be the sign-in page.
document.addEventListener("htmx:after:request", (event) => {
  if (!event.detail.ctx.response.raw.redirected) return;
  event.preventDefault();
  location.reload();
});

// htmx swaps in no error, so without this a button would seem to do nothing.
function showFailure({ target }) {
  if (!target.matches("button, form, details")) return;
  const note = Object.assign(document.createElement("p"), { className: "toast" });
  note.textContent = "That did not work. Check your connection and try again.";
  document.getElementById("toasts").replaceChildren(note);
}
document.addEventListener("htmx:error", showFailure);
document.addEventListener("htmx:response:error", showFailure);

async function copy(text, button) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Read-only, or a phone would open its keyboard.
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "visually-hidden" });
  button.after(field);
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  if (!copied) throw new Error("Not copied");
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copy).innerText.trim();
  try {
    await copy(text, button);
    button.dataset.copied = "Copied";
  } catch {
    button.dataset.copied = "The browser would not copy";
  }
  document.getElementById("announcer").textContent = button.dataset.copied;
  setTimeout(() => delete button.dataset.copied, 1500);
});
