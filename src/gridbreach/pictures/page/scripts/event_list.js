// The list of events, which scrolls to the current one. A long list is shown a page at a time.

import { element, figure, part } from "./dom.js";
import { palette } from "./icons.js";

const PAGE_LENGTH = 200;

export class EventList {
  // `choose` is given the index of an event that is clicked.
  constructor(choose) {
    this.choose = choose;
    this.list = part("events");
  }

  load(replay) {
    Object.assign(this, { replay, first: null, current: null, passed: null });
    part("happenings").hidden = !replay.events.length;
  }

  update() {
    const { events, current, moment } = this.replay;
    const passed = events.findLastIndex((event) => event.moment <= moment);
    if (current === this.current && passed === this.passed) return;
    Object.assign(this, { current, passed });
    const first = Math.max(current, 0) - (Math.max(current, 0) % PAGE_LENGTH);
    if (first !== this.first) this.showPage(first);
    this.buttons.forEach((button, offset) => {
      button.classList.toggle("ahead", first + offset > passed);
      button.ariaCurrent = first + offset === current ? "step" : null;
    });
    this.scrollTo(this.buttons[Math.max(current - first, 0)]);
  }

  showPage(first) {
    const { events } = this.replay;
    const end = Math.min(first + PAGE_LENGTH, events.length);
    this.first = first;
    this.buttons = events.slice(first, end).map((event, offset) => this.buttonFor(event, first + offset));
    const turn = (index, words) => element("button", { onclick: () => this.choose(index) }, words);
    const before = first ? [turn(first - 1, `... ${figure(first)} earlier`)] : [];
    const after = end < events.length ? [turn(end, `... ${figure(events.length - end)} more`)] : [];
    this.list.replaceChildren(...[...before, ...this.buttons, ...after].map((button) => element("li", {}, button)));
  }

  buttonFor({ place, text, flag }, index) {
    const badge = element("b", {}, index + 1);
    badge.style.setProperty("--flag", palette.flags[flag] ?? palette.ink);
    const words = [element("span", {}, text), element("small", {}, place)];
    return element("button", { onclick: () => this.choose(index) }, badge, ...words);
  }

  // Only the list scrolls: `scrollIntoView` would move the page too.
  scrollTo(button) {
    if (!button) return;
    const { list } = this;
    const [top, bottom] = [button.offsetTop, button.offsetTop + button.offsetHeight];
    const isHidden = top < list.scrollTop || bottom > list.scrollTop + list.clientHeight;
    if (isHidden) list.scrollTop = top - list.clientHeight / 3;
  }
}
