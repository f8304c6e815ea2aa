// The level's own tiles, under everything else.

export function drawArt({ pen, camera, replay }, area) {
  for (const { art, box: cells, width } of replay.maps) {
    const box = camera.pixelsOf(cells);
    if (!art || box.within(area).isEmpty) continue;
    // Pixel art stays sharp as it grows, and is averaged as it shrinks.
    pen.imageSmoothingEnabled = camera.zoom * camera.ratio * width < art.width;
    pen.imageSmoothingQuality = "medium";
    pen.drawImage(art, box.left, box.top, box.right - box.left, box.bottom - box.top);
  }
  pen.imageSmoothingEnabled = false;
}
