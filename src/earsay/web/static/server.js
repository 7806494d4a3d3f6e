// Talk to the study's server as one listener.

const key = `earsay ${document.body.dataset.identity}`;

function ownToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    localStorage[key] ??= fresh;
    return localStorage[key];
  } catch {
    return fresh; // Framed pages may have no storage. The worker id then leads back in.
  }
}

const authorization = `Bearer ${ownToken()}`;

export const pause = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

export function forgetToken() {
  localStorage.removeItem(key);
}

export async function download(address) {
  const signal = AbortSignal.timeout(60_000);
  const reply = await fetch(address, { headers: { authorization }, signal });
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.arrayBuffer();
}

// Repeat a request until the server has dealt with it, which is safe: nothing counts twice.
// Resolve to the next step, or to null if the request was refused.
export async function send(address, content, onTrouble) {
  const headers = { authorization, "content-type": "application/json" };
  for (let delay = 0.5; ; delay = Math.min(2 * delay, 4)) {
    try {
      const signal = AbortSignal.timeout(15_000);
      const body = JSON.stringify(content);
      const reply = await fetch(address, { method: "POST", headers, body, signal });
      if (reply.ok) return await reply.json();
      if ([409, 413, 422].includes(reply.status)) return null;
    } catch {
      // The connection dropped.
    }
    onTrouble();
    await pause(delay * (1 + Math.random()));
  }
}
