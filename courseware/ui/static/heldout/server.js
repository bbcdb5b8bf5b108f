// Asking the server for JSON.

// What is sent to an address keeps its key until a reply settles it, so that the server can tell a
// submission that is sent again after a lost reply from a new one.
const keys = new Map();

function keyFor(url) {
  if (!keys.has(url)) keys.set(url, crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
  return { "Idempotency-Key": keys.get(url) };
}

// Throws when there is no reply. A redirect means that the sign-in has expired.
export async function ask(url, body, options = {}) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json", "X-CSRFToken": token, ...(body && keyFor(url)) },
    redirect: "manual",
    signal: AbortSignal.timeout(body instanceof FormData ? 300_000 : 15_000),
    body,
    ...options,
  });
  if (response.type === "opaqueredirect") return { status: 401, error: "You are signed out." };
  const reply = await response.json();
  if (response.ok) keys.delete(url);
  return { ...reply, status: response.status };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
