// Building the page. Text only ever becomes text nodes, so no name can turn into markup.

export const $ = (id) => document.getElementById(id);

/** `h("p.quiet", {title: "…"}, "text")`. Attributes and children that are null or false are left out. */
export const h = (selector, ...rest) => build("http://www.w3.org/1999/xhtml", selector, rest);
export const svg = (selector, ...rest) => build("http://www.w3.org/2000/svg", selector, rest);

const isGiven = (value) => value != null && value !== false;

function build(namespace, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (isGiven(value)) element.setAttribute(name, value);
  }
  element.append(...rest.flat(2).filter(isGiven));
  return element;
}

/** Give `parent` these children, changing only what differs, so that focus and selection last. */
export function show(parent, ...children) {
  patch(parent, h("div", ...children.flat()));
}

function patch(parent, wanted) {
  const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;
  let present = parent.firstChild;
  for (const child of [...wanted.childNodes]) {
    let match = present;
    while (match && keyOf(match) !== keyOf(child)) match = match.nextSibling;
    if (!match) {
      parent.insertBefore(child, present);
      continue;
    }
    present = removeUpTo(present, match).nextSibling;
    if (!match.isEqualNode(child)) update(match, child);
  }
  removeUpTo(present, null);
}

function removeUpTo(node, stop) {
  while (node !== stop) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
  return stop;
}

function update(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    node.data = wanted.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) node.setAttribute(name, value);
  patch(node, wanted);
}

/** Clicks on any element with `data-NAME`, present or to come, go to `act` with its value. */
export function onClick(name, act) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(`[data-${name}]`);
    if (target) act(target.dataset[name]);
  });
}

const STOPS = "a[href], button, input, select, summary, [tabindex]";

/**
 * The first click of a double click may change the page, and put another control under the pointer.
 * So the second counts only on the same control, and only where pressing twice means something.
 */
export function ignoreStrayClicks() {
  let first = null;
  const check = (event) => {
    const control = event.target.closest("a, button") ?? event.target;
    if (event.detail < 2) first = control;
    else if (control !== first || control.closest(".actions, #downloads, #toasts")) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", check, { capture: true });
}

/** Make a change. If it takes away what had the focus, the focus goes to the nearest thing left. */
export function keepingFocus(change) {
  const had = document.activeElement;
  const stops = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(STOPS)];
  change();
  const at = stops.indexOf(had);
  if (at < 0 || had.checkVisibility()) return;
  const nearest = [...stops.slice(at), ...stops.slice(0, at).reverse()];
  nearest.find((stop) => stop.checkVisibility())?.focus({ preventScroll: true });
}
