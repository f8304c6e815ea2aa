// The page of many levels. The address names the open level, so a reload, a link and Back all work.

import { element, embedded, fillList, part } from "./dom.js";
import { addressOf, LevelList, warningCount } from "./level_list.js";
import { unpackScene } from "./unpack.js";
import { Viewer } from "./viewer.js";

// More warnings than this start folded away.
const MOST_UNFOLDED = 4;

const report = embedded("data");
const levelList = new LevelList(report);
const levelViewer = new Viewer();
const isLone = report.levels.length === 1;
// A narrow screen shows either the list or a level. A wide one shows both.
const wideScreen = matchMedia("(min-width: 1101px)");
let openLevel;

async function openAddressed() {
  const fallback = (isLone || wideScreen.matches) && (openLevel ?? report.levels[0]);
  if (!location.hash && fallback) history.replaceState(null, "", addressOf(fallback));
  // Unlike decodeURIComponent, this takes a stray "%".
  const name = new URLSearchParams(`name=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("name");
  const level = (openLevel = report.levels.find((each) => each.name === name));
  const scene = level?.scene && (await unpackScene(level.scene));
  if (level !== openLevel) return;
  document.body.classList.toggle("level-open", Boolean(name));
  document.body.classList.toggle("lone", isLone && Boolean(level));
  levelViewer.player.pause();
  part("viewer").hidden = !name;
  part("answer").hidden = !scene;
  if (scene) levelViewer.open({ ...scene, title: scene.title || name });
  else if (!level) showWithoutMap(name, "This report has no level of that name.");
  else showWithoutMap(name, level.errors.length ? "The level cannot be checked." : "Its maps are checked alone.");
  showRemarks(level ?? { errors: [], warnings: [], acceptance: [] }, Boolean(scene));
  if (name) scrollTo(0, 0);
  levelList.mark(level);
}

function showWithoutMap(name, verdict) {
  part("title").textContent = name;
  part("verdict").textContent = verdict;
  for (const id of ["tabs", "on-fixes", "summary"]) part(id).replaceChildren();
}

function showRemarks({ errors, warnings: own, acceptance, findings = [] }, hasMap) {
  const isFailedByWarning = findings.includes("--strict");
  const warnings = isLone || isFailedByWarning ? [...own, ...report.warnings] : own;
  fillList(part("errors"), errors);
  fillList(part("warnings"), warnings, (warning) => (hasMap ? levelViewer.withPlaces(warning) : [warning]));
  Object.assign(part("cautions"), { hidden: !warnings.length, open: warnings.length <= MOST_UNFOLDED });
  part("cautions").className = isFailedByWarning ? "failed" : "";
  part("caution-count").textContent = warningCount(warnings) + (isFailedByWarning ? ": failed, under --strict" : "");
  const quote = ([words, lines]) => [element("p", {}, words), element("pre", {}, lines.join("\n"))];
  fillList(part("acceptance"), acceptance, quote);
}

function openBeside(direction) {
  const level = levelList.beside(openLevel, direction);
  if (level) location.hash = addressOf(level);
}

part("made").textContent = report.made;
part("level-back").onclick = () => openBeside(-1);
part("level-on").onclick = () => openBeside(1);
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("[type=search]")) return;
  if (event.key === "n") openBeside(1);
  else if (event.key === "p") openBeside(-1);
  else if (event.key === "Escape") location.hash = "";
});
addEventListener("hashchange", () => {
  levelList.remember();
  openAddressed();
});
wideScreen.onchange = () => location.hash || openAddressed();
await openAddressed();
