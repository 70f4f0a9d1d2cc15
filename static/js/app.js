// What every signed-in page does: open a chat's options, and copy text.

const options = document.getElementById("options");
options.addEventListener("htmx:after:settle", () => options.showModal());

// A fragment asked for after a sign-out would be the sign-in page.
document.addEventListener("htmx:after:request", (event) => {
  if (!event.detail.ctx.response.raw.redirected) return;
  event.preventDefault();
  location.reload();
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copy).innerText.trim();
  try {
    await navigator.clipboard.writeText(text);
    button.dataset.copied = "Copied";
  } catch {
    button.dataset.copied = "The browser would not copy";
  }
  document.getElementById("announcer").textContent = button.dataset.copied;
  setTimeout(() => delete button.dataset.copied, 1500);
});
