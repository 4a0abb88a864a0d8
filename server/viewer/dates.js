// Times as the page writes them, in the reader's time zone.

/** @import { Moment } from "./api.js" */

/** @type {Intl.DateTimeFormatOptions} */
const DAY = { day: "numeric", month: "short", year: "numeric" };
const DATE = new Intl.DateTimeFormat("en-GB", DAY);
const TIME = new Intl.DateTimeFormat("en-GB", {
    ...DAY,
    weekday: "short",
    hour: "2-digit",
    minute: "2-digit",
});

/** @type {(time: string) => string} */
export const dateOf = (time) => DATE.format(new Date(time));

/** @type {(moment: Moment) => string} */
export const titleOfMoment = ({ time, name }) =>
    TIME.format(new Date(time)) + (name ? ` · ${name}` : "");
