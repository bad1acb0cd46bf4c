// The style of the editor and of a form's pictures, which no page fetches until it needs them.

import { $, element } from "../common/dom.js";

export const styled = new Promise((resolve) => {
  const href = new URL("editor.css", import.meta.url).href;
  // Before the page's own, so that what that says about its board still wins over board.css.
  $('link[href$="/page.css"]').before(element("link", { rel: "stylesheet", href, load: resolve, error: resolve }));
});
