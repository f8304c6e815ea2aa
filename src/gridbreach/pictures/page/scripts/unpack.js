// Scenes and their arrays are stored compressed, in base 64.

function inflate(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

export async function unpackScene(text) {
  const scene = await inflate(text).json();
  const unpackArray = async ([kind, packed]) => new globalThis[kind](await inflate(packed).arrayBuffer());
  const arrays = await Promise.all(scene.arrays.map(unpackArray));
  const decodeArt = async ([name, index]) => [name, await createImageBitmap(new Blob([arrays[index]]))];
  return { ...scene, arrays, art: new Map(await Promise.all(scene.art.map(decodeArt))) };
}
