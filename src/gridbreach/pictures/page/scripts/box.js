// A rectangle, in cells or in pixels. It starts empty, and grows to hold what it is given.

export class Box {
  constructor(left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity) {
    this.left = left;
    this.top = top;
    this.right = right;
    this.bottom = bottom;
  }

  get isEmpty() {
    return this.left >= this.right || this.top >= this.bottom;
  }

  add(left, top, right, bottom) {
    this.left = Math.min(this.left, left);
    this.top = Math.min(this.top, top);
    this.right = Math.max(this.right, right);
    this.bottom = Math.max(this.bottom, bottom);
  }

  grown(margin) {
    return new Box(this.left - margin, this.top - margin, this.right + margin, this.bottom + margin);
  }

  within({ left, top, right, bottom }) {
    const { max, min } = Math;
    return new Box(max(this.left, left), max(this.top, top), min(this.right, right), min(this.bottom, bottom));
  }

  holds(x, y) {
    return x >= this.left && x < this.right && y >= this.top && y < this.bottom;
  }
}
