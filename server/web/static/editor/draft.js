// A position that is being set up, to and from FEN. Whether it will do is for the server to say.

import { FILES, partsOf, piecesIn } from "../board/position.js";
import { isMini } from "../common/minis.js";

/**
 * `rights` are the castling rights, each as its letter in FEN. A FEN of Chess960 may name a right by its rook's file
 * instead, and `letters` has each as it was written.
 * @typedef {{ pieces: Map<string, string>, turn: string, rights: string[], letters: Map<string, string> }} Draft
 */

const RIGHTS = ["K", "Q", "k", "q"];
const RANKS = [8, 7, 6, 5, 4, 3, 2, 1];

/** Null if it has no eight ranks of eight squares. @param {string} fen @returns {Draft} */
export function draftIn(fen) {
  const [placement, turn, castling = "-"] = fen.trim().split(/\s+/);
  const spelledOut = placement.replace(/[1-8]/g, (empty) => "1".repeat(Number(empty)));
  if (!/^([1pnbrqk]{8}\/){7}[1pnbrqk]{8}$/i.test(spelledOut)) return null;
  const pieces = piecesIn(placement);
  const letters = new Map([...castling].map((letter) => [rightNamed(letter, pieces), letter]));
  const rights = RIGHTS.filter((right) => letters.has(right));
  return { pieces, turn: turn === "b" ? "black" : "white", rights, letters };
}

/** Nothing has happened before it, so it has no en passant square, and its counters start afresh. @param {Draft} draft */
export function fenOf({ pieces, turn, rights, letters }) {
  const ranks = RANKS.map((rank) => [...FILES].map((file) => letterOf(pieces.get(file + rank))).join(""));
  const placement = ranks.join("/").replace(/1+/g, (empty) => String(empty.length));
  const castling = rights.map((right) => (isInnerRook(letters.get(right), right, pieces) ? letters.get(right) : right));
  return `${placement} ${turn[0]} ${castling.join("") || "-"} - 0 1`;
}

/** Those whose king and rook are at home. @param {Draft["pieces"]} pieces @param {string} rules */
export function possibleRights(pieces, rules) {
  if (isMini(rules)) return [];
  return RIGHTS.filter((right) => {
    const isShort = right.toLowerCase() === "k";
    const [[king], rooks] = ["king", "rook"].map((kind) => filesAtHome(pieces, right, kind));
    if (rules === "960") return rooks.some((rook) => (isShort ? rook > king : rook < king));
    return king === "e" && rooks.includes(isShort ? "h" : "a");
  });
}

/** @param {string} [piece] */
function letterOf(piece) {
  if (!piece) return "1";
  const { colour, kind } = partsOf(piece);
  const letter = kind === "knight" ? "n" : kind[0];
  return colour === "white" ? letter.toUpperCase() : letter;
}

/**
 * K and Q mean the outermost rook, so one with another beyond it keeps its file's letter.
 * @param {string | undefined} letter @param {string} right @param {Draft["pieces"]} pieces
 */
function isInnerRook(letter, right, pieces) {
  const [file, rooks] = [letter?.toLowerCase(), filesAtHome(pieces, right, "rook")];
  const outermost = rooks.at(right.toLowerCase() === "k" ? -1 : 0);
  return rooks.includes(file) && file !== outermost && rightNamed(letter, pieces) === right;
}

/** @param {string} letter @param {Draft["pieces"]} pieces */
function rightNamed(letter, pieces) {
  const file = letter.toLowerCase();
  if (!FILES.includes(file)) return letter;
  const right = file > filesAtHome(pieces, letter, "king")[0] ? "k" : "q";
  return letter === file ? right : right.toUpperCase();
}

/** On the first rank of the side whose right it is. @param {Draft["pieces"]} pieces @param {string} right @param {string} kind */
function filesAtHome(pieces, right, kind) {
  const [colour, rank] = right === right.toUpperCase() ? ["white", 1] : ["black", 8];
  return [...FILES].filter((file) => pieces.get(file + rank) === `${colour} ${kind}`);
}
