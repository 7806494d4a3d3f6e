// Keep the dashboard current, replacing only what changed so that focus stays put.

async function refresh() {
  const trouble = document.getElementById("trouble");
  try {
    const reply = await fetch(location.href);
    if (!reply.ok) throw new Error(reply.statusText);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (!part.isEqualNode(next)) part.replaceWith(next);
    }
    trouble.textContent = "";
  } catch {
    trouble.textContent = "Not live: the server is down, or has restarted with a new link.";
  }
  setTimeout(refresh, 3000);
}

setTimeout(refresh, 3000);
