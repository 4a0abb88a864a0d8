// Numbers, sizes and times as the page writes them.

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
    ["day", 86400],
    ["hour", 3600],
    ["minute", 60],
    ["second", 1],
];

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(names: string[]) => string} */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @type {(text: string) => string} The daemon's messages start small and have no full stop. */
export const sentence = (text) =>
    text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.");

/** @param {number} bytes */
export function sizeOf(bytes) {
    const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), 4);
    const amount = (bytes / 1000 ** power).toLocaleString("en", { maximumSignificantDigits: 3 });
    return `${amount} ${"kMGT"[power - 1]}B`;
}

/** @param {number} seconds */
export function durationOf(seconds) {
    const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
    return counted(Math.round(seconds / length), unit);
}

/** @type {(time: string) => string} */
export const agoOf = (time) =>
    `${durationOf(Math.max(0, (Date.now() - Date.parse(time)) / 1000))} ago`;

/** @type {(time: string) => string} In the browser's own time zone. */
export const dateOf = (time) =>
    new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @type {(moment: import("../data/api.js").Moment) => string} */
export const titleOfMoment = ({ name, time }) => dateOf(time) + (name ? `: ${name}` : "");

/** @type {(text: string) => string} Without case or accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
