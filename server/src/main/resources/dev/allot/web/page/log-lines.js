// Turns a log's bytes into its last lines, as plain text.

export const MOST_LINES = 2000;
const LONGEST_LINE = 4000;

/** A terminal's colour and cursor sequences, titles and bells, which mean nothing here. */
const CONTROLS =
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f]/g;

/** A progress bar redraws its line after a carriage return; only the last drawing counts. */
const lastDrawing = (raw) => raw.slice(raw.lastIndexOf("\r", raw.length - 2) + 1);

export const textOf = (line) => line.raw.replace(CONTROLS, "");

export class LogLines {
  /** Each is `{ id, source, raw }`. */
  lines = [];
  dropped = 0;
  #nextId = 0;
  #attempt;

  /** By source: its decoder, since a piece may end inside a character, and its unfinished line. */
  #streams = new Map();

  add({ attempt, pieces }) {
    if (pieces.length > 0 && attempt !== this.#attempt) {
      if (attempt > 1) this.#start("mark").raw = `attempt ${attempt}`;
      this.#attempt = attempt;
      this.#streams.clear();
    }
    pieces.forEach((piece) => this.#addPiece(piece));
    const excess = this.lines.length - MOST_LINES;
    if (excess > 0) this.dropped += this.lines.splice(0, excess).length;
  }

  #addPiece({ source, bytes }) {
    if (!this.#streams.has(source)) this.#streams.set(source, { decoder: new TextDecoder() });
    const stream = this.#streams.get(source);
    const binary = atob(bytes);
    const octets = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) octets[i] = binary.charCodeAt(i);
    const parts = stream.decoder.decode(octets, { stream: true }).split("\n");
    parts.forEach((part, i) => {
      const ended = i < parts.length - 1;
      if (part || ended) this.#append(stream, source, part);
      if (ended) stream.open = undefined;
    });
  }

  #append(stream, source, text) {
    // An unfinished line that has been dropped would swallow the rest of it.
    if (!stream.open || stream.open.id < this.lines[0].id) stream.open = this.#start(source);
    let raw = stream.open.raw + text;
    raw = raw.length > 1 ? lastDrawing(raw) : raw;
    while (raw.length > LONGEST_LINE) {
      stream.open.raw = raw.slice(0, LONGEST_LINE);
      stream.open = this.#start(source);
      raw = raw.slice(LONGEST_LINE);
    }
    stream.open.raw = raw;
  }

  #start(source) {
    const line = { id: this.#nextId++, source, raw: "" };
    this.lines.push(line);
    return line;
  }
}
