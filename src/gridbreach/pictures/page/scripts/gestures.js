// The mouse and fingers on the map. While the whole map is in view, a swipe is left to scroll the page.

// A press that moves less than this, in pixels, is a click.
const CLICK_TRAVEL = 6;
// How far a click may miss a badge.
const CLICK_SLACK = { touch: 12, pen: 6, mouse: 2 };

export function listenToGestures(canvas, viewer) {
  const pressed = new Map();
  let travel = 0;
  const pixelOf = (event) => [event.offsetX, event.offsetY];

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    travel = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
    viewer.pointAt(pixelOf(event));
  };
  canvas.onpointermove = (event) => {
    if (pressed.has(event.pointerId)) {
      const before = grip([...pressed.values()]);
      pressed.set(event.pointerId, pixelOf(event));
      const after = grip([...pressed.values()]);
      const shift = before.middle.map((value, axis) => value - after.middle[axis]);
      travel += Math.hypot(...shift);
      viewer.isHeld = true;
      viewer.moveCamera((camera) => {
        camera.panBy(...shift);
        if (before.spread && after.spread) camera.zoomBy(after.spread / before.spread, after.middle);
      });
    }
    viewer.pointAt(pixelOf(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const isClick = pressed.delete(event.pointerId) && event.type === "pointerup" && travel < CLICK_TRAVEL;
    viewer.isHeld = false;
    if (isClick) viewer.clickAt(pixelOf(event), CLICK_SLACK[event.pointerType] ?? 0);
  };
  canvas.onwheel = (event) => {
    if (event.deltaY > 0 && !viewer.view.camera.isZoomed) return;
    event.preventDefault();
    viewer.moveCamera((camera) => camera.zoomBy(2 ** (-event.deltaY / 300), pixelOf(event)));
  };
}

// The middle of one finger or two, and how far apart they are.
function grip([[x, y], [otherX, otherY] = [x, y]]) {
  return { middle: [(x + otherX) / 2, (y + otherY) / 2], spread: Math.hypot(x - otherX, y - otherY) };
}
