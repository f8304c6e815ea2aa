// The canvas. Only what is in view is drawn, so a huge map costs no more than a small one.

const { palette } = scene;
const SMALLEST_DETAILED_CELL = 10;
const LARGEST_CELL = 96;
const PIN = 20;
const MOST_BADGES = 200;

const outlines = new Map(
  Object.values(scene.icons)
    .flatMap((icon) => icon.shapes)
    .map((shape) => [shape, new Path2D(`M${shape.points.join("L")}Z`)]),
);

function drawIcon(pen, name, x, y, side, tile = {}) {
  const { shapes, label } = scene.icons[name];
  pen.save();
  pen.translate(x - side / 2, y - side / 2);
  pen.save();
  pen.scale(side, side);
  pen.lineJoin = "round";
  for (const shape of shapes) {
    if (shape.edge) {
      Object.assign(pen, { strokeStyle: shape.edge, lineWidth: shape.width });
      pen.stroke(outlines.get(shape));
    }
    if (shape.fill) {
      pen.fillStyle = shape.fill === "key-colour" ? tile.colour : shape.fill;
      pen.fill(outlines.get(shape));
    }
  }
  pen.restore();
  if (label) drawLabel(pen, tile.label, label[0] * side, label[1] * side, 0.9 * label[2] * side, tile.ink);
  pen.restore();
}

function drawLabel(pen, text, x, y, size, colour) {
  const font = `bold ${size / (0.7 + 0.3 * text.length)}px system-ui, sans-serif`;
  Object.assign(pen, { font, fillStyle: colour, textAlign: "center" });
  const { actualBoundingBoxAscent: ascent, actualBoundingBoxDescent: descent } = pen.measureText(text);
  pen.fillText(text, x, y + (ascent - descent) / 2);
}

class MapView {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
  }

  fit(replay) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.fitted = Math.min((width - PIN) / replay.width, (height - PIN) / replay.height, LARGEST_CELL);
    this.zoom = this.fitted;
    this.left = (width - replay.width * this.zoom) / 2;
    this.top = (height - replay.height * this.zoom) / 2;
  }

  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, this.fitted), LARGEST_CELL);
    this.left = x - ((x - this.left) * zoom) / this.zoom;
    this.top = y - ((y - this.top) * zoom) / this.zoom;
    this.zoom = zoom;
  }

  cellAt(x, y) {
    return [Math.floor((x - this.left) / this.zoom), Math.floor((y - this.top) / this.zoom)];
  }

  pixel(x, y) {
    return [this.left + x * this.zoom, this.top + y * this.zoom];
  }

  inView(x, y) {
    return x > -LARGEST_CELL && y > -LARGEST_CELL && x < this.width + LARGEST_CELL && y < this.height + LARGEST_CELL;
  }

  draw(replay) {
    const { canvas, pen } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = Math.max(1, Math.round(this.width * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(this.height * devicePixelRatio));
    this.drawColours(replay);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const detailed = this.zoom >= SMALLEST_DETAILED_CELL;
    const side = detailed ? Math.min(this.zoom, 22 + 0.38 * this.zoom) : PIN;
    if (detailed) this.eachCell(replay, (...where) => this.drawGround(replay, ...where));
    if (replay.play) this.drawRoute(replay, detailed ? 0.21 * side : 2.5);
    if (detailed) this.eachCell(replay, (...where) => this.drawThing(replay, ...where, side));
    else this.drawPins(replay);
    if (replay.play) {
      const where = this.pixel(...replay.point(replay.moment * replay.play.perStep));
      drawIcon(pen, "mover", ...where, Math.max(side, this.zoom * (replay.play.size - 0.5)));
    }
    this.drawEvents(replay, side);
  }

  // Each pixel looks up its cell, which works for maps larger than any canvas.
  drawColours(replay) {
    const { width, height } = this.canvas;
    const image = this.pen.createImageData(width, height);
    const { data } = image;
    const columns = Int32Array.from({ length: width }, (_, x) => this.cellAt(x / devicePixelRatio, 0)[0]);
    for (let line = 0, previous = null; line < height; line++) {
      const y = this.cellAt(0, line / devicePixelRatio)[1];
      if (y < 0 || y >= replay.height) continue;
      const first = 4 * line * width;
      if (y === previous) {
        data.copyWithin(first, first - 4 * width, first);
        continue;
      }
      previous = y;
      columns.forEach((x, column) => {
        if (x < 0 || x >= replay.width) return;
        const cell = y * replay.width + x;
        const colours = replay.covers(cell) ? replay.colours : replay.bare;
        for (let channel = 0; channel < 3; channel++) data[first + 4 * column + channel] = colours[3 * cell + channel];
        data[first + 4 * column + 3] = 255;
      });
    }
    this.pen.putImageData(image, 0, 0);
  }

  eachCell(replay, visit) {
    const [left, top] = this.cellAt(0, 0);
    const [right, bottom] = this.cellAt(this.width, this.height);
    for (let y = Math.max(top, 0); y <= Math.min(bottom, replay.height - 1); y++) {
      for (let x = Math.max(left, 0); x <= Math.min(right, replay.width - 1); x++) {
        visit(y * replay.width + x, ...this.pixel(x + 0.5, y + 0.5));
      }
    }
  }

  drawGround(replay, cell, x, y) {
    const { pen, zoom } = this;
    const tile = replay.tile(cell);
    if (tile.solid) return;
    const shadowed = cell >= replay.width && replay.tile(cell - replay.width).solid;
    pen.fillStyle = palette.ink + (shadowed ? "2c" : "14");
    pen.fillRect(x - zoom / 2, y - zoom / 2, zoom, shadowed ? zoom / 7 : 1);
    pen.fillStyle = `${palette.ink}14`;
    pen.fillRect(x - zoom / 2, y - zoom / 2, 1, zoom);
    if (tile.icon === "wall") {
      const gone = replay.isGone(cell);
      if (!gone || replay.play) drawIcon(pen, "wall", x, y, zoom);
      if (gone && (replay.play || replay.values[cell] === replay.moment)) {
        drawIcon(pen, "rubble", x, y, (replay.play ? 0.9 : 0.7) * zoom);
      }
    } else if (replay.heat && !replay.heat.spreads && replay.reached[cell] && !tile.icon && zoom >= 28) {
      const ink = replay.colours[3 * cell + 1] > 140 ? palette.ink : palette.white;
      drawLabel(pen, String(Number(replay.values[cell].toPrecision(4))), x, y, Math.min(0.45 * zoom, 22), ink);
    }
  }

  drawThing(replay, cell, x, y, side) {
    const tile = replay.tile(cell);
    if (!tile.icon || tile.icon === "wall") return;
    if (!replay.isGone(cell)) drawIcon(this.pen, tile.icon, x, y, side, tile);
    else if (tile.icon === "door") drawIcon(this.pen, "doorway", x, y, side, tile);
  }

  drawPins(replay) {
    for (const [x, y] of replay.pins) {
      this.drawThing(replay, y * replay.width + x, ...this.pixel(x + 0.5, y + 0.5), PIN);
    }
  }

  drawRoute(replay, width) {
    const { pen } = this;
    const [ahead, first, again] = [new Path2D(), new Path2D(), new Path2D()];
    const { perStep } = replay.play;
    let [path, lastX, lastY] = [null, ...this.pixel(...replay.point(0))];
    for (let index = 1; index <= replay.duration * perStep; index++) {
      const step = Math.floor((index - 1) / perStep);
      const x = this.left + replay.points[2 * index] * this.zoom;
      const y = this.top + replay.points[2 * index + 1] * this.zoom;
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < 2) continue;
      const next = !this.inView(x, y) ? null : step >= replay.moment ? ahead : replay.again[step] ? again : first;
      if (next !== path) next?.moveTo(lastX, lastY);
      next?.lineTo(x, y);
      [path, lastX, lastY] = [next, x, y];
    }
    const strokes = [
      [ahead, `${palette.route}70`, 0.6],
      [first, palette.white, 1.55],
      [again, palette.white, 1.55],
      [first, palette.route, 1],
      [again, palette.return, 1],
    ];
    for (const [line, strokeStyle, share] of strokes) {
      Object.assign(pen, { strokeStyle, lineWidth: share * width, lineCap: "round", lineJoin: "round" });
      pen.stroke(line);
    }
  }

  drawEvents(replay, side) {
    const { pen } = this;
    const radius = Math.min(Math.max(0.26 * side, 9), 15);
    const placed = [];
    replay.events.forEach(({ pos, flag }, index) => {
      const [x, y] = this.pixel(pos[0] + 0.5, pos[1] + 0.5);
      if (!this.inView(x, y) || (placed.length >= MOST_BADGES && flag !== "fatal")) return;
      if (!flag && placed.some((other) => Math.hypot(x - other[0], y - other[1]) < 2 * radius)) return;
      placed.push([x, y]);
      if (flag) drawIcon(pen, flag, x, y, 1.08 * side);
      const away = Math.max(0.48 * side, 1.4 * radius);
      Object.assign(pen, { fillStyle: palette.flags[flag] ?? palette.ink, strokeStyle: palette.white, lineWidth: 1.5 });
      pen.beginPath();
      pen.arc(x + away, y - away, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
      drawLabel(pen, String(index + 1), x + away, y - away, 1.3 * radius, palette.white);
    });
  }
}
