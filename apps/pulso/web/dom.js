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
 * Replaces what `parent` holds, without disturbing the user: nothing happens if it would look the same, and
 * the keyboard's focus passes to the control that takes the place of the one that had it.
 * @param {Element} parent
 * @param {Content[]} children
 */
export function fill(parent, ...children) {
  const wanted = /** @type {Element} */ (parent.cloneNode());
  wanted.append(...children);
  if (wanted.isEqualNode(parent)) return;
  const controls = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button")]);
  const place = controls().findIndex((control) => control === document.activeElement);
  const href = document.activeElement?.getAttribute("href");
  parent.replaceChildren(...wanted.childNodes);
  if (place < 0) return;
  const heirs = controls();
  const heir = heirs.find((control) => href && control.getAttribute("href") === href);
  (heir ?? heirs[place] ?? heirs.at(-1))?.focus({ preventScroll: true });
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
