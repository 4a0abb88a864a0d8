// Times as the page writes them, in the reader's time zone. A backup that has only a date is kept
// as midnight in UTC, and is that date for every reader.

/** @import { Moment } from "../data/api.js" */

const DAY_MS = 86_400_000;
/** @type {Intl.DateTimeFormatOptions} */
const DATE = { day: "numeric", month: "short", year: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
const TIME = { ...DATE, weekday: "short", hour: "2-digit", minute: "2-digit" };
/** @type {Intl.DateTimeFormatOptions} */
const WHOLE_DAY = { ...DATE, weekday: "short", timeZone: "UTC" };

/** @type {Map<object, Intl.DateTimeFormat>} Making one takes too long for the start of the page. */
const formats = new Map();

/** @type {(time: string, options: Intl.DateTimeFormatOptions) => string} */
function written(time, options) {
    const format = formats.get(options) ?? new Intl.DateTimeFormat("en-GB", options);
    formats.set(options, format);
    return format.format(new Date(time));
}

/** @type {(time: string) => boolean} */
const isWholeDay = (time) => Date.parse(time) % DAY_MS === 0;

/** @type {(time: string) => string} */
export const dateOf = (time) =>
    written(time, isWholeDay(time) ? WHOLE_DAY : DATE).replace(/^\D+/, "");

/** @type {(moment: Moment) => string} */
export const titleOfMoment = ({ time, name }) =>
    written(time, isWholeDay(time) ? WHOLE_DAY : TIME) + (name ? ` · ${name}` : "");
