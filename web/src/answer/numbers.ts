// Arithmetic and formatting for counts, which are decimal strings of any length.

/** The number of decimal digits that a float holds exactly. */
const EXACT_DIGITS = 15;

/** Longer counts are shown in scientific notation. */
export const MAX_READABLE_DIGITS = 30;

/** A float holds the sum of nine million limbs of this many digits exactly. */
const LIMB_DIGITS = 9;

/** The exact sum. Firefox and Safari limit a BigInt to about 2^20 bits, which a count can exceed. */
export function sumCounts(counts: string[]): string {
  const limbs: number[] = [];
  for (const count of counts) {
    for (let end = count.length, index = 0; end > 0; end -= LIMB_DIGITS, index++) {
      limbs[index] = (limbs[index] ?? 0) + Number(count.slice(Math.max(end - LIMB_DIGITS, 0), end));
    }
  }
  const base = 10 ** LIMB_DIGITS;
  let carry = 0;
  const digitGroups = limbs.map((limb) => {
    const total = limb + carry;
    carry = Math.floor(total / base);
    return String(total % base).padStart(LIMB_DIGITS, "0");
  });
  return `${carry}${digitGroups.reverse().join("")}`.replace(/^0+(?=\d)/, "");
}

/** Returns `-Infinity` for a `count` of 0. */
export function log10(count: string): number {
  return Math.log10(Number(count.slice(0, EXACT_DIGITS))) + Math.max(count.length - EXACT_DIGITS, 0);
}

/** Rounds `count` to about five characters, as in 1234, 12k or 1e15. */
export function formatCompact(count: string): string {
  if (count.length <= 4) return count;
  if (count.length > 12) {
    const leadingDigit = Math.round(Number(count.slice(0, 2)) / 10);
    return leadingDigit === 10 ? `1e${count.length}` : `${leadingDigit}e${count.length - 1}`;
  }
  return Number(count).toLocaleString("en", { notation: "compact" }).replace("K", "k");
}

/** Formats `count` with thousands separators, or in scientific notation above `MAX_READABLE_DIGITS` digits. */
export function formatCount(count: string): string {
  if (count.length > MAX_READABLE_DIGITS)
    return `about ${count.charAt(0)}.${count.slice(1, 4)} × 10^${count.length - 1}`;
  return BigInt(count).toLocaleString("en");
}

export function computePercentage(numerator: string, denominator: string): number {
  return 100 * 10 ** (log10(numerator) - log10(denominator));
}

export function pluralize(count: number | string, noun: string): string {
  const text = String(count);
  return `${/^\d+$/.test(text) ? formatCount(text) : text} ${noun}${text === "1" ? "" : "s"}`;
}

export function formatModulusSuffix(modulus: string | undefined): string {
  return modulus === undefined ? "" : `, modulo ${formatCount(modulus)}`;
}
