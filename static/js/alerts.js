// Subscribes this browser to Web Push, and posts the subscription as an ordinary form.

const form = document.getElementById("browser");
const [button, note] = [form.querySelector("button"), form.querySelector(".note")];

async function subscribe() {
  // First, as Safari asks for permission only in direct answer to a tap.
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Notifications are blocked. Allow them in this site’s settings.");
  }
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey: form.dataset.key };
  return pushManager.subscribe(options).catch(async (error) => {
    // A subscription made with an earlier key of the site's has to go first.
    if (error.name !== "InvalidStateError") throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return pushManager.subscribe(options);
  });
}

if ("PushManager" in window && isSecureContext) {
  button.hidden = false;
  note.textContent = "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const { endpoint, keys } = (await subscribe()).toJSON();
    for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
    form.submit();
  } catch (error) {
    note.textContent = error.message;
  }
});
