// Times as the page writes them, in the reader's time zone.

/** @import { Moment } from "../data/api.js" */

/** @type {Intl.DateTimeFormatOptions} */
const DATE = { day: "numeric", month: "short", year: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
const TIME = { ...DATE, weekday: "short", hour: "2-digit", minute: "2-digit" };

/** @type {Intl.DateTimeFormat | undefined} Making it takes too long for the start of the page. */
let timeFormat;

/** @type {(time: string) => string} */
export const dateOf = (time) => new Date(time).toLocaleDateString("en-GB", DATE);

/** @type {(moment: Moment) => string} */
export const titleOfMoment = ({ time, name }) =>
    (timeFormat ??= new Intl.DateTimeFormat("en-GB", TIME)).format(new Date(time)) +
    (name ? ` · ${name}` : "");
