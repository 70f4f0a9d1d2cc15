// The thread follows a growing turn until the reader scrolls up, and again once they come back.

const NEAR_PX = 32;

const thread = document.getElementById("thread");
const turns = document.getElementById("turns");
const sending = document.getElementById("sending");
const jump = document.getElementById("jump");
let following = !location.hash;
let lastTop = 0;

const bottom = () => thread.scrollHeight - thread.clientHeight;
const isAtBottom = () => bottom() - thread.scrollTop < NEAR_PX;

function noticeReader() {
  const top = thread.scrollTop;
  // A thread that shrinks moves up too, but stays at its bottom.
  if (top < lastTop - 1 && bottom() - top > 1) following = false;
  else if (top > lastTop && isAtBottom()) following = true;
  lastTop = top;
  jump.hidden = isAtBottom() || !lastTurn();
}

// Cards are read from their top, so until there are words the question stays in sight.
function restingPlace() {
  const turn = sending.hidden ? lastTurn() : sending;
  if (!turn) return 0;
  const hasWords = turn.querySelector(".answer > *, .notice.warn");
  return hasWords ? bottom() : Math.min(bottom(), turn.offsetTop - 16);
}

// No selector here or in a frame's path may walk the thread, which grows without limit.
export const lastTurn = () => turns.lastElementChild;

export function keepUp() {
  noticeReader();
  if (following) thread.scrollTop = Math.max(lastTop, restingPlace());
  noticeReader();
}

export function follow() {
  following = true;
  thread.scrollTop = restingPlace();
  lastTop = thread.scrollTop;
  noticeReader();
}

thread.addEventListener("scroll", noticeReader, { passive: true });
jump.addEventListener("click", () => {
  thread.scrollTop = bottom();
  following = true;
});
// The keyboard opening, or the font arriving, moves the bottom.
new ResizeObserver(keepUp).observe(thread);
document.fonts.ready.then(keepUp);

// Earlier turns go in above the reader, who should not move.
thread.addEventListener("htmx:before:swap", ({ target }) => {
  if (!target.matches(".earlier")) return;
  const reading = target.nextElementSibling;
  const was = reading.getBoundingClientRect().top;
  requestAnimationFrame(() => thread.scrollBy(0, reading.getBoundingClientRect().top - was));
});
