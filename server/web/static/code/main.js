// A class's code and its QR code, for a projector, with the names lighting up as the children log in.

import { $, button, element, onClick, setText } from "../common/dom.js";
import { reasonOf } from "../common/format.js";
import { get } from "../common/http.js";
import { Keyed } from "../common/keyed.js";
import { link } from "../common/link.js";
import { confirmed } from "../common/messages.js";
import { isStaff, openScreen } from "../common/shell.js";
import { setTitle } from "../common/title.js";
import { tr, trc, trn } from "../common/words.js";
import { markOutdated, openOrganiserPage, ShownGroup } from "../organising/page.js";

const FREE = trc("a name", "Free");

const group = new ShownGroup(follow);
const names = new Keyed($("#pupils ul"), (/** @type {Wire.RollName} */ { id }) => id, nameView);

/** @type {{ stop(): unknown }} */
let feed = null;
/** @type {Wire.CodeRoll} */
let shown = null;
let endsAt = 0;
/** Where other devices find the child's page. */
let address = "";

function follow() {
  feed?.stop();
  feed = group.name ? link.follow("show-class-code", { group: group.name }, show, group.refused) : null;
  $("#no-class").hidden = Boolean(group.name);
  setText($("#trouble"), "");
  markOutdated("#roll", true);
  if (!group.name) $("#roll").hidden = true;
}

function show(/** @type {Wire.CodeRoll} */ roll) {
  const { open, people } = roll;
  shown = roll;
  endsAt = Date.now() + (open?.left_ms ?? 0);
  markOutdated("#roll", false);
  $("#roll").hidden = false;
  $("#open-code").hidden = $("#close-code").hidden = !open;
  $("#no-code").hidden = Boolean(open);
  $("#new-code").classList.toggle("primary", !open);
  setText($("#code"), open ? `${open.code.slice(0, 3)} ${open.code.slice(3)}` : "");
  const values = { count: people.filter(({ logins }) => logins).length, all: people.length, group: roll.group };
  setText($("#count"), trn("{group}: {count} of {all} is in", "{group}: {count} of {all} are in", values));
  names.show(people);
  drawQrCode();
  drawTimeLeft();
}

function drawQrCode() {
  const open = shown?.open;
  $("#qr").hidden = !(open && address);
  if ($("#qr").hidden) return;
  const leadsTo = `${address}?${new URLSearchParams({ code: open.code, key: open.key })}`;
  const source = `/qr.svg?${new URLSearchParams({ address: leadsTo })}`;
  if ($("#qr").getAttribute("src") !== source) $("#qr").src = source;
}

function drawTimeLeft() {
  const seconds = Math.max(0, Math.ceil((endsAt - Date.now()) / 1000));
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  setText($("#time-left"), tr("{time} left", { time }));
}

async function findAddress() {
  /** @type {Wire.Answer<Wire.LoginAddresses>} */
  const reply = await get("/login-address");
  const [found] = reply.addresses ?? [];
  const why = tr(
    "No other device can reach Adjourn. This computer needs a network, and an organiser must tick Other devices may connect, under Settings.",
  );
  address = found ? `${found.replace(/\/$/, "")}/join` : "";
  setText($("#join-address"), address.replace("http://", ""));
  setText($("#no-address"), found ? "" : reasonOf(reply) || why);
  drawQrCode();
}

/** @param {Wire.RollName} person */
function stateOf({ logins, has_used_code: hasUsedCode }) {
  if (logins > 1) return ["twice", trn("On {count} device", "On {count} devices", { count: logins })];
  if (logins) return ["in", tr("Is in")];
  return hasUsedCode ? ["left", tr("Has left")] : ["out", ""];
}

/** @param {Wire.RollName} first */
function nameView({ id }) {
  const [name, note] = [element("bdi"), element("small")];
  const free = button(FREE, () => freeName(id, name.textContent), { class: "small" });
  const root = element("li", {}, element("div", {}, name, note), free);
  function draw(/** @type {Wire.RollName} */ person) {
    const [state, words] = stateOf(person);
    root.className = state;
    setText(name, shown.namesakes.includes(id) ? `${person.name} (${id})` : person.name);
    setText(note, words);
    note.classList.toggle("unseen", state === "in"); // the colour says it, and a whole class must fit the screen
    free.hidden = state === "out";
  }
  return { root, draw };
}

/** @param {string} id @param {string} name */
async function freeName(id, name) {
  const fields = { group: shown.group, id };
  const detail = tr("Whoever tapped it is logged out, and it can be tapped again while a code is open.");
  if (await confirmed(tr("Free the name {name}?", { name }), FREE, detail))
    report(await link.request("free-name", fields));
}

/** Beside the buttons, since the header is not part of the full screen. @param {{ error?: Wire.Problem }} answer */
const report = (answer) => setText($("#trouble"), reasonOf(answer));

onClick("#new-code", async () => report(await link.request("open-class-code", { group: shown.group })));
onClick("#close-code", async () => report(await link.request("close-class-code", { group: shown.group })));
link.on("greeting", () => isStaff && findAddress());
setInterval(drawTimeLeft, 250);
follow();
openOrganiserPage("room", openScreen);
setTitle(tr("Class code"));
