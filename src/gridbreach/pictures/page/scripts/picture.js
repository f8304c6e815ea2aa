// The page of one scene.

import { embedded } from "./dom.js";
import { unpackScene } from "./unpack.js";
import { Viewer } from "./viewer.js";

const onlyScene = await unpackScene(embedded("data"));
new Viewer().open(onlyScene);
