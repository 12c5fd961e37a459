// Numbers as people type them.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
// In some countries 1,500 is one and a half, and in others fifteen hundred.
const THOUSANDS_OR_DECIMALS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

function readDecimal(text) {
  if (THOUSANDS_OR_DECIMALS.test(text)) {
    const readings = `${text.replace(",", "")} or ${Number(text.replace(",", "."))}`;
    throw new RangeError(`could be ${readings}. Write one of those.`);
  }
  const withPoint = text.replace(",", ".");
  return DECIMAL.test(withPoint) ? Number(withPoint) : NaN;
}

/** Reads 2, -0.5, 1,5 or 1/2. A RangeError's message completes a sentence about the text. */
export function readNumber(text) {
  const parts = text.replace(/[−–]/g, "-").split("/");
  const [top, bottom = 1, ...more] = parts.map((part) => readDecimal(part.trim()));
  if (more.length > 0 || ![bottom, top / bottom].every(Number.isFinite)) {
    throw new RangeError("must be a number, such as 3, -1.5 or 1/2.");
  }
  return top / bottom;
}
