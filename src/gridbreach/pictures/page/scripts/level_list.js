// A report's list of levels, and its filters.

import { element, figure, fillList, part } from "./dom.js";

export const addressOf = (level) => `#${encodeURIComponent(level.name)}`;

export class LevelList {
  outcome = null;

  constructor({ title, total, counts, warnings, levels }) {
    this.levels = levels;
    this.links = new Map(levels.map((level) => [level, linkTo(level)]));
    part("levels").replaceChildren(...[...this.links.values()].map((link) => element("li", {}, link)));
    part("report-title").textContent = title || "Report";
    part("total").textContent = total;
    part("general").hidden = !warnings.length;
    part("general-count").textContent = warningCount(warnings);
    fillList(part("general-warnings"), warnings);
    part("outcomes").replaceChildren(...counts.map((count) => this.filterButton(...count)));
    part("search").oninput = () => this.filter();
    this.filter();
  }

  filterButton(outcome, count) {
    const button = element("button", { className: outcome, ariaPressed: false }, `${figure(count)} ${outcome}`);
    button.onclick = () => {
      this.outcome = this.outcome === outcome ? null : outcome;
      for (const other of part("outcomes").children) other.ariaPressed = other.className === this.outcome;
      this.filter();
    };
    return button;
  }

  filter() {
    const wanted = part("search").value.trim().toLowerCase();
    const mentions = ({ name, findings }) => [name, ...findings].some((text) => text.toLowerCase().includes(wanted));
    this.shown = this.levels.filter((level) => (this.outcome ?? level.outcome) === level.outcome && mentions(level));
    const shown = new Set(this.shown);
    for (const [level, link] of this.links) link.parentNode.hidden = !shown.has(level);
    part("no-levels").hidden = shown.size > 0;
  }

  mark(level) {
    if (this.marked) this.marked.ariaCurrent = null;
    this.marked = this.links.get(level);
    if (!this.marked) return;
    this.marked.ariaCurrent = "page";
    this.marked.scrollIntoView({ block: "nearest" });
  }

  // The level after this one among those that the filters let through, or before it.
  beside(level, direction) {
    return this.shown[this.shown.indexOf(level) + direction];
  }
}

function linkTo(level) {
  const { name, outcome, findings, warnings } = level;
  const details = [...findings, ...(warnings.length ? [warningCount(warnings)] : [])].join(", ");
  const verdict = element("b", { className: outcome }, outcome);
  // A long path breaks after a slash.
  const path = element("span", {}, ...name.split(/(?<=\/)/).flatMap((piece) => [piece, element("wbr", {})]));
  return element("a", { href: addressOf(level) }, path, verdict, element("small", {}, details));
}

const warningCount = ({ length }) => `${figure(length)} warning${length === 1 ? "" : "s"}`;
