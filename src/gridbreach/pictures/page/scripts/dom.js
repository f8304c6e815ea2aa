// Finding and making elements.

export const part = (id) => document.getElementById(id);

export const embedded = (id) => JSON.parse(part(id).textContent);

// A child that is a string becomes text, never markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Fill a list with an item for each entry, or for the first few hundred of many.
export function fillList(list, entries, childrenOf = (entry) => [entry], most = 500) {
  const items = entries.slice(0, most).map((entry) => element("li", {}, ...childrenOf(entry)));
  if (entries.length > most) items.push(element("li", {}, `... ${figure(entries.length - most)} more`));
  list.replaceChildren(...items);
}

const [FIGURES, FINE_FIGURES] = [3, 6].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));

export const figure = (value) => (Math.abs(value) < 1 ? FINE_FIGURES : FIGURES).format(value);

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
