// Asking the server for JSON.

// Throws when there is no reply. A redirect means that the sign-in has expired.
export async function ask(url, body, options = {}) {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json", "X-CSRFToken": token },
    redirect: "manual",
    signal: AbortSignal.timeout(body instanceof FormData ? 300_000 : 15_000),
    body,
    ...options,
  });
  if (response.type === "opaqueredirect") return { status: 401, error: "You are signed out." };
  return { ...(await response.json()), status: response.status };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
