// Cards that update themselves. One whose last update never came is marked as stale.

const REFRESH_MS = 20_000;

function refresh() {
  if (document.hidden) return;
  for (const card of document.querySelectorAll(".card[data-live]")) {
    if (!card.offsetParent) continue;
    // An update replaces the card's attributes, and so clears both marks.
    if (card.hasAttribute("data-requested")) card.toggleAttribute("data-stale", true);
    card.toggleAttribute("data-requested", true);
    htmx.trigger(card, "refresh", {}, false);
  }
}

setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);
addEventListener("online", refresh);
addEventListener("load", refresh);
