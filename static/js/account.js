document.getElementById("browser-time-zone").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
