// 14497 by a recursive search, which goes 90,000 calls deep in an empty room.
const [, places, ...lines] = require("fs").readFileSync(0, "utf8").trim().split("\n");
const room = lines.map((line) => [...line]);
let hit = [places.split(" ").map((word) => word - 1)];
let jumps = 0;
let found = false;

function spread(y, x) {
  const cell = room[y] && room[y][x];
  if (!cell) return;
  room[y][x] = "";
  if (cell === "#") found = true;
  else if (cell === "1") hit.push([y, x]);
  else spread(y, x + 1), spread(y + 1, x), spread(y, x - 1), spread(y - 1, x);
}

for (; !found; jumps++) {
  for (const [y, x] of hit.splice(0)) {
    room[y][x] = "0";
    spread(y, x);
  }
}
console.log(jumps);
