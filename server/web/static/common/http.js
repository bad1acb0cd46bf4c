// The server's routes. Like `link.ask`, these resolve with the reply, which has an `error` if it failed.

async function call(address, options) {
  try {
    return await (await fetch(address, { headers: { Accept: "application/json" }, ...options })).json();
  } catch {
    return { error: { code: "offline" } };
  }
}

export const get = (address) => call(address, { cache: "no-store" });

export const post = (address, body) => call(address, { method: "POST", body });

export const postJson = (address, value) =>
  post(address, new Blob([JSON.stringify(value)], { type: "application/json" }));
