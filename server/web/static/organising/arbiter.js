// Stepping into one game: pausing it, and correcting a clock or the result. `game` is `{ game, players, paused, result }`.

import { choice, field, openForm, sideBySide } from "../common/forms.js";
import { link } from "../common/link.js";
import { attempt, toast } from "../common/messages.js";
import { words } from "../words/arbiter.js";
import { reasonOf } from "../words/refusals.js";

const { arbiter: said } = words;

export const isHalted = ({ paused }) => paused === "organiser";

export const pauseLabel = (game) => (isHalted(game) ? said.resume : said.pause);

export const togglePause = (game) => attempt(`${isHalted(game) ? "resume" : "pause"} ${game.game}`);

export function openClock({ game, players }) {
  const sides = Object.entries(players).map(([colour, name]) => [colour, said.side(colour, name)]);
  openForm("clock", {
    title: said.clockTitle(game),
    fields: [
      choice(said.whose, "side", sides),
      sideBySide(
        choice(said.change, "sign", Object.entries(said.signs)),
        field(said.seconds, { name: "seconds", type: "number", min: 1, max: 86400, value: 60, required: "" }),
      ),
    ],
    verb: said.clockVerb,
    async submit({ side, sign, seconds }) {
      const reply = await link.ask(`clock ${game} ${side} ${sign}${Number(seconds)}`);
      if (reply.error) return reasonOf(reply);
      toast(said.corrected(players[side], Math.floor(reply.corrected.left_ms / 1000)));
    },
  });
}

/** `whenRuled` gets the new result. A tournament's board that has no game brings its own `command` and `texts`. */
export function openResult({ game, players, result, in_tournament: inTournament, command, texts = said }, whenRuled) {
  const options = { ...said.rulings(players), ...(inTournament && said.forfeits(players)) };
  const rulings = choice(said.resultLabel, "ruling", [["", said.choose], ...Object.entries(options)]);
  rulings.control.required = true;
  let seen = result ?? "unfinished";
  openForm("result", {
    title: texts.resultTitle(game),
    about: result ? texts.correcting(result) : said.ending,
    fields: [rulings],
    verb: result ? said.correctVerb : said.endVerb,
    look: "danger",
    async submit({ ruling }) {
      const reply = await link.ask(`${command ?? `result ${game}`} ${ruling} was ${seen}`);
      if (reply.error?.stands) {
        // To overrule what has happened meanwhile, the organiser must choose again.
        seen = reply.error.stands;
        rulings.control.value = "";
      }
      if (reply.error) return reasonOf(reply);
      toast(texts.ruled(game, reply.ruled.result));
      await whenRuled?.(reply.ruled.result);
    },
  });
}

/** For the chess page's row of buttons. `current()` gives the game as it is when one is pressed. */
export function arbiterButtons(current) {
  const game = current();
  return [
    !game.result && { label: pauseLabel(game), press: () => togglePause(current()) },
    !game.result && game.clocks && { label: said.clock, press: () => openClock(current()) },
    { label: said.result, press: () => openResult(current()) },
  ];
}
