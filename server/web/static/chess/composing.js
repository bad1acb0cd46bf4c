// For organisers: the position on the board becomes a puzzle in a pack.

import { quoted } from "../common/commands.js";
import { element } from "../common/dom.js";
import { field, openForm, VERBATIM } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, confirmed, toast } from "../common/messages.js";
import { words } from "../words/packs.js";
import { reasonOf } from "../words/refusals.js";
import { diagram } from "./diagram.js";
import { turnIn } from "./position.js";

const { composing: said } = words;

/** The moves that the teacher has made on the board are offered as the solution, from where they began. */
export async function openCompose(review) {
  const { from, san } = review.ownLine;
  const solution = san.join(" ");
  const [{ fen, error }, { packs = [] }] = await Promise.all([attempt(`position ${from}`), link.ask("pack list")]);
  if (error) return;
  const own = packs.filter(({ pack_kind: kind, stored }) => kind === "puzzle" && stored);
  const text = { required: "", ...VERBATIM };
  openForm("composing", {
    title: said.title,
    fields: [
      diagram(fen),
      field(said.solution(turnIn(fen)), { name: "moves", value: solution, placeholder: said.solutionHint, ...text }),
      field(said.pack, { name: "pack", list: "own-packs", value: localStorage.getItem("pack"), ...text }),
      element("datalist", { id: "own-packs" }, ...own.map(({ pack }) => element("option", { value: pack }))),
    ],
    verb: said.add,
    async submit({ pack, moves }) {
      const unnumbered = moves.replace(/\d+\.+|…/g, " ").trim();
      if (!unnumbered) return words.refusals["no-solution"];
      const ask = (verb) => link.ask(`pack ${verb} ${quoted(pack)} ${unnumbered} fen ${fen}`);
      const checked = await ask("check");
      if (checked.error) return reasonOf(checked);
      const doubts = [checked.turned_round && said.turnedRound, ...(checked.doubts ?? []).map(said.doubt)];
      const detail = doubts.filter(Boolean).join(" ");
      if (detail && !(await confirmed(said.doubtQuestion, said.doubtVerb, detail))) return true;
      const reply = await ask("add");
      if (reply.error) return reasonOf(reply);
      localStorage.setItem("pack", reply.added.pack);
      toast(said.added(reply));
    },
  });
}
