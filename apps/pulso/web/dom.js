/** @typedef {Node | string} Content */

/**
 * Text is always put in as text, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * An element of a drawing.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} href
 * @param {Content[]} children
 */
export function link(href, ...children) {
  return Object.assign(make("a", "", ...children), { href });
}

/**
 * @param {string} text
 * @param {string} label Tells it from the other buttons of the same text.
 * @param {(event: Event) => unknown} onClick
 */
export function button(text, label, onClick) {
  const control = make("button", "", text);
  control.ariaLabel = label;
  control.addEventListener("click", onClick);
  return control;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function patch(parent, wanted) {
  wanted.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.appendChild(node);
    else if (present.cloneNode().isEqualNode(node.cloneNode())) patch(present, [...node.childNodes]);
    else present.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * Changes what `parent` holds without disturbing a click or the keyboard's focus. An element whose tag and
 * attributes are the same is kept, and so are its listeners: whatever they depend on must be in an attribute.
 * @param {Element} parent
 * @param {Content[]} children
 */
export function fill(parent, ...children) {
  const controls = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button")]);
  const focused = document.activeElement;
  const place = controls().findIndex((control) => control === focused);
  patch(
    parent,
    children.map((child) => (typeof child === "string" ? new Text(child) : child)),
  );
  if (place < 0 || focused?.isConnected) return;
  const heirs = controls();
  const sameLink = heirs.find(
    (heir) => heir.matches("a") && heir.getAttribute("href") === focused?.getAttribute("href"),
  );
  (sameLink ?? heirs[place] ?? heirs.at(-1))?.focus({ preventScroll: true });
}

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Content | undefined}} Column
 */

/**
 * A table's head and body. The first column names the rows, and a column with no value is left out.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function tableOf(columns, rows) {
  const filled = columns
    .map(({ title, cell }) => ({ title, cells: rows.map(cell) }))
    .filter(({ cells }) => cells.some((cell) => cell !== undefined));
  const lines = rows.map((_, row) =>
    make("tr", "", ...filled.map(({ cells }, column) => make(column ? "td" : "th", "", cells[row] ?? "–"))),
  );
  return [
    make("thead", "", make("tr", "", ...filled.map(({ title }) => make("th", "", title)))),
    make("tbody", "", ...lines),
  ];
}
