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
  mend(parent, h("div", ...children.flat()));
}

function mend(parent, wanted) {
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
  mend(node, wanted);
}

/** Clicks on any element with `data-NAME`, present or to come, go to `act` with its value. */
export function onClick(name, act) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(`[data-${name}]`);
    if (target) act(target.dataset[name]);
  });
}

/** A passing message. Bad news stays until it is dismissed. */
export function toast(...content) {
  const text = h("div", ...content);
  const item = h("li", text);
  // A modal dialog covers the rest of the page, so it has a list of its own.
  document.querySelector("dialog[open] > .toasts, body > .toasts").append(item);
  return {
    say: (...news) => show(text, ...news),
    remove: () => item.remove(),
    fade: () => setTimeout(() => item.remove(), 5000),
    keep() {
      const dismiss = h("button", "Dismiss");
      dismiss.onclick = () => item.remove();
      item.classList.add("bad");
      item.append(dismiss);
    },
  };
}
