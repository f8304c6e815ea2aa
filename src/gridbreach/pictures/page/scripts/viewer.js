// Shows a scene: keeps the map, the lists and the controls in step with one replay.

import { Captions } from "./captions.js";
import { listenToControls } from "./controls.js";
import { clamp, element, part } from "./dom.js";
import { eventAt } from "./draw_badges.js";
import { EventList } from "./event_list.js";
import { listenToGestures } from "./gestures.js";
import { MapView } from "./map.js";
import { Player } from "./player.js";
import { Replay } from "./replay.js";

// A key moves the view by this share of its size.
const PAN_SHARE = 0.2;
// In pixels: the cells of a large game, when it opens on the map where its answer begins.
const OPENING_CELLS = [14, 40];
// As in "(4, 2)", or "cellar:4,2" without the name.
const POSITION = /\(-?\d+, -?\d+\)|:-?\d+,-?\d+/g;

export class Viewer {
  view = new MapView(part("map"));
  player = new Player((moment, lead) => this.show(moment, lead));
  eventList = new EventList((index) => this.showEvent(index));
  captions = new Captions();
  // While the map is being dragged, the view does not follow the mover.
  isHeld = false;

  constructor() {
    listenToControls(this);
    part("maps").onchange = () => this.showChosenMap();
    listenToGestures(part("map"), this);
    new ResizeObserver(() => this.replay && this.moveCamera(() => this.view.measure())).observe(part("map"));
  }

  open(scene) {
    const { title, panels, fixes, onFixes } = (this.scene = scene);
    this.player.pause();
    part("title").textContent = title;
    this.replays = [...panels, ...fixes].map((panel) => new Replay(panel, scene));
    const tabFor = (replay) => element("button", { onclick: () => this.choose(replay) }, replay.heading || "map");
    this.tabs = this.replays.map(tabFor);
    const hasTabs = this.replays.some(({ heading }) => heading);
    part("tabs").replaceChildren(...(hasTabs ? this.tabs : []));
    part("on-fixes").textContent = onFixes;
    this.view.camera.wantedZoom = 0;
    this.choose(this.replays[0]);
  }

  choose(replay) {
    const { scene, view } = this;
    this.player.pause();
    this.replay = replay;
    this.tabs.forEach((tab, index) => (tab.ariaPressed = this.replays[index] === replay));
    const isFix = this.replays.indexOf(replay) >= scene.panels.length;
    part("verdict").textContent = isFix ? `Before the fix: ${scene.summary}` : scene.summary;
    part("summary").replaceChildren(...this.withPlaces(replay.summary));
    for (const each of [this.player, this.captions, this.eventList]) each.load(replay);
    this.listMaps();
    view.setReplay(replay);
    // A finding is about its flagged cell, wherever its play begins.
    const flagged = replay.events.find(({ flag }) => flag)?.pos.map((value) => value + 0.5);
    this.bringIntoView(flagged ?? replay.mover ?? replay.events[0]?.pos);
    this.refresh();
  }

  // A game that is too large to see whole opens on the map of the point.
  bringIntoView(point) {
    if (!point) return;
    const { view, replay } = this;
    const map = replay.isJoined && !view.isDetailed && replay.mapAt(...point);
    if (map) view.camera.show(map.box, ...OPENING_CELLS);
    if (map) view.camera.follow(point);
    else view.camera.centreOn(point);
  }

  // A message as text, with a button for each position in it that is on the map.
  withPlaces(message) {
    const nodes = [];
    let done = 0;
    for (const { 0: words, index } of message.matchAll(POSITION)) {
      const cell = this.replay.cellNamed(message.slice(0, index + 1), ...words.match(/-?\d+/g).map(Number));
      if (!cell) continue;
      const first = words.startsWith(":") ? index - this.replay.mapAt(...cell).name.length : index;
      const label = message.slice(first, index + words.length);
      const button = element("button", { className: "place", onclick: () => this.showCell(cell) }, label);
      nodes.push(message.slice(done, first), button);
      done = index + words.length;
    }
    return [...nodes, message.slice(done)];
  }

  showCell(cell) {
    const point = cell.map((value) => value + 0.5);
    this.player.pause();
    this.view.spot = cell;
    this.bringIntoView(point);
    this.pointAt(this.view.camera.pixel(...point));
    this.refresh();
    part("map").scrollIntoView({ block: "nearest" });
  }

  listMaps() {
    const names = this.replay.maps.map(({ name }) => name).sort();
    part("maps").hidden = !this.replay.isJoined;
    part("maps").replaceChildren(new Option("Go to map", ""), ...names.map((name) => new Option(name, name)));
  }

  showChosenMap() {
    const map = this.replay.maps.find(({ name }) => name === part("maps").value);
    if (map) this.moveCamera((camera) => camera.show(map.box));
  }

  // The point of most interest: a flagged event of this very moment, or else the mover, or else the current event.
  get focus() {
    const { events, current, moment, mover } = this.replay;
    const event = events[current];
    const atEvent = event?.pos.map((value) => value + 0.5);
    return event?.flag && event.moment === moment ? atEvent : (mover ?? atEvent);
  }

  show(moment, lead = 0) {
    const { replay } = this;
    replay.goTo(clamp(moment, 0, replay.duration), lead);
    this.refresh(this.isHeld ? null : replay.mover);
  }

  seek(moment) {
    this.player.pause();
    this.show(moment);
  }

  stepBy(change) {
    this.seek(this.replay.moment + change);
  }

  showEvent(index) {
    const { replay } = this;
    this.player.pause();
    replay.goTo(replay.events[index].moment);
    replay.current = index;
    this.refresh(this.focus);
  }

  // Go to the next event or the one before, or to the end of the replay if there is none.
  skipToEvent(direction) {
    const { events, current, moment } = this.replay;
    const isPast = direction < 0 && events[current]?.moment < moment;
    const index = isPast ? current : current + direction;
    if (events[index]) this.showEvent(index);
    else this.seek(direction * Infinity);
  }

  refresh(followed) {
    this.moveCamera((camera) => followed && camera.follow(followed));
    this.captions.update();
    this.eventList.update();
  }

  moveCamera(move) {
    move(this.view.camera);
    this.view.draw();
    this.describePointer();
  }

  // Zoom in on the focus, unless the view has been moved away from it.
  zoomBy(factor) {
    this.moveCamera((camera) => {
      const { focus } = this;
      const isWatched = factor > 1 && focus && camera.shows(focus);
      camera.zoomBy(factor);
      if (isWatched) camera.centreOn(focus);
    });
  }

  panBy(across, down) {
    this.moveCamera((camera) => camera.panBy(across * PAN_SHARE * camera.width, down * PAN_SHARE * camera.height));
  }

  pointAt(pixel) {
    this.pointer = pixel;
    part("map").classList.toggle("on-badge", eventAt(this.view, pixel, 0) !== undefined);
    this.describePointer();
  }

  clickAt(pixel, slack) {
    const index = eventAt(this.view, pixel, slack);
    if (index !== undefined) return this.showEvent(index);
    const cell = this.view.camera.point(...pixel).map(Math.floor);
    const end = this.replay.marksAt(...cell).find(({ otherEnd }) => otherEnd)?.otherEnd;
    if (end) this.moveCamera((camera) => camera.centreOn(end.map((value) => value + 0.5)));
  }

  describePointer() {
    if (!this.pointer) return;
    part("pointer").textContent = this.replay.describe(...this.view.camera.point(...this.pointer).map(Math.floor));
  }
}
