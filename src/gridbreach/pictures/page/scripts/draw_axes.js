// The coordinates along the top and the left. They hug the map, and stay in sight when it slides under them.

import { AXES } from "./camera.js";
import { palette } from "./icons.js";

const LEAST_TICK_GAP = 40;

export function drawAxes({ pen, camera }, area) {
  const map = camera.pixelsOf(camera.bounds);
  const [left, top] = [Math.max(map.left, AXES.left), Math.max(map.top, AXES.top)];
  if (area.left >= left && area.top >= top) return;
  pen.fillStyle = palette.paper;
  if (map.left < AXES.left) pen.fillRect(0, 0, AXES.left, camera.height);
  if (map.top < AXES.top) pen.fillRect(0, 0, camera.width, AXES.top);
  const cells = camera.cellsIn(camera.frame.grown(-camera.zoom / 2));
  const gap = tickGap(camera.zoom);
  Object.assign(pen, { fillStyle: palette.faint, font: "11px system-ui, sans-serif", textBaseline: "middle" });
  pen.textAlign = "center";
  for (const x of ticks(cells.left, cells.right, gap)) pen.fillText(x, camera.pixel(x + 0.5, 0)[0], top - 8);
  pen.textAlign = "right";
  for (const y of ticks(cells.top, cells.bottom, gap)) {
    pen.fillText(y, left - 4, camera.pixel(0, y + 0.5)[1], AXES.left - 4);
  }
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
