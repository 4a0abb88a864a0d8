// Gives a page the operator's accent colour and favicon. The admin page uses this too.

/**
 * @typedef {object} Branding
 * @property {string | null} accent
 * @property {string | null} description
 * @property {{title: string, url: string}[]} links
 * @property {string | null} logo Pictures are addresses, relative to the map.
 * @property {string | null} favicon
 * @property {string | null} site_url
 */

// This luminance has a contrast of 4.5 with the dark panels.
const LUMINANCE_LEAST = 0.23;
const LUMINANCE_WEIGHTS = [0.2126, 0.7152, 0.0722];

const icon = document.querySelector("link[rel=icon]");
const plainIcon = icon?.getAttribute("href") ?? "";

/** @type {(channels: number[]) => number} */
const luminanceOf = (channels) =>
    channels.reduce((sum, value, i) => sum + LUMINANCE_WEIGHTS[i] * (value / 255) ** 2.2, 0);

/** @param {string} color A dark accent is lightened until text in it can be read. */
function legible(color) {
    const digits = color.length === 4 ? color.replace(/\w/g, "$&$&") : color;
    let channels = [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
    while (luminanceOf(channels) < LUMINANCE_LEAST) {
        channels = channels.map((value) => value + (255 - value) / 20);
    }
    return `rgb(${channels.map(Math.round).join(" ")})`;
}

/** @type {(branding: Branding, addressOf?: (path: string) => string) => void} */
export function applyBranding({ accent, favicon, logo }, addressOf = String) {
    document.documentElement.style.setProperty("--accent", accent && legible(accent));
    const picture = favicon ?? logo;
    icon?.setAttribute("href", picture ? addressOf(picture) : plainIcon);
}
