// Logging in and out, and the password.

import { words } from "../words/common.js";
import { reasonOf } from "../words/refusals.js";
import { takeFromAddress } from "./addresses.js";
import { $, onClick, onSubmit, setText } from "./dom.js";
import { post } from "./http.js";
import { link } from "./link.js";
import { confirmed, toast } from "./messages.js";

const { account } = words;

/** `{ password, isNew }`: typed at login for an id that has none. Logging in sets none, so the page does that next. */
let typed = null;

export function setUpAccount() {
  onSubmit($("#login"), logIn);
  onSubmit($("#password form"), setPassword);
  onClick("#open-password", openPasswordDialog);
  onClick("#log-out", () => logOut("/"));
  const cardId = location.pathname === "/" && takeFromAddress("id");
  if (cardId) followCard(cardId);
  link.on("stranger", ({ members_only: membersOnly, new_ids: newIds }) => {
    typed = null;
    if (cardId) advise(account.fromCard);
    else if (membersOnly) advise(account.membersOnly);
    else if (newIds === "closed") advise(account.noNewIds);
    else advise(account.anyId, account.optionalPassword);
  });
  link.on("logout", ({ why }) => setText($("#login .problem"), account.ended[why.reason] ?? account.ended.other));
  link.on("greeting", ({ user }) => typed && adoptTypedPassword(user));
}

function advise(advice, passwordLabel = account.password) {
  setText($("#password-label"), passwordLabel);
  setText($("#newcomers"), advice);
}

/** The QR code on a login card opens `/?id=ID`, perhaps on a device where someone else is still logged in. */
function followCard(id) {
  let isFirstVisit = true;
  $("#login").elements.id.value = id;
  link.on("stranger", () => {
    isFirstVisit = false;
  });
  link.on("greeting", ({ user }) => {
    const onward = `/?${new URLSearchParams({ id })}`;
    if (isFirstVisit && id.toLowerCase() !== user.toLowerCase())
      toast(account.notYou(user, id), { actions: { [account.logOut]: () => logOut(onward) }, topic: "account" });
    isFirstVisit = false;
  });
}

async function logIn(values) {
  const reply = await post("/login", new URLSearchParams(values));
  if (reply.error?.code === "bad-password") $("#login").elements.password.select();
  if (reply.error?.reason === "no-new-ids") advise(account.noNewIds); // it may have closed since the page was opened
  if (reply.error) return reasonOf(reply);
  typed = values.password.trim() && !reply.has_password ? { password: values.password, isNew: reply.new_id } : null;
  $("#login").reset();
  link.connect();
}

/** An id that is in use already may be shared, or the browser may have filled the password in, so that one asks. */
async function adoptTypedPassword(user) {
  const { password, isNew } = typed;
  typed = null;
  if (!isNew && !(await confirmed(account.adopt(user), account.setPassword, account.passwordAbout))) return;
  const reply = await link.converse("password", (question) => (question === "new password" ? password : null));
  if (reply.password_set) return toast(account.passwordSet);
  const actions = { [account.setPassword]: openPasswordDialog };
  toast(`${account.stillOpen} ${reasonOf(reply)}`, { actions, refused: true, topic: "account" });
}

async function logOut(onward) {
  const reply = await post("/logout");
  if (reply.error) toast(reasonOf(reply), { refused: true });
  else location.assign(onward);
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
  if (fresh !== again) return account.differ;
  const reply = await link.converse("password", (question) => (question === "old password" ? old : fresh));
  if (!reply.password_set) return reasonOf(reply) || account.blank;
  $("#password").close();
  $("#password form").reset();
  toast(account.passwordSet);
}
