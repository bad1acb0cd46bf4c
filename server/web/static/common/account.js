// Logging in and out, and the password.

import { putInAddress, takeFromAddress } from "./addresses.js";
import { comesByCode, forgetLastChild, noteWayIn } from "./by-code.js";
import { $, onClick, onSubmit, setText } from "./dom.js";
import { reasonOf, short } from "./format.js";
import { post } from "./http.js";
import { link } from "./link.js";
import { attempt, confirmed, toast } from "./messages.js";
import { forgetResetToken, resetToken } from "./owner.js";
import { tr } from "./words.js";

const ENDED = {
  "account-changed": tr("This login has ended: the id has a new password, or was suspended or removed."),
  suspended: tr("A teacher or organiser has suspended this id."),
  "logged-out": tr("This browser has been logged out."),
  "no-login": "",
};
const PASSWORD_SET = tr("Your password is set. You will need it to log in from now on.");
const WHY_NOT_SET = "why no password was set";
const NO_NEW_IDS = tr("Type the id and the password that are on your card. If you have none, ask your teacher.");

/**
 * Typed at login for an id that has none. Logging in sets none, so the page does that next.
 * @type {{ password: string, isNew: boolean }}
 */
let typed = null;

export function setUpAccount() {
  onSubmit($("#login"), logIn);
  onSubmit($("#password form"), setPassword);
  onClick("#open-password", openPasswordDialog);
  onClick("#log-out", () => logOut("/"));
  const cardId = location.pathname === "/" && takeFromAddress("id");
  if (cardId) followCard(cardId);
  link.on("stranger", ({ members_only: membersOnly, new_ids: newIds, school }) => {
    typed = null;
    if (comesByCode() && !cardId) return backToJoin();
    Object.assign($("#login-school"), { textContent: school, hidden: !school });
    $("#forgotten").hidden = !resetToken();
    if (cardId) advise(tr("Type the password that is on your card."));
    else if (membersOnly)
      advise(tr("This server is for members only. Whoever runs it gives you your id and password."));
    else if (newIds === "closed") advise(NO_NEW_IDS);
    else
      advise(
        tr("New here? Choose any id. Add a password if only you should be able to use it."),
        tr("Password (optional)"),
      );
  });
  link.on("greeting", forgetResetToken);
  link.on("greeting", ({ by_code: byCode }) => {
    noteWayIn(byCode);
    document.body.classList.toggle("by-code", byCode);
  });
  // A browser keeps pages whole for Back, which the next child may press.
  addEventListener("pagehide", () => document.body.toggleAttribute("hidden", comesByCode()));
  addEventListener("pageshow", () => document.body.hidden && location.reload());
  link.on("logout", ({ why }) => setText($("#login .problem"), ENDED[why.reason]));
}

function backToJoin() {
  forgetLastChild();
  location.replace("/join");
}

/** @param {string} advice */
function advise(advice, passwordLabel = tr("Password")) {
  setText($("#password-label"), passwordLabel);
  setText($("#newcomers"), advice);
}

/** The QR code on a login card opens `/?id=ID`, perhaps on a device where someone else is still logged in. */
function followCard(/** @type {string} */ id) {
  let isFirstVisit = true;
  $("#login").elements.id.value = id;
  for (const each of document.querySelectorAll(".languages"))
    each.addEventListener("click", () => $("#welcome").hidden || putInAddress("id", id), { capture: true }); // for the reload
  link.on("stranger", () => {
    isFirstVisit = false;
  });
  link.on("greeting", ({ user }) => {
    const onward = `/?${new URLSearchParams({ id })}`;
    if (isFirstVisit && id.toLowerCase() !== user.toLowerCase())
      toast(tr("This browser is logged in as {user}, not {id}.", { user: short(user), id: short(id) }), {
        actions: { [tr("Log out")]: () => logOut(onward) },
        topic: "account",
      });
    isFirstVisit = false;
  });
}

/** @param {Record<string, string>} values */
async function logIn(values) {
  /** @type {Wire.Answer<Wire.LoggedIn>} */
  const reply = await post("/login", new URLSearchParams(values));
  if (reply.error?.code === "bad-password") $("#login").elements.password.select();
  if (reply.error?.reason === "no-new-ids") advise(NO_NEW_IDS); // it may have closed since the page was opened
  if (reply.error) return reasonOf(reply);
  typed = values.password.trim() && !reply.has_password ? { password: values.password, isNew: reply.new_id } : null;
  $("#login").reset();
  link.connect();
}

/** An id that is in use already may be shared, or the browser may have filled the password in, so that one asks. */
export async function adoptTypedPassword(/** @type {string} */ user) {
  if (!typed) return;
  const { password, isNew } = typed;
  typed = null;
  const question = tr("{name} has no password. Set the one that you typed?", { name: short(user) });
  if (!isNew && !(await confirmed(question, tr("Set password"), $("#password .muted").textContent))) return;
  sessionStorage.setItem(WHY_NOT_SET, reasonOf(await link.request("set-password", { new: password })));
}

/** Says whether that worked. The page may have been reloaded in between. */
export function reportTypedPassword() {
  const why = sessionStorage.getItem(WHY_NOT_SET);
  sessionStorage.removeItem(WHY_NOT_SET);
  if (why === "") toast(PASSWORD_SET);
  if (!why) return;
  const actions = { [tr("Set password")]: openPasswordDialog };
  toast(`${tr("No password was set, so anyone can use this id.")} ${why}`, {
    actions,
    refused: true,
    topic: "account",
  });
}

async function logOut(/** @type {string} */ onward) {
  const reply = await post("/logout");
  if (reply.error) toast(reasonOf(reply), { refused: true });
  else location.assign(onward);
}

async function openPasswordDialog() {
  const reply = await attempt("read-account", {});
  if (reply.error) return;
  const form = $("#password form");
  const { old } = form.elements;
  form.reset();
  $("#password-for").value = $("#user").textContent; // for password managers
  $(".problem", form).replaceChildren();
  old.disabled = old.parentElement.hidden = !reply.has_password;
  $("#password").showModal();
}

/** @param {Record<string, string>} values */
async function setPassword({ old, fresh, again }) {
  if (fresh !== again) return tr("The two new passwords differ.");
  if (!fresh.trim()) return tr("A password cannot be blank.");
  const reply = await link.request("set-password", { old, new: fresh });
  if (reply.error) return reasonOf(reply);
  $("#password").close();
  $("#password form").reset();
  toast(PASSWORD_SET);
}
