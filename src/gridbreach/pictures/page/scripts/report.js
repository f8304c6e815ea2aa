// The page of many levels. The address names the open level, so a reload, a link and Back all work.

import { embedded, fillList, part } from "./dom.js";
import { addressOf, LevelList } from "./level_list.js";
import { unpackScene } from "./unpack.js";
import { Viewer } from "./viewer.js";

const report = embedded("data");
const levelList = new LevelList(report);
const levelViewer = new Viewer();
let openLevel;

async function openAddressed() {
  const addressed = report.levels.find((level) => addressOf(level) === location.hash);
  // A narrow screen shows either the list or a level. A wide one shows both, and starts on the first level.
  const level = (openLevel = addressed ?? openLevel ?? report.levels[0]);
  const scene = level?.scene && (await unpackScene(level.scene));
  if (level !== openLevel) return;
  document.body.classList.toggle("level-open", Boolean(addressed));
  part("viewer").hidden = !level;
  if (!level) return;
  levelViewer.player.pause();
  part("answer").hidden = !scene;
  fillList(part("errors"), level.errors);
  fillList(part("warnings"), level.warnings, (warning) => [`Warning: ${warning}`]);
  if (scene) levelViewer.open({ ...scene, title: level.name });
  else showUnreadable(level);
  if (addressed) scrollTo(0, 0);
  levelList.mark(level);
}

function showUnreadable({ name }) {
  part("title").textContent = name;
  part("verdict").textContent = "The level cannot be checked.";
  part("tabs").replaceChildren();
  part("summary").textContent = "";
}

function openBeside(direction) {
  const level = levelList.beside(openLevel, direction);
  if (level) location.hash = addressOf(level);
}

part("level-back").onclick = () => openBeside(-1);
part("level-on").onclick = () => openBeside(1);
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, [type=search]")) return;
  if (event.key === "n") openBeside(1);
  else if (event.key === "p") openBeside(-1);
  else if (event.key === "Escape") location.hash = "";
});
addEventListener("hashchange", openAddressed);
await openAddressed();
