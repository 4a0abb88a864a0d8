// A map's settings, of which a flag or the config may have fixed some.

import { get, send } from "./api.js";

/**
 * @typedef {object} Settings
 * @property {string} name
 * @property {string[]} public_layers
 * @property {boolean} public_history
 * @property {boolean} show_players
 * @property {number | null} explore_radius
 * @property {false | Record<string, number | null>} history
 * @property {import("../panels/brand-style.js").Branding} branding
 * @property {string[]} found What the server's folder told, and what it did not.
 * @property {Record<string, string>} fixed What sets each field that cannot be changed here.
 */

/** @type {(map?: string) => string} Without an id it is the chosen map's. */
const pathFor = (map) => (map ? `/maps/${map}/settings` : "settings");

/** @type {(map?: string) => Promise<Settings>} */
export const fetchSettings = (map) => get(pathFor(map));

/** @type {(changes: Record<string, unknown>, map?: string) => Promise<Settings>} */
export const saveSettings = (changes, map) => send("PATCH", pathFor(map), { body: changes });

/** @type {(settings: Settings, name: string) => string | undefined} */
export const whyFixed = ({ fixed }, name) =>
    fixed[name] && `Set by ${fixed[name]}. Remove that to change it here.`;
