// Chess on boardgame.io, in memory. Its state has to be plain data, so it is a FEN. Undo is off, which is faster.

const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");
const { Chess, DEFAULT_POSITION } = require("chess.js");
const { play } = require("./rules.js");

const chess = {
  name: "chess",
  disableUndo: true,
  setup: () => ({ fen: DEFAULT_POSITION, over: false }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { move: ({ G }, uci) => play(new Chess(G.fen, { skipValidation: true }), uci) ?? INVALID_MOVE },
  endIf: ({ G }) => G.over || undefined,
};

// `port` goes to Node's `listen` as it is, and this is the only way to name a host.
const port = { port: Number(process.argv[2]), host: "127.0.0.1", backlog: 4096 };
Server({ games: [chess], origins: false }).run({ port, callback: () => console.log("The peer is listening") });
