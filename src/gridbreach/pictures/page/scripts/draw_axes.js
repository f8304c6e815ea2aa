// The coordinates along each map's top and left, as its editor shows them, and the names of joined maps.
// They hug their map, and stay in sight when it slides under them.

import { AXES } from "./camera.js";
import { palette } from "./icons.js";

const LEAST_TICK_GAP = 40;
// In pixels. Only one cell lies between two joined maps, and their ticks must fit in it.
const SMALLEST_TICKED_CELL = 14;
const FEWEST_LETTERS = 8;

export function drawAxes({ pen, camera, replay }, area) {
  const whole = camera.pixelsOf(camera.bounds);
  Object.assign(pen, { fillStyle: palette.paper, font: "11px system-ui, sans-serif", textBaseline: "middle" });
  if (whole.left < AXES.left) pen.fillRect(0, 0, AXES.left, camera.height);
  if (whole.top < AXES.top) pen.fillRect(0, 0, camera.width, AXES.top);
  for (const map of replay.maps) {
    const shown = camera.pixelsOf(map.box).within(camera.frame);
    const isClear = (area.left >= shown.left && area.top >= shown.top) || shown.grown(AXES.left).within(area).isEmpty;
    if (shown.isEmpty || isClear) continue;
    // The levels of a world may touch.
    pen.fillStyle = palette.paper;
    pen.fillRect(shown.left - 1, shown.top, 1, shown.bottom - shown.top);
    pen.fillRect(shown.left, shown.top - 1, shown.right - shown.left, 1);
    const nameEnd = replay.isJoined ? drawName(pen, map.name, shown) : 0;
    if (!replay.isJoined || camera.zoom >= SMALLEST_TICKED_CELL) drawTicks(pen, camera, map, shown, nameEnd);
  }
}

// Return where the name ends. One that is too long loses its middle, or is left out.
function drawName(pen, name, { left, top, right }) {
  const widthOf = (text) => pen.measureText(text).width + 6;
  let [text, kept] = [name, Math.min(name.length, Math.floor((right - left) / 4))];
  while (widthOf(text) > right - left) {
    if (--kept < FEWEST_LETTERS) return left;
    text = `${name.slice(0, kept >> 1)}…${name.slice((kept >> 1) - kept)}`;
  }
  writeOnPaper(pen, text, left + 3, top - 7, 0, palette.text);
  return left + widthOf(text);
}

function drawTicks(pen, camera, map, { left, top }, nameEnd) {
  const cells = camera.cellsIn(camera.frame.grown(-camera.zoom / 2)).within(map.box);
  if (cells.isEmpty) return;
  const gap = tickGap(camera.zoom);
  const [dx, dy] = [map.origin[0] - map.left, map.origin[1] - map.top];
  for (const x of ticks(cells.left + dx, cells.right + dx, gap)) {
    const [middle] = camera.pixel(x - dx + 0.5, 0);
    if (middle > nameEnd + 8) writeOnPaper(pen, x, middle, top - 7, 0.5);
  }
  for (const y of ticks(cells.top + dy, cells.bottom + dy, gap)) {
    writeOnPaper(pen, y, left - 3, camera.pixel(0, y - dy + 0.5)[1], 1, palette.faint, AXES.left - 4);
  }
}

// The text may lie over a neighbouring map. `share` of its width lies to the left of `x`.
function writeOnPaper(pen, text, x, y, share, colour = palette.faint, widest = Infinity) {
  const width = Math.min(pen.measureText(text).width, widest);
  Object.assign(pen, { fillStyle: palette.paper }).fillRect(x - share * width - 2, y - 7, width + 4, 13);
  Object.assign(pen, { fillStyle: colour, textAlign: "left" }).fillText(text, x - share * width, y, width);
}

function tickGap(zoom) {
  const power = 10 ** Math.max(Math.floor(Math.log10(LEAST_TICK_GAP / zoom)), 0);
  return [power, 2 * power, 5 * power].find((gap) => gap * zoom >= LEAST_TICK_GAP) ?? 10 * power;
}

// The multiples of `gap` along an axis or, if there is none, its first coordinate.
function ticks(first, end, gap) {
  const found = [];
  for (let tick = Math.ceil(first / gap) * gap; tick < end; tick += gap) found.push(tick);
  return found.length ? found : [first];
}
