// The style of the staff's pages, which only the list of boards and the pairing dialog need here.

import { $, element } from "../common/dom.js";

export const styled = new Promise((resolve) => {
  const href = new URL("shelf.css", import.meta.url).href;
  $('link[href$="/page.css"]').before(element("link", { rel: "stylesheet", href, load: resolve, error: resolve }));
});
