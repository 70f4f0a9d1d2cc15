// The page's connection. hx-ws opens it, reopens it and swaps in what arrives; it replays
// nothing, so `sync` says what the page holds, each time that it may have missed something.

const SIGNED_OUT = 4401;
const IDLE_SYNC_MS = 60_000;
const TIMEOUT_MS = 4_000;

const template = document.getElementById("socket");
let element, socket;
let heardAt = 0;
let askedAt = 0;

htmx.config.ws = {
  reconnectDelay: 250,
  reconnectMaxDelay: 5_000,
  reconnectCodes: [1000, 1001, 1005, 1006, 1009, 1011, 1012, 1013, 1014],
};

// Each child replaces the element with its id, or else joins the end of the target.
let morph;
htmx.registerExtension("upsert", {
  init: (api) => ({ morph } = api),
  handle_swap(style, target, fragment) {
    if (style !== "upsert") return false;
    return [...fragment.children].map((child) => {
      const shown = document.getElementById(child.id);
      if (!shown) return target.appendChild(child);
      const replacement = new DocumentFragment();
      replacement.append(child);
      morph(shown, replacement, false);
      return document.getElementById(child.id);
    });
  },
});

export const isOpen = () => socket?.readyState === WebSocket.OPEN;

export function send(message) {
  if (isOpen()) socket.send(JSON.stringify(message));
}

function open() {
  if (element) htmx.swap({ sourceElement: element, target: element, swap: "delete", text: "" });
  element = template.content.firstElementChild.cloneNode();
  template.after(element);
  htmx.process(element);
}

export function connect({ sync, isWaiting, onFrame, onRefusal, onOnline }) {
  const on = (name, listener) =>
    document.addEventListener(`htmx:ws:${name}`, ({ detail }) => listener(detail));
  const requestSync = () => {
    askedAt = Date.now();
    sync();
  };

  const reopen = () => {
    onOnline(false);
    open();
  };

  on("after:connection", ({ connection }) => {
    socket = connection.socket;
    heardAt = Date.now();
    onOnline(true);
    requestSync();
  });
  on("close", ({ code }) => (code === SIGNED_OUT ? location.reload() : onOnline(false)));
  on("after:message:incoming", ({ message }) => {
    heardAt = Date.now();
    if (message.data.startsWith("{")) onRefusal(JSON.parse(message.data));
    else onFrame();
  });
  addEventListener("offline", () => onOnline(false));
  addEventListener("online", open);
  addEventListener("focus", () => isOpen() && requestSync());

  // A phone that changes network leaves a socket that looks open and carries nothing.
  setInterval(() => {
    if (!isOpen() || document.hidden) return;
    if (askedAt > heardAt) {
      if (Date.now() - askedAt > TIMEOUT_MS) reopen();
    } else if (Date.now() - heardAt > (isWaiting() ? TIMEOUT_MS : IDLE_SYNC_MS)) {
      requestSync();
    }
  }, 1_000);
  open();
}
