// The built-in marker icons.

import { STYLE } from "./marker-style.js";

/** @typedef {{color: string, path: string[]}} Icon */

/** @type {Record<string, Icon>} */
const ICONS = STYLE.icons;

export const ICON_NAMES = Object.keys(ICONS);

/** @type {(name: string) => boolean} */
export const isBuiltIn = (name) => Object.hasOwn(ICONS, name);

/**
 * An unknown name gives the pin.
 * @type {(name?: string) => Icon}
 */
export const iconNamed = (name = "pin") => (isBuiltIn(name) ? ICONS[name] : ICONS.pin);
