// Where the person is in the history. The address holds it, so it outlasts a reload and can be linked to.

/** The search `q`, the filter `show`, and the `trail`: the `before` of each page up to this one. */
export function readPlace() {
  const query = new URLSearchParams(location.search);
  const trail = (query.get("before") ?? "").split(".").filter((each) => /^[1-9]\d{0,14}$/.test(each));
  return { q: (query.get("q") ?? "").slice(0, 255), show: query.get("show"), trail };
}

/** It takes no step in the browser's history, or Back would undo a search letter by letter. */
export function writePlace({ q, show, trail }) {
  const url = new URL(location);
  url.search = new URLSearchParams(Object.entries({ q, show, before: trail.join(".") }).filter(([, value]) => value));
  history.replaceState(null, "", url);
}
