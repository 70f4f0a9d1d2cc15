// Asking. A question is kept, under one key, until the server shows its turn or refuses it, so it
// survives a dead socket or a reload, and is answered once however often it is sent.

import * as composer from "./composer.js";
import { takeHandedOver } from "./hand-over.js";
import * as scroll from "./scroll.js";
import * as socket from "./socket.js";

const byId = (id) => document.getElementById(id);
const conversation = () => byId("heading").dataset.conversation ?? null;
const liveTurn = () => (scroll.lastTurn()?.dataset.status === "live" ? scroll.lastTurn() : null);
const dataVersion = () => byId("status").dataset.version; // Empty until there is FPL data.
const storageKey = () => `unsent:${byId("socket").dataset.user}:${conversation()}`;

const saved = JSON.parse(sessionStorage.getItem(storageKey())) ?? {};
let unsent = saved.unsent ?? null;
let editedRun = saved.editedRun ?? null;
let draftBeforeEdit = saved.draftBeforeEdit ?? "";
let wasSent = saved.wasSent ?? false; // The unsent question has left, and may have arrived.
let awaitedKey = liveTurn()?.dataset.key;
let stopWanted = false;
let syncRefused = false;
let savedKey = storageKey();
let welcomeVersion = dataVersion();

function saveState() {
  sessionStorage.removeItem(savedKey);
  savedKey = storageKey();
  const draft = composer.typed();
  const state = JSON.stringify({ unsent, wasSent, draft, editedRun, draftBeforeEdit });
  if (unsent || draft || editedRun) sessionStorage.setItem(savedKey, state);
}

function showError(text) {
  syncRefused = false;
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
  byId("offline").textContent = `Reconnecting. ${describeWait()}`;
}

function describeWait() {
  if (unsent && wasSent) return "We’ll check that your question arrived when we’re back.";
  if (unsent) return "Your question will be sent when we’re back.";
  return liveTurn() ? "The answer will pick up when we’re back." : "";
}

function sync() {
  const held = {
    conversation: conversation(),
    since: (liveTurn() ?? scroll.lastTurn())?.dataset.run,
    unfinished: Boolean(liveTurn()),
    time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  socket.send(unsent ? { action: "ask", ...held, ...unsent } : { action: "sync", ...held });
  if (unsent && socket.isOpen()) {
    wasSent = true;
    saveState();
  }
  if (stopWanted) stop();
}

function ask(text, replaces = null, button = "") {
  const question = text.trim().toWellFormed();
  const [length, limit] = [[...question].length, Number(byId("composer").dataset.limit)];
  if (!question) return false;
  if (unsent || liveTurn()) return showError("This chat is still answering. Wait, or stop it.");
  if (length > limit) {
    const [max, has] = [limit, length].map((count) => count.toLocaleString("en-GB"));
    return showError(`A question can have ${max} characters; this has ${has}.`);
  }
  unsent = { question, replaces, button, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  [awaitedKey, wasSent] = [unsent.key, false];
  // Another question ends an edit, as only the last can be edited. What was typed stays.
  if (editedRun && replaces !== editedRun) keepBothTexts();
  editedRun = null;
  sync();
  showError("");
  saveState();
  draw();
  scroll.follow();
  composer.rest();
  return true;
}

const joinTexts = (...texts) => texts.filter(Boolean).join("\n");

function takeDraft() {
  const draft = draftBeforeEdit;
  draftBeforeEdit = "";
  return draft;
}

function keepBothTexts() {
  const turn = byId(`run-${editedRun}`);
  const edited = turn && composer.typed() === questionOf(turn) ? "" : composer.typed();
  editedRun = null;
  composer.fill(joinTexts(edited, takeDraft()), { focus: false });
}

function returnToComposer() {
  editedRun = unsent.replaces;
  if (editedRun) draftBeforeEdit = composer.typed();
  composer.fill(editedRun ? unsent.question : joinTexts(unsent.question, composer.typed()));
  unsent = null;
  stopWanted = false;
  saveState();
  draw();
}

function stop() {
  stopWanted = true;
  if (liveTurn()) socket.send({ action: "stop", run: liveTurn().dataset.run });
  else if (unsent && !wasSent) returnToComposer();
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
    saveState();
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
  if (editedRun && editedRun !== last?.dataset.run) keepBothTexts();
  if (syncRefused) showError("");
  renewWelcome();
  draw();
  scroll.keepUp();
}

// A new chat opens on the next deadline, in the user's time zone. Either can change under it.
function renewWelcome() {
  if (welcomeVersion === dataVersion() || conversation()) return;
  welcomeVersion = dataVersion();
  htmx.ajax("GET", "/", { target: "#welcome", select: "#welcome", swap: "outerHTML" });
}

function onRefusal({ refused, key }) {
  if (unsent && key === unsent.key) returnToComposer();
  showError(refused);
  syncRefused = !key; // Not the question's fault, so any frame shows that it is over.
}

function onOnline(isOnline) {
  byId("offline").hidden = isOnline || document.hidden;
  document.body.classList.toggle("offline", !isOnline);
  draw();
}

const questionOf = (turn) => turn.querySelector(".question").textContent;

function edit(turn) {
  if (turn && editedRun) return composer.fill(composer.typed());
  if (turn) draftBeforeEdit = composer.typed();
  editedRun = turn?.dataset.run ?? null;
  composer.fill(turn ? questionOf(turn) : takeDraft());
  draw();
}

const actions = {
  stop,
  retry(turn) {
    if (editedRun) keepBothTexts();
    ask(questionOf(turn), turn.dataset.run);
  },
  edit,
  "cancel-edit": () => edit(null),
  commands: composer.toggleCommands,
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action], [data-ask], [data-fill]");
  // The second half of a double click would ask again, or land on Stop.
  if (!button || (event.detail > 1 && button.dataset.action !== "commands")) return;
  const { action, ask: question, call, fill } = button.dataset;
  if (action) actions[action](button.closest(".turn"));
  else if (question) ask(question, null, call);
  else composer.fill(fill);
});

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (ask(composer.typed(), editedRun)) composer.fill(takeDraft(), { focus: false });
});
byId("composer").addEventListener("input", saveState);

if (saved.draft && !composer.typed()) composer.fill(saved.draft, { focus: false });
const handed = conversation() ? null : takeHandedOver();
if (handed) ask(handed.question, null, handed.button);
draw();
scroll.keepUp();
socket.connect({
  sync,
  isWaiting: () => unsent || liveTurn() || !dataVersion() || "loading" in byId("status").dataset,
  onFrame,
  onRefusal,
  onOnline,
});
