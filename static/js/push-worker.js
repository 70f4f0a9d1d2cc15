// The service worker's part in alerts. accounts/alerts/channels/push.py writes the messages.

self.addEventListener("push", (event) => {
  const { title, body, tag, urgent, open, mute } = event.data.json();
  event.waitUntil(
    self.registration.showNotification(title, {
      body,
      tag,
      icon: "/static/icons/icon-192.png",
      requireInteraction: urgent,
      actions: [{ action: "mute", title: "Mute alerts" }],
      data: { open, mute },
    }),
  );
});

self.addEventListener("notificationclick", (event) => {
  const { open, mute } = event.notification.data;
  event.notification.close();
  event.waitUntil(event.action === "mute" ? fetch(mute, { method: "POST" }) : self.clients.openWindow(open));
});
