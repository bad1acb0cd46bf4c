// Chess on Colyseus, in memory. Two things are in its favour: a move is answered at once with a message, not with
// the next state patch up to 50 ms later, and a new game reuses the room.

const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { Chess } = require("chess.js");
const { play } = require("./rules.js");

class ChessRoom extends Room {
  onCreate() {
    this.patchRate = null; // there is no state to patch, so spare it the timer
    const chess = new Chess();
    this.onMessage("start", () => {
      chess.reset();
      this.broadcast("board", { fen: chess.fen(), over: false });
    });
    this.onMessage("move", (client, uci) => {
      const board = play(chess, uci);
      if (board) this.broadcast("board", board);
      else client.send("refused", uci);
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("chess", ChessRoom);
server.listen(Number(process.argv[2]), "127.0.0.1", 4096).then(() => console.log("The peer is listening"));
