// The header's call to a game that is reported. It goes once the report is closed, by whichever organiser.

import { addressOf } from "../common/addresses.js";
import { short } from "../common/format.js";
import { link } from "../common/link.js";
import { dismiss, toast } from "../common/messages.js";
import { tr } from "../common/words.js";

export function listen() {
  /** @type {Set<number>} */
  const calls = new Set();
  link.on("report", ({ report: { game, by, text } }) => {
    const values = { name: short(by), game, text: short(text, 48) };
    const said = text ? tr("{name} reports game {game}: {text}", values) : tr("{name} reports game {game}.", values);
    const actions = { [tr("Open")]: () => location.assign(addressOf("chess", game)) };
    toast(said, { key: `report ${game}`, call: tr("A game is reported"), actions });
    calls.add(game);
  });
  link.follow("list-reports", {}, ({ reports }) => {
    for (const game of calls) {
      if (reports.some((each) => each.game === game)) continue;
      calls.delete(game);
      dismiss(`report ${game}`);
    }
  });
}
