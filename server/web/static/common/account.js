// Logging in and out, and the password.

import { $, onSubmit } from "./dom.js";
import { link } from "./link.js";
import { toast } from "./messages.js";
import { reasonOf } from "./words.js";

export async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", headers: { Accept: "application/json" }, body });
    return await response.json();
  } catch {
    return { error: { code: "offline", message: "the server cannot be reached just now" } };
  }
}

export function setUpAccount() {
  onSubmit($("#login"), logIn);
  onSubmit($("#password form"), setPassword);
  $("#open-password").addEventListener("click", openPasswordDialog);
  $("#log-out").addEventListener("click", logOut);
}

async function logIn(values) {
  const reply = await post("/login", new URLSearchParams(values));
  if (reply.error?.code === "bad-password") $("#login").elements.password.select();
  if (reply.error) return reasonOf(reply);
  $("#login").reset();
  link.connect();
}

async function logOut() {
  const reply = await post("/logout");
  if (reply.error) toast(reasonOf(reply), { refused: true });
  else location.assign("/");
}

async function openPasswordDialog() {
  const reply = await link.converse("password", () => null);
  if (reply.error) return toast(reasonOf(reply), { refused: true });
  const form = $("#password form");
  const { old } = form.elements;
  form.reset();
  $("#password-for").value = $("#user").textContent; // for password managers
  $(".problem", form).replaceChildren();
  old.disabled = old.parentElement.hidden = reply.question !== "old password";
  $("#password").showModal();
}

async function setPassword({ old, fresh, again }) {
  if (fresh !== again) return "The two new passwords differ.";
  const reply = await link.converse("password", (question) => (question === "old password" ? old : fresh));
  if (!reply.password_set) return reasonOf(reply) || "A password cannot be blank.";
  $("#password").close();
  $("#password form").reset();
  toast(reply.lines[0]);
}
