// Building and updating DOM. Strings only ever become text nodes, so no name can be markup.

/** An element. Attributes that are false or null are left out, as are such children. */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (key === "class") classes.push(...[value].flat().filter(Boolean));
    else if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.className = classes.map((part) => `ft-${part}`).join(" ");
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export function svg(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

const HANDLERS = "click input keydown pointerenter pointerleave pointermove focus blur"
  .split(" ")
  .map((event) => `on${event}`);

function identity(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;
}

/** Give `parent` these children, keeping the nodes it can, so that focus and clicks survive. */
export function patchChildren(parent, children) {
  const spare = [...parent.childNodes];
  const wanted = children.map((child) => {
    const index = spare.findIndex((old) => identity(old) === identity(child));
    return index < 0 ? child : patchNode(spare.splice(index, 1)[0], child);
  });
  spare.forEach((node) => node.remove());
  wanted.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

function patchNode(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  // Once edited, a form field no longer follows its attributes.
  const { value, checked } = fresh;
  patchChildren(old, [...fresh.childNodes]);
  if (old.matches("input, select") && old.value !== value) old.value = value;
  if (old.matches("input")) old.checked = checked;
  return old;
}

export function signed(number) {
  return number < 0 ? `−${-number}` : `${number}`;
}

export function percent(share, digits = 0) {
  return `${Math.max(100 * share, 0).toFixed(digits)}%`;
}

/** A change, always with its sign. */
export function points(number, digits = 1) {
  const size = Math.abs(number).toFixed(digits);
  return `${Number(size) === 0 ? "" : number < 0 ? "−" : "+"}${size}`;
}

/** A small picture in the colour of the text. */
export function icon(name) {
  return h("i.icon", { class: `icon-${name}`, "aria-hidden": "true" });
}

/** A panel that covers the board. */
export function dialog(title, close, ...content) {
  const closeIfOutside = (event) => {
    if (event.target === event.currentTarget) close();
  };
  return h(
    "div.veil",
    { "data-key": title, onclick: closeIfOutside },
    h(
      "section.dialog",
      { role: "dialog", "aria-modal": "true", "aria-label": title, tabindex: -1 },
      h(
        "header.dialog-head",
        null,
        h("div.dialog-title", { role: "heading", "aria-level": 2 }, title),
        h("button.button.quiet", { onclick: close }, "Close"),
      ),
      h("div.dialog-body", { tabindex: 0 }, content),
    ),
  );
}
