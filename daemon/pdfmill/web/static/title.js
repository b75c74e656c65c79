// The tab's title. What tells this tab from the others comes first, since a tab shows only the start.

import { facts } from "./words.js";

const parts = { document: "", list: "", state: "" };

export function setTitle(news) {
  Object.assign(parts, news);
  document.title = facts(parts.document || facts(parts.list, parts.state), "pdfmill");
}
