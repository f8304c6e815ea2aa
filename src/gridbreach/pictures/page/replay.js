// One panel at one moment. Everything here is looked up in the scene's data; no rule of the game is applied.

const scene = JSON.parse(document.getElementById("scene").textContent);

async function unpack([kind, text]) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new globalThis[kind](await new Response(stream).arrayBuffer());
}

const arrays = await Promise.all(scene.arrays.map(unpack));

function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 6 : 3 });
}

class Replay {
  constructor(panel) {
    Object.assign(this, panel);
    for (const [name, index] of Object.entries({ ...panel.layers, ...panel.play?.layers })) {
      this[name] = arrays[index];
    }
    this.moment = 0;
    this.changedAt = new Map();
    for (const { moment, cells } of this.play?.changes ?? []) {
      for (const [x, y] of cells) this.changedAt.set(y * this.width + x, moment);
    }
  }

  tile(cell) {
    return this.tiles[this.looks[cell]];
  }

  // Whether the answer's colour has come to this cell yet.
  covers(cell) {
    return !this.heat?.spreads || (this.values[cell] > 0 && this.values[cell] <= this.moment);
  }

  // Whether what was in this cell has been broken, opened or taken by now.
  isGone(cell) {
    if (this.heat?.spreads) return this.tile(cell).icon === "wall" && this.covers(cell);
    return this.changedAt.get(cell) <= this.moment;
  }

  point(index) {
    return [this.points[2 * index], this.points[2 * index + 1]];
  }

  inventory() {
    const held = new Map(this.play.holdings);
    for (const change of this.play.changes) {
      if (change.moment > this.moment) break;
      for (const [item, look] of change.holdings) held.set(item, look);
    }
    return [...held.values()].filter(Boolean);
  }

  progress() {
    const count = `${figure(this.moment)} of ${figure(this.duration)}`;
    return this.play ? `step ${count}, cost ${figure(this.costs[this.moment])}` : `${this.heat?.caption} ${count}`;
  }

  describe(x, y) {
    const cell = y * this.width + x;
    const tile = this.tile(cell);
    const facts = [tile.amount ? `${tile.words} of ${tile.amount} ${figure(this.amounts[cell])}` : tile.words];
    if (this.isGone(cell)) facts.push({ wall: "broken", door: "open" }[tile.icon] ?? "taken");
    if (this.reached && !tile.solid) {
      if (!this.reached[cell]) facts.push("not reached");
      else facts.push(this.heat ? `${this.heat.caption} ${figure(this.values[cell])}` : "reached");
    }
    if (this.xy?.[2 * this.moment] === x && this.xy[2 * this.moment + 1] === y) facts.push("the mover is here");
    return `(${x}, ${y}): ${facts.join(", ")}`;
  }
}
