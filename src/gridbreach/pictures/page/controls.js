// The buttons, keys and lists round the map. Names from the level only ever go into `textContent`.

const MOST_LISTED = 500;
const WHOLE_REPLAY_MS = 20000;

const part = (id) => document.getElementById(id);
const replays = scene.panels.map((panel) => new Replay(panel));
const view = new MapView(part("map"));
let replay = replays[0];
let timer = null;
let pointer = null;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function listed(items, toElement) {
  const rest = items.length - MOST_LISTED;
  const more = rest > 0 ? [element("li", `... ${figure(rest)} more`)] : [];
  return [...items.slice(0, MOST_LISTED).map(toElement), ...more];
}

function eventItem({ pos, text, moment, flag }, index) {
  const badge = element("b", index + 1);
  badge.style.background = palette.flags[flag] ?? palette.ink;
  const button = element("button", badge, element("span", text), element("small", `(${pos.join(", ")})`));
  button.onclick = () => seek(moment);
  return element("li", button);
}

function inventoryItem(tile) {
  const icon = Object.assign(element("canvas"), { width: 56, height: 56 });
  drawIcon(icon.getContext("2d"), tile.icon, 28, 28, 46, tile);
  return element("li", icon, tile.words);
}

function choose(chosen) {
  pause();
  replay = chosen;
  const { heat, play, events, notes, duration } = replay;
  [...part("tabs").children].forEach((tab, index) => tab.setAttribute("aria-pressed", replays[index] === replay));
  part("summary").textContent = replay.summary;
  part("slider").max = duration;
  part("replay").hidden = part("help").hidden = !duration;
  part("holding").hidden = !play;
  part("happenings").hidden = !events.length;
  part("events").replaceChildren(...listed(events, eventItem));
  part("notes").replaceChildren(...listed(notes, (note) => element("li", note)));
  part("scale").hidden = !heat;
  if (heat) {
    part("scale-caption").textContent = heat.caption;
    part("low").textContent = heat.low;
    part("high").textContent = heat.high;
    part("ramp").style.background = `linear-gradient(to right, ${palette.heat})`;
  }
  view.fit(replay);
  show(replay.moment);
}

function show(moment) {
  replay.moment = Math.min(Math.max(moment, 0), replay.duration);
  part("slider").value = replay.moment;
  part("moment").textContent = replay.progress();
  if (replay.play) part("inventory").replaceChildren(...listed(replay.inventory(), inventoryItem));
  [...part("events").children].forEach((item, index) => {
    item.classList.toggle("ahead", replay.events[index].moment > replay.moment);
  });
  redraw();
}

function redraw() {
  view.draw(replay);
  describePointer();
}

function describePointer() {
  if (!pointer) return;
  const [x, y] = view.cellAt(...pointer);
  const onMap = x >= 0 && y >= 0 && x < replay.width && y < replay.height;
  part("pointer").textContent = onMap ? replay.describe(x, y) : "";
}

function seek(moment) {
  pause();
  show(moment);
}

function pause() {
  clearInterval(timer);
  timer = null;
  part("play").textContent = "Play";
}

function playOrPause() {
  if (timer || !replay.duration) return pause();
  if (replay.moment === replay.duration) show(0);
  const wait = Math.min(Math.max(WHOLE_REPLAY_MS / replay.duration, 40), replay.play ? 250 : 700);
  const stride = Math.ceil((replay.duration * wait) / WHOLE_REPLAY_MS - 0.5) || 1;
  part("play").textContent = "Pause";
  timer = setInterval(() => {
    show(replay.moment + stride);
    if (replay.moment === replay.duration) pause();
  }, wait);
}

function destination({ key, shiftKey }) {
  const { moment, duration } = replay;
  const moments = replay.events.map((event) => event.moment);
  return {
    ArrowLeft: shiftKey ? (moments.findLast((other) => other < moment) ?? 0) : moment - 1,
    ArrowRight: shiftKey ? (moments.find((other) => other > moment) ?? duration) : moment + 1,
    Home: 0,
    End: duration,
  }[key];
}

function zoom(factor, ...centre) {
  view.zoomBy(factor, ...centre);
  if (view.zoom === view.fitted) view.fit(replay);
  redraw();
}

document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const moment = destination(event);
  // A button that was reached by the keyboard takes Space for itself.
  if (event.key === " " && !event.target.matches("button")) playOrPause();
  else if (moment !== undefined) seek(moment);
  else return;
  event.preventDefault();
};
// A click leaves the focus where it was, so that Space still plays.
document.onmousedown = (event) => {
  if (event.target.closest("button")) event.preventDefault();
};
part("map").onpointerdown = part("map").onpointermove = (event) => {
  const [x, y] = [event.offsetX, event.offsetY];
  const dragged = event.type === "pointermove" && event.buttons && pointer && view.zoom > view.fitted;
  if (dragged) {
    view.left += x - pointer[0];
    view.top += y - pointer[1];
    view.draw(replay);
  }
  pointer = [x, y];
  describePointer();
};
part("map").onwheel = (event) => {
  event.preventDefault();
  zoom(2 ** (-event.deltaY / 300), event.offsetX, event.offsetY);
};
part("zoom-in").onclick = () => zoom(2);
part("zoom-out").onclick = () => zoom(0.5);
part("zoom-fit").onclick = () => zoom(0);
part("play").onclick = playOrPause;
part("slider").oninput = (event) => seek(Number(event.target.value));

part("title").textContent = scene.title;
part("verdict").textContent = scene.summary;
for (const each of replays.filter(({ heading }) => heading)) {
  part("tabs").append(Object.assign(element("button", each.heading), { onclick: () => choose(each) }));
}
choose(replay);
new ResizeObserver(() => {
  view.fit(replay);
  redraw();
}).observe(part("map"));
