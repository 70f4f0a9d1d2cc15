// Asking. A question is kept, under one key, until the server shows its turn or refuses it, so it
// survives a dead socket or a reload, and is answered once however often it is sent.

import * as composer from "./composer.js";
import * as scroll from "./scroll.js";
import * as socket from "./socket.js";

const LIVE_CARD_MS = 20_000;

const byId = (id) => document.getElementById(id);
const conversation = () => byId("heading").dataset.conversation ?? null;
const liveTurn = () => (scroll.lastTurn()?.dataset.status === "live" ? scroll.lastTurn() : null);
const basis = () => byId("status").dataset.basis; // Empty until there is FPL data.
const shelf = () => `unsent:${byId("socket").dataset.user}:${conversation()}`;

const kept = JSON.parse(sessionStorage.getItem(shelf())) ?? {};
let unsent = kept.unsent ?? null;
let editedRun = null;
let awaitedKey = liveTurn()?.dataset.key;
let stopWanted = false;
let isOutOfTouch = false;
let shelvedAt = shelf();
let welcomeBasis = basis();

function keep() {
  sessionStorage.removeItem(shelvedAt);
  shelvedAt = shelf();
  const draft = composer.typed();
  if (unsent || draft) sessionStorage.setItem(shelvedAt, JSON.stringify({ unsent, draft }));
}

function complain(text) {
  isOutOfTouch = false;
  const note = Object.assign(document.createElement("p"), { className: "note bad" });
  note.textContent = text;
  byId("trouble").replaceChildren(...(text ? [note] : []));
}

function draw() {
  const isBusy = Boolean(unsent || liveTurn());
  byId("sending").hidden = !unsent;
  if (unsent) byId("sending").firstElementChild.textContent = unsent.question;
  byId("send").hidden = isBusy;
  byId("stop").hidden = !isBusy;
  byId("editing").hidden = !editedRun;
}

function catchUp() {
  const held = {
    conversation: conversation(),
    since: (liveTurn() ?? scroll.lastTurn())?.dataset.run,
    unfinished: Boolean(liveTurn()),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  socket.send(unsent ? { action: "ask", ...held, ...unsent } : { action: "sync", ...held });
  if (stopWanted) stop();
}

function ask(text, replaces = null) {
  const question = text.trim().toWellFormed();
  const [length, limit] = [[...question].length, Number(byId("composer").dataset.limit)];
  if (!question) return false;
  if (unsent || liveTurn()) return complain("This chat is still answering. Wait, or stop it.");
  if (length > limit) {
    const [most, has] = [limit, length].map((count) => count.toLocaleString("en-GB"));
    return complain(`A question can have ${most} characters; this has ${has}.`);
  }
  unsent = { question, replaces, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  [awaitedKey, editedRun] = [unsent.key, null];
  catchUp();
  complain("");
  keep();
  draw();
  scroll.follow();
  composer.rest();
  return true;
}

function takeBack() {
  editedRun = unsent.replaces;
  composer.fill([unsent.question, composer.typed()].filter(Boolean).join("\n"));
  unsent = null;
  stopWanted = false;
  keep();
  draw();
}

function stop() {
  stopWanted = true;
  if (liveTurn()) socket.send({ action: "stop", run: liveTurn().dataset.run });
  else if (unsent && !socket.isOpen()) takeBack();
}

// Streaming text is in no live region. The turn is read out once, when it has ended.
function announce(turn) {
  const said = [...turn.querySelectorAll(".answer, .doubtful, .notice")].map((part) => part.innerText);
  byId("announcer").textContent = said.join(" ").trim() || "The cards are ready.";
}

function onFrame() {
  const last = scroll.lastTurn();
  if (unsent && document.querySelector(`#turns > [data-key="${unsent.key}"]`)) {
    unsent = null;
    history.replaceState(null, "", byId("heading").dataset.url);
    document.title = `${byId("heading").innerText.trim()} · FPL Chat`;
    keep();
    draw();
    scroll.follow();
    if (stopWanted) stop();
  }
  if (last?.dataset.status === "live") {
    awaitedKey = last.dataset.key;
  } else if (last && last.dataset.key === awaitedKey) {
    [awaitedKey, stopWanted] = [null, false];
    announce(last);
  }
  if (isOutOfTouch) complain("");
  renewWelcome();
  draw();
  scroll.keepUp();
}

// A new chat opens on the next deadline, in the user's time zone. Either can change under it.
function renewWelcome() {
  if (welcomeBasis === basis() || conversation()) return;
  welcomeBasis = basis();
  htmx.ajax("GET", "/", { target: "#welcome", select: "#welcome", swap: "outerHTML" });
}

function onRefusal({ refused, key }) {
  if (unsent && key === unsent.key) takeBack();
  complain(refused);
  isOutOfTouch = !key; // Not the question's fault, so any frame shows that it is over.
}

function onOnline(isOnline) {
  byId("offline").hidden = isOnline || document.hidden;
}

const questionOf = (turn) => turn.querySelector(".question").textContent;

function edit(turn) {
  editedRun = turn?.dataset.run ?? null;
  composer.fill(turn ? questionOf(turn) : "");
  draw();
}

const actions = {
  // The second half of a double click on Send lands on Stop.
  stop: (_turn, click) => click.detail < 2 && stop(),
  retry: (turn) => ask(questionOf(turn), turn.dataset.run),
  edit,
  "cancel-edit": () => edit(null),
  commands: composer.toggleCommands,
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action], [data-ask], [data-fill]");
  if (!button) return;
  const { action, ask: question, fill } = button.dataset;
  if (action) actions[action](button.closest(".turn"), event);
  else if (question) ask(question);
  else composer.fill(fill);
});

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (ask(composer.typed(), editedRun)) composer.fill("", { focus: false });
});
byId("composer").addEventListener("input", keep);

function refreshLiveCards() {
  if (document.hidden) return;
  for (const card of document.querySelectorAll(".card[data-live]")) {
    if (card.offsetParent) htmx.trigger(card, "refresh", {}, false);
  }
}
setInterval(refreshLiveCards, LIVE_CARD_MS);
document.addEventListener("visibilitychange", refreshLiveCards);
addEventListener("load", refreshLiveCards);

if (kept.draft && !composer.typed()) composer.fill(kept.draft, { focus: false });
draw();
scroll.keepUp();
socket.connect({
  catchUp,
  isWaiting: () => unsent || liveTurn() || !basis(),
  onFrame,
  onRefusal,
  onOnline,
});
