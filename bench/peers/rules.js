// The work that every contestant does for a move: test it, play it, see if the game is over, and give the position.

exports.play = (chess, uci) => {
  try {
    const { after } = chess.move({ from: uci.slice(0, 2), to: uci.slice(2, 4), promotion: uci[4] });
    return { fen: after, over: chess.isGameOver() };
  } catch {
    return null;
  }
};
