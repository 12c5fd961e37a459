// What outlasts Back and a reload. It belongs to one tab, and goes when that closes.

/** The value kept under `name`, or null. */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`nextmove.${name}`));
  } catch {
    return null; // A browser that blocks cookies blocks this too, and the page works without it.
  }
}

/** Keeps `value` under `name`, if the browser allows. */
export function keep(name, value) {
  try {
    sessionStorage.setItem(`nextmove.${name}`, JSON.stringify(value));
  } catch {
    // As in `recall`.
  }
}
