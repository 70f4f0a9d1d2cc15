// Swagger leaves some controls unnamed, and its scrolling examples out of the keyboard's reach.
const NAMES = {
  ".body-param__text": "Request body",
  ".copy-to-clipboard button": "Copy",
  ".close-modal": "Close",
  ".modal-btn.authorize": "Authorize",
};
const root = document.getElementById("swagger-ui");

new MutationObserver(() => {
  for (const [selector, name] of Object.entries(NAMES)) {
    for (const control of root.querySelectorAll(selector)) control.ariaLabel = name;
  }
  for (const field of root.querySelectorAll("[data-param-name] :is(input, select)")) {
    field.ariaLabel = field.closest("[data-param-name]").dataset.paramName;
  }
  for (const code of root.querySelectorAll("pre.microlight")) code.tabIndex = 0;
}).observe(root, { childList: true, subtree: true });
