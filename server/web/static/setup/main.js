// Where the server's owner comes by a link: to set it up, restore a backup, or reset an organiser's password.

import { $, onClick, onSubmit, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { optionsOf } from "../common/forms.js";
import { get, post } from "../common/http.js";
import { chooseBeforeLogin, offerLanguages } from "../common/language.js";
import { keepOwnerTokens, ownerToken, resetToken } from "../common/owner.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";

const PRINTED = "printed link"; // kept for this tab, so that a reload does not lose it
const RETRY_MS = 300;
const NO_LINK = tr(
  "This page opens by a link. Open Adjourn on the computer that it runs on, or follow the link that the server printed.",
);

/** @type {string} */
let token = null;

function show(/** @type {string} */ selector) {
  for (const part of $("#page").children) part.hidden = !part.matches(selector);
  $("#page").hidden = false;
}

function notify(/** @type {string} */ text) {
  show("#notice");
  setText($("#notice p"), text);
}

/** A link may be spent when this browser has a token from an earlier one. @param {string} linked */
async function present(linked) {
  /** @type {Wire.Answer<Wire.Opened>} */
  let reply = null;
  for (const each of [linked, sessionStorage.getItem(PRINTED), ownerToken()].filter(Boolean)) {
    reply = await post("/open", new URLSearchParams({ token: each }));
    if (reply.error?.code !== "not-allowed") break;
  }
  if (reply && !reply.error) {
    token = reply.token;
    if (reply.is_own_machine) keepOwnerTokens(reply);
    else sessionStorage.setItem(PRINTED, token);
  }
  return reply;
}

/** @returns {Promise<void>} */
async function begin() {
  const linked = location.hash.slice(1);
  const reply = await present(linked);
  if (reply?.error && reply.error.code !== "not-allowed") {
    notify(`${reasonOf(reply)} ${tr("Trying again…")}`);
    return void setTimeout(begin, 3 * RETRY_MS);
  }
  history.replaceState(null, "", "/setup");
  if (!reply || reply.error) notify(reply ? reasonOf(reply) : NO_LINK);
  else if (!reply.organisers.length) offerSetUp(reply);
  else if (linked || !resetToken()) location.replace("/");
  else {
    $("#reset select").replaceChildren(...optionsOf(reply.organisers.map((id) => [id, id])));
    show("#reset");
    $("#reset [name=password]").focus();
  }
}

function offerSetUp(/** @type {Wire.Opened} */ { can_restore: canRestore, other_devices: byFlag }) {
  $("#devices").hidden = $("#devices").disabled = byFlag !== null;
  $("#devices-flag").hidden = byFlag === null;
  const open = tr("Other devices may connect, since the server was started with --host.");
  setText(
    $("#devices-flag"),
    byFlag ? open : tr("Only this computer may connect, since the server was started with --host."),
  );
  show(canRestore ? "#first, #restore" : "#first");
  $("#first [name=id]").focus();
}

/** @param {string} route @param {string} onward @param {Record<string, string>} values With the `token`. */
async function submit(route, onward, { again, ...values }) {
  if (values.password !== again) return tr("The two new passwords differ.");
  if (!values.password.trim()) return tr("A password cannot be blank.");
  const reply = await post(route, new URLSearchParams(values));
  if (reply.error?.reason === "set-up-already") return notify(reasonOf(reply));
  if (reply.error) return reasonOf(reply);
  sessionStorage.removeItem(PRINTED);
  location.replace(onward);
  await new Promise(() => {}); // the button stays busy until the page has gone
}

async function restore(/** @type {File} */ file) {
  const [status, problem] = [$("#restore [role=status]"), $("#restore .problem")];
  const buttons = document.querySelectorAll("#page button");
  for (const each of buttons) each.toggleAttribute("disabled", true);
  setText(problem, "");
  setText(status, tr("Restoring {name}. A large backup takes a few minutes.", { name: file.name }));
  await present(null);
  const reply = await post("/setup/restore", file, { Authorization: `Bearer ${token}` });
  if (!reply.error) await serverIsBack();
  for (const each of buttons) each.toggleAttribute("disabled", false);
  setText(status, "");
  if (reply.error) return setText(problem, reasonOf(reply));
  const opened = await present(null);
  if (opened.organisers?.length === 0) offerSetUp(opened);
  else notify(tr("The backup is restored. Log in with the id and password that you had."));
}

/** It starts afresh on what was restored. */
async function serverIsBack() {
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while ((await get("/healthz")).error);
}

onSubmit($("#first"), async (values) => {
  await present(null); // Adjourn may have been opened again, in another tab
  return submit("/setup", "/class", { ...values, token });
});
onSubmit($("#reset"), (values) => submit("/setup/password", "/", { ...values, token: resetToken() }));
onClick("#choose-file", () => $("#file").click());
$("#file").addEventListener("change", () => {
  const [file] = $("#file").files;
  $("#file").value = "";
  if (file) restore(file);
});
$("#devices").addEventListener("change", () => {
  $("#firewall").hidden = $("#first").elements.other_devices.value !== "true";
  $("#shared").hidden = !$("#firewall").hidden;
});
addEventListener("hashchange", begin);
setTitle(tr("Set up"));
begin();
offerLanguages(chooseBeforeLogin);
