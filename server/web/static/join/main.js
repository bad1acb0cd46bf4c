// A child's way in: the class's code, their own name, and "Is this you?". Nobody is logged in, so it has no WebSocket.

import { putInAddress, takeFromAddress } from "../common/addresses.js";
import { comesByCode, forgetLastChild, noteWayIn } from "../common/by-code.js";
import { $, button, element, fill, onClick, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { get, post } from "../common/http.js";
import { chooseBeforeLogin, offerLanguages, suggestLanguage } from "../common/language.js";
import { setTitle } from "../common/title.js";
import { tr } from "../common/words.js";
import { Keypad } from "./keypad.js";

const keypad = new Keypad($("#code"), $("#keys"), (digits) => showNames({ code: digits }));

/** The code, with its key if it came by the QR code. @type {Record<string, string>} */
let given = null;
/** @type {Wire.Name} */
let picked = null;

/** @param {"digits" | "names" | "sure"} step */
function show(step, trouble = "") {
  for (const id of ["digits", "names", "sure"]) $(`#${id}`).hidden = id !== step;
  $("#by-id").hidden = step !== "digits";
  setText($("#trouble"), trouble);
  $(step === "digits" ? "#code" : `#${step} h1`).focus();
}

function askForCode(trouble = "") {
  putInAddress("code", "");
  $("#names ul").replaceChildren();
  keypad.clear();
  show("digits", trouble);
}

/** @param {Record<string, string>} fields */
async function showNames(fields, trouble = "") {
  /** @type {Wire.Answer<Wire.NamesToPick>} */
  const reply = await get(`/join?${new URLSearchParams(fields)}`);
  if (reply.error) return askForCode(reasonOf(reply));
  given = fields;
  putInAddress("code", fields.code); // for a reload
  if (suggestLanguage(reply.language)) return;
  // A child of another class has left this device logged in. This class must not find that login under Back.
  if (comesByCode() && !reply.you) await post("/logout");
  setText($("#class-name"), reply.group);
  setText($("#go-on"), reply.you ? tr("Go on as {name}", { name: reply.you.name }) : "");
  $("#go-on").hidden = !reply.you;
  $("#no-names").hidden = reply.people.length > 0;
  fill($("#names ul"), ...reply.people.map((person) => element("li", {}, nameButton(person, reply))));
  show("names", trouble);
}

/** @param {Wire.Name} person @param {Wire.NamesToPick} all */
function nameButton(person, all) {
  const hasNamesake = all.namesakes.includes(person.id);
  const isIn = all.logged_in.includes(person.id);
  const label = element("span", {}, element("bdi", {}, person.name), hasNamesake && element("small", {}, person.id));
  function pick() {
    picked = person;
    fill($("#sure h1"), label.cloneNode(true));
    $("#in-already").hidden = !isIn || all.you?.id === person.id;
    show("sure");
  }
  return button(label, pick, { class: isIn && "is-in" });
}

async function join() {
  const reply = await post("/join", new URLSearchParams({ ...given, id: picked.id }));
  if (reply.error?.reason === "name-not-offered") return showNames(given, reasonOf(reply));
  if (reply.error?.reason === "code-wrong") return askForCode(reasonOf(reply));
  if (reply.error) return show("sure", reasonOf(reply));
  forgetLastChild();
  noteWayIn(true);
  location.replace("/");
}

onClick("#me", join);
onClick("#not-me, #again", () => showNames(given));
onClick("#other-code", () => askForCode());
onClick("#by-id", () => noteWayIn(false));
setTitle(tr("Class code"));

const [code, key] = [new URLSearchParams(location.search).get("code"), takeFromAddress("key")];
if (code) showNames({ code, key: key ?? "" });
else askForCode();
offerLanguages(chooseBeforeLogin);
